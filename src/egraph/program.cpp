// Plans a rewrite as a conjunctive query. Each variable and each operator has a slot for its class,
// and an equality that binds variables makes the slots of its two sides one.
#include <vyre/egraph/detail/saturation/program.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/binding.hpp>

#include "egraph/rewrite_checks.hpp"

namespace vyre::egraph::detail {
namespace {

template <class T>
std::uint32_t size_of(const std::vector<T>& list) {
  return static_cast<std::uint32_t>(list.size());
}

class planner {
 public:
  planner(program& out, const rewrite& source, bool prunes)
      : out_{out}, source_{source}, prunes_{prunes}, leaders_(source.variables.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0U);
  }

  rule plan() {
    pose_query();
    rule made{size_of(out_.atoms), size_of(open_), {}, {}, {}};
    made.left_side = {size_of(out_.left_sides), size_of(out_.left_sides) + size_of(source_.left)};
    out_.left_sides.resize(made.left_side.end);
    places_.resize(leaders_.size());
    selectivities_.resize(leaders_.size());
    for (std::uint16_t depth = 0; !open_.empty(); ++depth) {
      // The root comes first, so that a match's own class is always that of its first row.
      const auto next =
          depth == 0 ? open_.begin() : std::ranges::max_element(open_, {}, [&](const auto& each) {
            return promise_of(each);
          });
      add_atom(*next, depth);
      if (next->position != none)
        out_.left_sides[made.left_side.first + next->position] = {{depth}, false};
      open_.erase(next);
    }

    made.variables.first = size_of(out_.variables);
    for (std::uint32_t variable = 0; variable < source_.variables.size(); ++variable)
      out_.variables.push_back(place_of(variable));
    made.variables.end = size_of(out_.variables);
    variables_ = out_.variables.data() + made.variables.first;
    for (std::uint32_t position = 0; position < source_.left.size(); ++position) {
      if (const pattern_node node = source_.left[position]; node.is_variable)
        out_.left_sides[made.left_side.first + position] = {variables_[node.symbol], true};
    }
    for (const condition* filter : filters_) {
      std::uint32_t& first = out_.atoms[made.first_atom + last_atom_of(*filter)].first_test;
      first = add_tests(*filter, first, test::reject);
    }
    made.instructions = add_instructions(out_.instructions, source_.right, variables_);
    return made;
  }

 private:
  using slot = std::uint32_t;

  struct open_atom {
    operator_id op;
    slot owner;
    std::vector<slot> children;
    std::uint32_t position;  ///< In the left side, or `none`.
  };

  /// An equality over the left side's variables is a test, which needs no level of the join.
  void pose_query() {
    const pattern& left = source_.left;
    if (left[0].is_variable) open_.push_back({none, left[0].symbol, {}, 0});
    add_pattern(left, /*is_left=*/true);
    for (const condition& each : source_.conditions) {
      bool binds = false;
      for_each_node(each, [&](const pattern_node& node) {
        binds = binds || (node.is_variable && std::ranges::count(left, node) == 0);
      });
      if (binds && each.test == condition::kind::equal) {
        const slot one = add_pattern(each.operands[0], /*is_left=*/false);
        const slot other = add_pattern(each.operands[1], /*is_left=*/false);
        std::ranges::replace(leaders_, slot{leaders_[one]}, slot{leaders_[other]});
      } else {
        filters_.push_back(&each);
      }
    }
  }

  /// Returns the slot of the root.
  slot add_pattern(const pattern& nodes, bool is_left) {
    const auto first = std::ssize(open_);
    std::vector<slot> finished;
    for (std::uint32_t position = size_of(nodes); position-- != 0;) {
      const pattern_node node = nodes[position];
      const slot own = node.is_variable ? node.symbol : leaders_.emplace_back(size_of(leaders_));
      if (!node.is_variable) {
        open_.push_back({node.symbol,
                         own,
                         {finished.rbegin(), finished.rbegin() + node.arity},
                         is_left ? position : none});
      }
      finished.resize(finished.size() - node.arity);
      finished.push_back(own);
    }
    std::reverse(open_.begin() + first, open_.end());
    return finished[0];
  }

  place& place_of(slot id) { return places_[leaders_[id]]; }

  /// 2 for a class that depends on the match's root, 1 for one that all matches share, such as that
  /// of `true`, and 0 for one that the match does not hold yet.
  [[nodiscard]] int selectivity_of(slot id) const { return selectivities_[leaders_[id]]; }

  /// The first of the most selective children, or the arity if none is known.
  [[nodiscard]] std::uint32_t key_child(const open_atom& next) const {
    const auto best = std::ranges::max_element(next.children, {},
                                               [&](slot child) { return selectivity_of(child); });
    if (best == next.children.end() || selectivity_of(*best) == 0) return size_of(next.children);
    return static_cast<std::uint32_t>(best - next.children.begin());
  }

  [[nodiscard]] int selectivity_of_key(const open_atom& next) const {
    const std::uint32_t key = key_child(next);
    return key < next.children.size() ? selectivity_of(next.children[key]) : 0;
  }

  [[nodiscard]] bool knows_all_children(const open_atom& next) const {
    return std::ranges::all_of(next.children,
                               [&](slot child) { return selectivity_of(child) != 0; });
  }

  /// Greater for an atom that should let fewer rows through.
  [[nodiscard]] std::tuple<bool, int, int, int> promise_of(const open_atom& next) const {
    const int of_owner = selectivity_of(next.owner);
    const int of_key = selectivity_of_key(next);
    return {knows_all_children(next), std::max(of_owner, of_key), of_owner, of_key};
  }

  void choose_access(const open_atom& next, atom& made) {
    const std::uint32_t known = key_child(next);
    if (known < made.arity) made.key = place_of(next.children[known]);
    if (made.owner.exists() && (known == 0 || known == made.arity)) {
      made.source = access::in_class;
    } else if (knows_all_children(next)) {
      made.source = access::lookup;
      out_.looks_up = true;
    } else if (known < made.arity) {
      made.source = access::by_child;
      const auto column = std::ranges::find_if(out_.columns, [&](const child_column& each) {
        return each.op == next.op && each.child == known;
      });
      made.column = static_cast<std::uint32_t>(column - out_.columns.begin());
      if (column == out_.columns.end()) out_.columns.push_back({next.op, known});
    }
  }

  void add_atom(const open_atom& next, std::uint16_t depth) {
    atom made{.op = next.op,
              .arity = size_of(next.children),
              .source = access::by_operator,
              .is_pruned = prunes_ && next.position != none && next.op != none,
              .owner = place_of(next.owner),
              .key = {},
              .column = 0,
              .equalities = {size_of(out_.equalities), 0},
              .first_test = test::accept};
    if (depth != 0) choose_access(next, made);
    const int selectivity = depth == 0 ? 2 : std::max(std::get<1>(promise_of(next)), 1);
    const auto bind = [&](slot id, std::uint16_t child) {
      if (place& first_use = place_of(id); first_use.exists()) {
        out_.equalities.push_back({child, first_use});
      } else {
        first_use = {depth, child};
        selectivities_[leaders_[id]] = selectivity;
      }
    };
    for (std::size_t child = 0; child < next.children.size(); ++child)
      bind(next.children[child], static_cast<std::uint16_t>(child));
    if (made.source != access::in_class) bind(next.owner, place::own_class);
    made.equalities.end = size_of(out_.equalities);
    out_.atoms.push_back(made);
    out_.reads_leaves = out_.reads_leaves || made.is_pruned;
  }

  [[nodiscard]] std::uint16_t last_atom_of(const condition& filter) const {
    std::uint16_t last = 0;
    for_each_node(filter, [&](const pattern_node& node) {
      if (node.is_variable) last = std::max(last, variables_[node.symbol].atom);
    });
    return last;
  }

  /// Returns the test to begin with.
  std::uint32_t add_tests(const condition& each, std::uint32_t if_true, std::uint32_t if_false) {
    using enum condition::kind;
    if (each.test == negation) return add_tests(each.parts[0], if_false, if_true);
    if (each.test == any) {
      for (std::size_t part = each.parts.size(); part-- != 0;)
        if_false = add_tests(each.parts[part], if_true, if_false);
      return if_false;
    }
    test made{each.test, {}, if_true, if_false};
    for (std::size_t index = 0; index < each.operands.size(); ++index) {
      const pattern& operand = each.operands[index];
      made.operands[index] = add_instructions(out_.instructions, operand, variables_);
      if (!operand[0].is_variable && each.test != less && each.test != at_most)
        out_.looks_up = true;
    }
    out_.reads_leaves = out_.reads_leaves || each.test != equal;
    out_.tests.push_back(made);
    return size_of(out_.tests) - 1;
  }

  program& out_;
  const rewrite& source_;
  bool prunes_;
  std::vector<slot> leaders_;
  std::vector<place> places_;       ///< For each leader.
  std::vector<int> selectivities_;  ///< Likewise.
  std::vector<open_atom> open_;
  std::vector<const condition*> filters_;
  const place* variables_ = nullptr;
};

}  // namespace

program::program(span<const rewrite> rewrites, bool prunes) {
  for (std::size_t index = 0; index < rewrites.size(); ++index) {
    try {
      operator_count = std::max(operator_count, require_sound_form(rewrites[index], index));
    } catch (const error& refusal) {
      throw refusal.at_item(index);
    }
    const rule made = rules.emplace_back(planner{*this, rewrites[index], prunes}.plan());
    most_atoms = std::max(most_atoms, made.atoms);
    most_instructions = std::max(most_instructions, made.instructions.size());
  }
}

index_range add_instructions(std::vector<instruction>& instructions, const pattern& nodes,
                             const place* bound) {
  struct open_node {
    std::uint32_t position;
    std::uint32_t children_left;
  };
  const std::uint32_t first = size_of(instructions);
  std::vector<open_node> open;
  for (std::uint32_t position = 0; position < nodes.size(); ++position) {
    if (!open.empty()) --open.back().children_left;
    open.push_back({position, nodes[position].arity});
    for (; !open.empty() && open.back().children_left == 0; open.pop_back()) {
      const pattern_node node = nodes[open.back().position];
      instructions.push_back({node.is_variable ? bound[node.symbol] : place{}, node.symbol,
                              node.arity, open.back().position});
    }
  }
  return {first, size_of(instructions)};
}

}  // namespace vyre::egraph::detail
