// Greedy: tests come as soon as they can, and then the atom that should add the fewest candidates.
#include "datalog/plan/join_order.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "datalog/rules/analyses.hpp"

namespace vyre::datalog::detail {
namespace {

/// The variable of `side` that has no value, and its value if `side` is to equal `other`. Sums
/// wrap, so they can always be undone.
std::optional<std::pair<variable, term>> solve(const term& side, term other,
                                               const variable_set& bound) {
  if (side.is_variable()) return std::pair{side.value, std::move(other)};
  if (side.is != term::kind::operation || side.op > operation::subtract) return std::nullopt;
  const term& left = side.operands[0];
  const term& right = side.operands[1];
  const bool is_sum = side.op == operation::add;
  if (right.is_bound(bound))
    return solve(left,
                 term::of(is_sum ? operation::subtract : operation::add, std::move(other), right),
                 bound);
  if (!left.is_bound(bound)) return std::nullopt;
  return solve(right,
               is_sum ? term::of(operation::subtract, std::move(other), left)
                      : term::of(operation::subtract, left, std::move(other)),
               bound);
}

class join_orderer {
 public:
  join_orderer(const rule& each, const compiled_program& program, const measures& measured)
      : rule_{each},
        program_{program},
        measured_{measured},
        bound_(each.variables.size()),
        is_constant_(each.variables.size()),
        uses_left_(each.variables.size()),
        is_done_(each.atoms.size()),
        is_tested_(each.constraints.size()) {
    plan_.carried = word_variable(each, program);
    for_each_variable(each, [&](variable name) { ++uses_left_[name]; });
  }

  /// `first` is an atom to read whole, or else to prefer.
  join_plan order(std::uint32_t first, bool is_whole) && {
    if (is_whole) {
      const bool is_delta = is_growing(rule_.atoms[first], rule_, program_);
      bind({is_delta ? action::kind::read_delta : action::kind::scan, {first}, unbound_of(first)});
      first = none;
    }
    while (true) {
      settle();
      const std::uint32_t next =
          first != none && !is_done_[first] ? std::exchange(first, none) : choose_atom();
      if (next == none) {
        while (take_constraints()) {
        }
        return std::move(plan_);
      }
      scan(next);
    }
  }

 private:
  [[nodiscard]] std::vector<variable> unbound_of(std::uint32_t index) const {
    std::vector<variable> names;
    for (const variable name : rule_.atoms[index].arguments)
      if (name != none && !bound_[name]) names.push_back(name);
    return names;
  }

  /// The masks of several words would have to be united, so those are scanned instead.
  [[nodiscard]] bool can_probe(std::uint32_t index) const {
    const atom& each = rule_.atoms[index];
    return plan_.carried == none || !each.has(plan_.carried) || !each.has(none);
  }

  void retire(std::uint32_t index) {
    is_done_[index] = true;
    for (const variable name : rule_.atoms[index].arguments)
      if (name != none) --uses_left_[name];
  }

  void bind(action made) {
    for (const variable name : made.variables) bound_[name] = true;
    if (made.atoms.size() == 1) retire(made.atoms[0]);
    plan_.actions.push_back(std::move(made));
  }

  void settle() {
    while (take_constraints()) {
    }
    for (std::uint32_t index = 0; index < is_done_.size(); ++index) {
      if (is_done_[index] || !unbound_of(index).empty() || !can_probe(index)) continue;
      if (!rule_.atoms[index].is_negated) candidates_ *= std::min(fan_out(index), 1.0);
      bind({action::kind::probe, {index}});
    }
  }

  [[nodiscard]] std::optional<std::pair<variable, term>> solution_of(const constraint& each) const {
    const bool has_left = each.left.is_bound(bound_);
    if (each.test != comparison::equal || has_left == each.right.is_bound(bound_))
      return std::nullopt;
    return has_left ? solve(each.right, each.left, bound_) : solve(each.left, each.right, bound_);
  }

  /// Takes those that are ready. A value that only the head needs waits for the last atom. Returns
  /// whether there was any.
  bool take_constraints() {
    bool has_taken = false;
    for (std::size_t index = 0; index < is_tested_.size(); ++index) {
      const constraint& each = rule_.constraints[index];
      if (is_tested_[index]) continue;
      if (each.left.is_bound(bound_) && each.right.is_bound(bound_)) {
        plan_.actions.push_back({.is = action::kind::test, .condition = each});
        candidates_ *= each.test == comparison::equal     ? 0.1
                       : each.test == comparison::unequal ? 1
                                                          : 0.5;
      } else if (auto solved = solution_of(each);
                 solved && (uses_left_[solved->first] > 1 || has_no_atoms_left())) {
        const auto is_constant = [&](const term& value) {
          return value.is_constant() || (value.is_variable() && is_constant_[value.value]);
        };
        is_constant_[solved->first] = is_constant(solved->second);
        bind({action::kind::assign,
              {},
              {solved->first},
              constraint{comparison::equal, term::of(solved->first), std::move(solved->second),
                         each.line, none, each.type}});
      } else {
        continue;
      }
      for (const term* side : {&each.left, &each.right})
        for_each_variable_in(*side, [&](variable name) { --uses_left_[name]; });
      is_tested_[index] = has_taken = true;
    }
    return has_taken;
  }

  [[nodiscard]] bool has_no_atoms_left() const { return std::ranges::count(is_done_, false) == 0; }

  /// Whether it joins with the rows so far.
  [[nodiscard]] bool is_ready(std::uint32_t index) const {
    const atom& own = rule_.atoms[index];
    return std::ranges::any_of(own.arguments, [&](variable name) {
      return name != none && bound_[name] && !is_constant_[name];
    });
  }

  /// The rows that one key should have, if values are spread evenly. A growing relation is taken to
  /// be large.
  [[nodiscard]] double fan_out(std::uint32_t index) const {
    constexpr double growing_rows = 1U << 24U;
    const atom& own = rule_.atoms[index];
    const bool is_unknown = is_growing(own, rule_, program_);
    const double rows =
        is_unknown ? growing_rows : static_cast<double>(measured_.rows[own.relation]);
    double under_key = rows;
    double possible = 1;
    for (const variable name : own.arguments) {
      if (name == none) continue;
      const std::uint32_t domain = rule_.variables[name].domain;
      const double values =
          program_.domains[domain].is_closed
              ? std::min(static_cast<double>(measured_.codes[domain]), rows)
              : std::pow(rows, 1 / std::sqrt(static_cast<double>(own.arguments.size())));
      if (bound_[name]) under_key /= std::max(values, 1.0);
      if (!bound_[name]) possible *= values;
    }
    // The keys that are looked up tend to be those that exist.
    return std::max(own.has(none) ? under_key : std::min(under_key, possible), std::min(rows, 0.5));
  }

  [[nodiscard]] bool can_scan(std::uint32_t index) const {
    const atom& own = rule_.atoms[index];
    return !is_done_[index] && !own.is_negated &&
           (own.projection == none || is_done_[own.projection]);
  }

  [[nodiscard]] std::uint32_t choose_atom() const {
    std::tuple best{true, HUGE_VAL, none};
    for (std::uint32_t index = 0; index < is_done_.size(); ++index)
      if (can_scan(index)) best = std::min(best, {!is_ready(index), fan_out(index), index});
    return std::get<2>(best);
  }

  void scan(std::uint32_t first) {
    action made{action::kind::scan, {first}, unbound_of(first)};
    double rows = fan_out(first);
    for (std::uint32_t other = 0; can_probe(first) && other < is_done_.size(); ++other) {
      if (other != first && can_scan(other) && can_probe(other) &&
          std::ranges::is_permutation(unbound_of(other), made.variables) && is_ready(other))
        made.atoms.push_back(other);
    }
    if (made.atoms.size() == 1 && !is_growing(rule_.atoms[first], rule_, program_))
      add_bounds(made);
    if (made.low && made.high) rows = std::sqrt(rows);
    candidates_ *= rows;
    plan_.cost += candidates_;
    bind(std::move(made));
  }

  /// Finds the variable with most comparisons that a sorted relation can answer by a search.
  void add_bounds(action& made) const {
    const auto count = [](const action& each) { return (each.low ? 1 : 0) + (each.high ? 1 : 0); };
    for (const variable name : std::vector{made.variables}) {
      action trial{made.is, made.atoms, made.variables};
      for (const constraint& each : rule_.constraints) {
        if (each.test < comparison::less) continue;
        if (each.left.is_variable() && each.left.value == name && each.right.is_bound(bound_))
          trial.high = each.right;
        if (each.right.is_variable() && each.right.value == name && each.left.is_bound(bound_))
          trial.low = each.left;
      }
      if (count(trial) <= count(made)) continue;
      std::swap(trial.variables[0], *std::ranges::find(trial.variables, name));
      made = std::move(trial);
    }
  }

  const rule& rule_;
  const compiled_program& program_;
  const measures& measured_;
  variable_set bound_;
  variable_set is_constant_;
  std::vector<std::uint32_t> uses_left_;
  std::vector<bool> is_done_;
  std::vector<bool> is_tested_;
  double candidates_ = 1;
  join_plan plan_;
};

}  // namespace

join_plan order_join(const rule& each, std::uint32_t delta, const compiled_program& program,
                     const measures& measured) {
  constexpr std::size_t most_tried = 16;
  const auto plan_from = [&](std::uint32_t first, bool is_whole) {
    return join_orderer{each, program, measured}.order(first, is_whole);
  };
  if (each.has_demand()) return plan_from(0, true);
  if (delta != none) return plan_from(delta, true);

  // Estimates are rough, so the writer's order stands unless another is clearly better.
  std::optional<join_plan> best;
  for (std::uint32_t first = 0; first < each.atoms.size() && each.atoms.size() <= most_tried;
       ++first) {
    if (each.atoms[first].is_negated || each.atoms[first].projection != none) continue;
    join_plan tried = plan_from(first, false);
    if (!best || 2 * tried.cost < best->cost) best = std::move(tried);
  }
  return best ? std::move(*best) : plan_from(none, false);
}

}  // namespace vyre::datalog::detail
