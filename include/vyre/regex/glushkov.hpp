// Glushkov's construction: one position for each leaf of the tree, with repeats written out, and
// edges that carry the condition of the assertions they cross.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/syntax_tree.hpp>

namespace vyre::regex::detail {

/// Edges to the positions `first` to `last`, which may be taken where `when` holds.
struct guarded_range {
  condition when;
  std::uint32_t first;
  std::uint32_t last;
};

using target_list = lean_vector<guarded_range>;

/// The target that stands for the end of the pattern. It shares a range with no position.
inline constexpr std::uint32_t pattern_end = std::numeric_limits<std::uint32_t>::max() - 1;

struct guarded_position {
  symbol_set symbols;
  condition entry = never;  ///< Where a match may begin with this position.
  condition exit = never;   ///< Where a match may end with it.
  std::uint32_t first_edge = 0;
  std::uint32_t edge_count = 0;
  bool looks_behind = false;  ///< It stands for an empty match, and reads the symbol before it.
};

struct guarded_automaton {
  lean_vector<guarded_position> positions;
  target_list edges;

  [[nodiscard]] bool has_guarded_exit() const {
    bool found = false;
    for (const guarded_position& each : positions) found = found || is_guarded(each.exit);
    return found;
  }

  [[nodiscard]] std::span<const guarded_range> follow(std::uint32_t from) const {
    return std::span{edges}.subspan(positions[from].first_edge, positions[from].edge_count);
  }
};

/// Walks a tree from the top, telling each node what may come after it. A leaf's successors are
/// then simply what it is told, so no set of last positions is ever formed.
class glushkov_builder {
 public:
  /// Without `out` it only counts, which takes no memory for positions or edges.
  glushkov_builder(const expression& pattern, guarded_automaton* out)
      : pattern_{&pattern}, tree_{&pattern.tree}, out_{out} {}

  /// Returns the number of follow ranges, counting each edge that crosses an assertion as one.
  std::size_t run() && {
    const node& root = (*tree_)[pattern_->root];
    if (out_ != nullptr) {
      const condition empty = root.empty & pattern_->empty_allowed;
      out_->positions = lean_vector<guarded_position>(root.positions + (empty == never ? 0 : 1));
      out_->edges.reserve(root.positions);
      // An empty match is a match of whichever symbol comes before it.
      if (empty != never) {
        out_->positions.back() = {.symbols = symbols_behind(kinds::all),
                                  .entry = always,
                                  .exit = empty,
                                  .looks_behind = true};
      }
      target_list entries;
      add_first(root, 0, always, entries);
      for (const guarded_range& entry : entries) {
        for (std::uint32_t index = entry.first; index <= entry.last; ++index) {
          out_->positions[index].entry |= entry.when;
        }
      }
    }
    const guarded_range end{always, pattern_end, pattern_end};
    link(root, 0, {&end, 1});
    return ranges_;
  }

 private:
  using targets = std::span<const guarded_range>;

  /// Deep nesting can cost time without adding ranges, so the walk itself is bounded too.
  static constexpr std::size_t step_limit = 8 * limits::rule_follow_ranges;
  /// Up to this many optional positions may each have their own edge out of the run.
  static constexpr std::uint32_t short_run = 4;

  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > step_limit) refuse_follow_ranges();
  }

  /// Adds `more`, reached where `when` holds, and joins the ranges that have the same condition.
  void unite(target_list& list, targets more, condition when) {
    for (const guarded_range& range : more) {
      if ((range.when & when) != never)
        list.push_back({range.when & when, range.first, range.last});
    }
    spend(list.size() + more.size());
    if (list.size() < 2) return;
    ensure_sorted(list, [this](const guarded_range& a, const guarded_range& b) {
      ++steps_;
      return a.when != b.when ? a.when < b.when : a.first < b.first;
    });
    std::size_t back = 0;
    for (const guarded_range next : list) {
      if (next.when == list[back].when && next.first <= list[back].last + 1) {
        list[back].last = std::max(list[back].last, next.last);
      } else {
        list[++back] = next;
      }
    }
    list.resize(back + 1);
  }

  /// Adds the positions that `item`, whose own are numbered from `base`, can begin with.
  void add_first(const node& item, std::uint32_t base, condition when, target_list& out) {
    spend(1);
    switch (item.kind) {
      case node_kind::assertion:
        break;
      case node_kind::symbols:
        out.push_back({when, base, base});
        break;
      case node_kind::embedded:
        spend(item.positions / 8);
        for (const position& each : tree_->embedded(item).positions) {
          if (each.starts) out.push_back({when, base, base});
          ++base;
        }
        break;
      case node_kind::sequence:
      case node_kind::alternation:
        for (const node_id id : tree_->children(item)) {
          const node& child = (*tree_)[id];
          add_first(child, base, when, out);
          base += child.positions;
          if (item.kind == node_kind::sequence) when &= child.empty;
          if (when == never) break;
        }
        break;
      case node_kind::repeat:
        add_first_of_repeat(item, base, when, out);
        break;
    }
  }

  void add_first_of_repeat(const node& item, std::uint32_t base, condition when, target_list& out) {
    const node& body = (*tree_)[item.operand];
    if (is_run(item)) {
      out.push_back({when, base, item.bounds.min > 1 ? base : base + item.positions - 1});
      return;
    }
    // Only a required copy is worth passing over empty; an optional one can be left out instead.
    for (std::uint32_t copy = 0; copy < std::max(item.bounds.min, 1U) && when != never; ++copy) {
      add_first(body, base + (copy * body.positions), when, out);
      when &= body.empty;
    }
  }

  /// Gives the positions of `item` their successors, when `next` comes after it.
  void link(const node& item, std::uint32_t base, targets next) {
    spend(1);
    switch (item.kind) {
      case node_kind::assertion:
        break;
      case node_kind::symbols:
        place(base, tree_->symbols(item), next);
        break;
      case node_kind::embedded:
        link_embedded(tree_->embedded(item), base, next);
        break;
      case node_kind::sequence:
        link_sequence(item, base, next);
        break;
      case node_kind::alternation:
        for (const node_id id : tree_->children(item)) {
          link((*tree_)[id], base, next);
          base += (*tree_)[id].positions;
        }
        break;
      case node_kind::repeat:
        if (is_run(item)) {
          link_run(item, base, next);
        } else {
          link_copies(item, base, next);
        }
        break;
    }
  }

  void link_embedded(const automaton& part, std::uint32_t base, targets next) {
    target_list after;
    for (std::uint32_t index = 0; index < part.size(); ++index) {
      after.clear();
      for (const position_range range : part.follow(index)) {
        after.push_back({always, base + range.first, base + range.last});
      }
      if (part.positions[index].accepts) unite(after, next, always);
      place(base + index, part.positions[index].symbols, after);
    }
  }

  void link_sequence(const node& item, std::uint32_t base, targets next) {
    const std::span<const node_id> children = tree_->children(item);
    target_list after;
    target_list before;
    base += item.positions;
    for (std::size_t index = children.size(); index-- > 0;) {
      const node& child = (*tree_)[children[index]];
      base -= child.positions;
      link(child, base, next);
      if (index == 0) break;
      before.clear();
      add_first(child, base, always, before);
      unite(before, child.empty == never ? targets{} : next, child.empty);
      after.swap(before);
      next = after;
    }
  }

  /// Optional copies nest, as in `x(x(x)?)?`, so each leads only to the next and to the end.
  void link_copies(const node& item, std::uint32_t base, targets next) {
    const node& body = (*tree_)[item.operand];
    const std::uint32_t copies = item.bounds.copies();
    target_list after;
    target_list before;
    if (item.bounds.max == unbounded) {
      add_first(body, base + item.positions - body.positions, always, after);
    }
    unite(after, next, always);
    for (std::uint32_t copy = copies; copy-- > 0;) {
      const std::uint32_t start = base + (copy * body.positions);
      link(body, start, after);
      if (copy == 0) break;
      before.clear();
      add_first(body, start, always, before);
      if (copy >= item.bounds.min) {
        unite(before, next, always);
      } else {
        unite(before, after, body.empty);
      }
      after.swap(before);
    }
  }

  /// A bounded repeat of one position.
  [[nodiscard]] bool is_run(const node& repeat) const {
    return (*tree_)[repeat.operand].kind == node_kind::symbols && repeat.bounds.max != unbounded;
  }

  /// Lays `x{m,n}` out as `x{m-1} (x?){n-m} x`: each optional position leads to all later ones,
  /// which bit-parallel engines get from one carry, and only the last has edges out of the run.
  /// `x{0,n}` is plain `(x?){n}` where the edges out cost little.
  void link_run(const node& item, std::uint32_t base, targets next) {
    const symbol_set& symbols = tree_->symbols((*tree_)[item.operand]);
    const std::uint32_t last = base + item.positions - 1;
    const bool joins_next = next.size() == 1 && next[0].when == always && next[0].first == last + 1;
    const bool all_leave = item.bounds.min == 0 && (item.positions <= short_run || joins_next);
    target_list after;
    for (std::uint32_t index = base; index < last; ++index) {
      const bool next_is_required = index - base + 2 < item.bounds.min;
      after.clear();
      after.push_back({always, index + 1, next_is_required ? index + 1 : last});
      if (all_leave) unite(after, next, always);
      place(index, symbols, after);
    }
    place(last, symbols, next);
  }

  void place(std::uint32_t index, const symbol_set& symbols, targets next) {
    for (const guarded_range& range : next) {
      ranges_ += range.when == always ? 1 : range.last - range.first + 1;
    }
    if (ranges_ > limits::rule_follow_ranges) refuse_follow_ranges();
    if (out_ == nullptr) return;
    guarded_position& made = out_->positions[index];
    made.symbols = symbols;
    made.first_edge = static_cast<std::uint32_t>(out_->edges.size());
    for (const guarded_range& range : next) {
      if (range.first == pattern_end) {
        made.exit |= range.when;
      } else {
        out_->edges.push_back(range);
        ++made.edge_count;
      }
    }
  }

  const expression* pattern_;
  const syntax_tree* tree_;
  guarded_automaton* out_;
  std::size_t ranges_ = 0;
  std::size_t steps_ = 0;
};

/// The size of the automaton that `build_glushkov` would give, without building it.
inline std::size_t count_follow_ranges(const expression& pattern) {
  return glushkov_builder{pattern, nullptr}.run();
}

inline guarded_automaton build_glushkov(const expression& pattern) {
  guarded_automaton result;
  glushkov_builder{pattern, &result}.run();
  return result;
}

}  // namespace vyre::regex::detail
