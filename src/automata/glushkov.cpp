// Glushkov's construction. It goes down the expression and tells each node what may come after it.
// A leaf's successors are then simply what it is told, so no set of last positions is ever formed.
#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>
#include <utility>

#include "automata/build.hpp"

namespace vyre::automata {
namespace {

struct edge {
  std::uint32_t first;
  std::uint32_t last;
  edge_label label{};
};

using edge_list = std::vector<edge>;
using edges = std::span<const edge>;

/// Stands for the final until an edge is stored, so that it shares a range with no position.
constexpr std::uint32_t pattern_end = std::numeric_limits<std::uint32_t>::max() - 1;

// Clang 15, which hipcc may be, cannot compile the standard library's views.
template <class T>
struct backwards {
  std::span<const T> list;

  [[nodiscard]] auto begin() const { return list.rbegin(); }
  [[nodiscard]] auto end() const { return list.rend(); }
};

class glushkov_builder {
 public:
  /// Without `out` it only counts, which takes no memory for positions or edges.
  glushkov_builder(const expression& pattern, nfa* out)
      : tree_{pattern}, ordered_{pattern.keeps_priorities()}, out_{out} {}

  std::size_t run() && {
    const std::array end{edge{pattern_end, pattern_end}};
    if (out_ == nullptr) {
      link(tree_.top(), 1, end);
      return ranges_;
    }
    // Nodes are linked from the last to the first, so all is stored backwards and then turned.
    out_->positions.resize(tree_.top().positions + 2);
    out_->positions.back() = {.symbols = symbols_ahead(kinds::all), .accepts = true};
    out_->follow_offsets.push_back(0);
    link(tree_.top(), 1, end);
    edge_list entries;
    enter(tree_.top(), 1, std::array{edge{pattern_end, pattern_end, {tree_.empty_allowed}}},
          entries);
    store(0, symbols_behind(kinds::all), entries);
    out_->positions[0].starts = out_->positions[0].looks_behind = out_->looks_ahead = true;
    std::ranges::reverse(out_->follow_ranges);
    std::ranges::reverse(out_->labels);
    std::ranges::reverse(out_->follow_offsets);
    const std::uint32_t total = out_->follow_offsets.front();
    for (std::uint32_t& offset : out_->follow_offsets) offset = total - offset;
    out_->marks = std::move(marks_);
    return ranges_;
  }

 private:
  /// Deep nesting can cost time without adding ranges, so the steps are bounded too.
  static constexpr std::size_t step_limit = 8 * regex::limits::rule_follow_ranges;
  /// Up to this many optional positions may each have their own edge out of the run.
  static constexpr std::uint32_t short_run = 4;

  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > step_limit) refuse_follow_ranges(regex::limits::rule_follow_ranges);
  }

  // Lists of edges

  /// Adds `more`, reached where `when` holds, and tidies the list.
  void unite(edge_list& list, edges more, condition when = always) {
    for (edge each : when == never ? edges{} : more) {
      each.label.when &= when;
      if (each.label.when != never) list.push_back(each);
    }
    spend(list.size() + (when == never ? 0 : more.size()));
    if (list.size() < 2) return;
    ordered_ ? drop_shadowed(list) : join_ranges(list);
  }

  void join_ranges(edge_list& list) {
    const auto key = [](const edge& each) { return std::pair{each.label.when, each.first}; };
    if (!std::ranges::is_sorted(list, {}, key)) std::ranges::sort(list, {}, key);
    spend(list.size());
    std::size_t back = 0;
    for (const edge next : list) {
      if (next.label.when == list[back].label.when && next.first <= list[back].last + 1) {
        list[back].last = std::max(list[back].last, next.last);
      } else {
        list[++back] = next;
      }
    }
    list.resize(back + 1);
  }

  /// An edge is never taken where one of higher priority leads to the same position.
  static void drop_shadowed(edge_list& list) {
    std::unordered_map<std::uint32_t, condition> taken;
    for (edge& each : list) {
      condition& earlier = taken[each.first];
      each.label.when &= ~std::exchange(earlier, earlier | each.label.when);
    }
    std::erase_if(list, [](const edge& each) { return each.label.when == never; });
  }

  // Entering a node, whose positions are numbered from `base`

  /// Adds the ways into `item`, and those through it to `next`.
  void enter(const node& item, std::uint32_t base, edges next, edge_list& out) {
    const bool is_leaf = item.kind == node_kind::symbols || item.kind == node_kind::embedded;
    if (ordered_ && !is_leaf) return enter_in_order(item, base, next, out);
    add_first(item, base, always, out);
    unite(out, next, item.empty);
  }

  /// The positions that `item` can begin with, in any order.
  void add_first(const node& item, std::uint32_t base, condition when, edge_list& out) {
    spend(1);
    if (item.kind == node_kind::symbols) {
      out.push_back({base, base, {when}});
    } else if (item.kind == node_kind::embedded) {
      spend(item.positions / 8);
      for (const position& each : tree_.embedded(item).positions) {
        if (each.starts) out.push_back({base, base, {when}});
        ++base;
      }
    } else if (is_run(item)) {
      out.push_back({base, item.bounds.min > 1 ? base : base + item.positions - 1, {when}});
    } else if (item.kind == node_kind::repeat) {
      // Only a required copy is worth passing over empty; an optional one can be left out instead.
      const node& body = tree_[item.operand];
      for (std::uint32_t copy = 0; copy < std::max(item.bounds.min, 1U) && when != never; ++copy) {
        add_first(body, base + (copy * body.positions), when, out);
        when &= body.empty;
      }
    } else if (item.positions != 0) {
      for (const node_id id : tree_.children(item)) {
        add_first(tree_[id], base, when, out);
        base += tree_[id].positions;
        if (item.kind == node_kind::sequence) when &= tree_[id].empty;
        if (when == never) break;
      }
    }
  }

  /// With priorities, `next` stands wherever a backtracking search would try the empty way through.
  void enter_in_order(const node& item, std::uint32_t base, edges next, edge_list& out) {
    edge_list ways{next.begin(), next.end()};
    if (item.kind == node_kind::mark) {
      for (edge& each : ways) {
        marks_.push_back({item.operand, each.label.marks});
        each.label.marks = static_cast<std::uint32_t>(marks_.size() - 1);
      }
    } else if (item.kind == node_kind::alternation) {
      ways.clear();
      for (const node_id id : tree_.children(item)) {
        enter(tree_[id], base, next, ways);
        base += tree_[id].positions;
      }
    } else if (item.kind == node_kind::sequence) {
      base += item.positions;
      for (const node_id id : backwards<node_id>{tree_.children(item)}) {
        enter(tree_[id], base -= tree_[id].positions, std::exchange(ways, {}), ways);
      }
    } else if (item.kind == node_kind::repeat) {
      std::uint32_t copy = tree_[item.operand].empty == never ? 1 : item.bounds.copies();
      while (copy-- > 0)
        ways = ways_into_copy(item, base, copy, copy >= item.bounds.min, ways, next);
    }
    unite(out, ways, item.kind == node_kind::assertion ? item.empty : always);
  }

  /// `rest` comes after this copy of the body, and `next` after the whole repeat. As in Perl, a
  /// loop ends with a round that reads nothing.
  edge_list ways_into_copy(const node& repeat, std::uint32_t base, std::uint32_t copy,
                           bool is_optional, edges rest, edges next) {
    const node& body = tree_[repeat.operand];
    const bool loops = repeat.bounds.max == unbounded && copy + 1 == repeat.bounds.copies();
    edge_list ways;
    if (is_optional && repeat.bounds.lazy) unite(ways, next);
    // Optional copies nest, as in `x(x(x)?)?`, so without priorities each leads only to the next.
    enter(body, base + (copy * body.positions),
          is_optional && !ordered_ ? edges{}
          : loops                  ? next
                                   : rest,
          ways);
    if (is_optional && !repeat.bounds.lazy) unite(ways, next);
    return ways;
  }

  // Linking a node: giving its positions their successors, when `next` comes after it

  void link(const node& item, std::uint32_t base, edges next) {
    spend(1);
    if (item.positions == 0) return;
    if (item.kind == node_kind::symbols) return place(base, tree_.symbols(item), next);
    if (item.kind == node_kind::embedded) return link_embedded(tree_.embedded(item), base, next);
    if (is_run(item)) return link_run(item, base, next);
    if (item.kind == node_kind::repeat) return link_copies(item, base, next);
    edge_list after;
    edge_list before;
    const std::uint32_t first = base;
    base += item.positions;
    for (const node_id id : backwards<node_id>{tree_.children(item)}) {
      link(tree_[id], base -= tree_[id].positions, next);
      if (item.kind == node_kind::alternation || base == first) continue;
      before.clear();
      enter(tree_[id], base, next, before);
      after.swap(before);
      next = after;
    }
  }

  void link_embedded(const nfa& part, std::uint32_t base, edges next) {
    edge_list after;
    for (std::uint32_t index = part.size(); index-- > 0;) {
      after.clear();
      for (const interval range : part.follow(index))
        after.push_back({base + range.first, base + range.last});
      if (part.positions[index].accepts) unite(after, next);
      place(base + index, part.positions[index].symbols, after);
    }
  }

  void link_copies(const node& item, std::uint32_t base, edges next) {
    const node& body = tree_[item.operand];
    std::uint32_t copy = item.bounds.copies();
    edge_list after{next.begin(), next.end()};
    if (item.bounds.max == unbounded) after = ways_into_copy(item, base, copy - 1, true, {}, next);
    while (copy-- > 0) {
      link(body, base + (copy * body.positions), after);
      if (copy != 0) after = ways_into_copy(item, base, copy, copy >= item.bounds.min, after, next);
    }
  }

  /// A bounded repeat of one position, where it does not matter which copies read.
  [[nodiscard]] bool is_run(const node& item) const {
    return !ordered_ && item.kind == node_kind::repeat && item.bounds.max != unbounded &&
           tree_[item.operand].kind == node_kind::symbols;
  }

  /// Lays `x{m,n}` out as `x{m-1} (x?){n-m} x`: each optional position leads to all later ones,
  /// which bit-parallel engines get from one carry, and only the last has edges out of the run.
  /// `x{0,n}` is plain `(x?){n}` where the edges out cost little.
  void link_run(const node& item, std::uint32_t base, edges next) {
    const symbol_set& symbols = tree_.symbols(tree_[item.operand]);
    const std::uint32_t last = base + item.positions - 1;
    const bool joins_next =
        next.size() == 1 && next[0].label.when == always && next[0].first == last + 1;
    const bool all_leave = item.bounds.min == 0 && (item.positions <= short_run || joins_next);
    place(last, symbols, next);
    edge_list after;
    for (std::uint32_t index = last; index-- > base;) {
      const bool next_is_required = index - base + 2 < item.bounds.min;
      after.assign(1, {index + 1, next_is_required ? index + 1 : last});
      if (all_leave) unite(after, next);
      place(index, symbols, after);
    }
  }

  void place(std::uint32_t index, const symbol_set& symbols, edges next) {
    for (const edge& each : next)
      ranges_ += each.label.when == always ? 1 : each.last - each.first + 1;
    if (ranges_ > regex::limits::rule_follow_ranges)
      refuse_follow_ranges(regex::limits::rule_follow_ranges);
    if (out_ != nullptr) store(index, symbols, next);
  }

  void store(std::uint32_t index, const symbol_set& symbols, edges next) {
    out_->positions[index].symbols = symbols;
    const std::uint32_t final = out_->size() - 1;
    for (const edge& each : backwards<edge>{next}) {
      out_->follow_ranges.push_back({std::min(each.first, final), std::min(each.last, final)});
      out_->labels.push_back(each.label);
    }
    out_->follow_offsets.push_back(static_cast<std::uint32_t>(out_->follow_ranges.size()));
  }

  const expression& tree_;
  bool ordered_;
  nfa* out_;
  std::vector<mark_link> marks_ = std::vector<mark_link>(ordered_ ? 1 : 0);
  std::size_t ranges_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

nfa build_nfa(const expression& pattern) {
  nfa result;
  const std::size_t size = pattern.top().positions + 2;
  result.follow_offsets.reserve(size + 1);
  result.follow_ranges.reserve(size);
  result.labels.reserve(size);
  glushkov_builder{pattern, &result}.run();
  return result;
}

std::size_t count_follow_ranges(const expression& pattern) {
  return glushkov_builder{pattern, nullptr}.run();
}

}  // namespace vyre::automata
