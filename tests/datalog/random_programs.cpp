// Programs that are safe, stratified and finite by construction. Some only join, over many values,
// so that words fill; the others use the whole language over a few.
#include <algorithm>

#include "datalog/naive.hpp"

namespace vyre::test::naive {
namespace {

class generator {
 public:
  explicit generator(std::mt19937_64& random) : random_{random} {}

  program make() && {
    const unsigned relations = 3 + below(5);
    for (unsigned number = 0; number < relations; ++number) add_relation(number);
    for (std::size_t head = 1; head < relations; ++head)
      for (unsigned rules = below(4); rules-- > 0;) add_rule(head);
    return std::move(made_);
  }

 private:
  using variables = std::vector<term>;

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool one_in(unsigned times) { return below(times) == 0; }

  std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[below(words.size())];
  }

  term constant(type of) {
    const std::int64_t drawn = below(values_);
    if (of == type::symbol) return {"#", of, drawn};
    if (!is_plain_ && one_in(12))
      return {"#", of,
              of == type::number ? (one_in(2) ? INT32_MIN : INT32_MAX)
                                 : std::int64_t{UINT32_MAX} - below(2)};
    return {"#", of, drawn * spacing_ - (of == type::number ? 2 : 0)};
  }

  void add_relation(unsigned number) {
    relation& added = made_.relations.emplace_back();
    const unsigned arity = is_plain_    ? (one_in(4) ? 1 + below(3) : 2)
                           : one_in(20) ? 5 + below(12)
                                        : below(4) + (one_in(2) ? 1 : 0);
    for (unsigned column = 0; column < arity; ++column)
      added.columns.push_back(is_mixed_ ? static_cast<type>(below(3)) : main_type_);
    added.level =
        number == 0 ? 0 : made_.relations[number - 1].level + (number == 1 || one_in(3) ? 1 : 0);
    added.is_input = one_in(2);
    added.is_output = !one_in(6);
    for (unsigned facts = number == 0 || one_in(2) ? 3 * values_ / 2 + below(8) : below(4);
         facts-- > 0;) {
      row fact;
      for (const type of : added.columns) fact.push_back(constant(of).value);
      added.facts.insert(fact);
    }
  }

  term fresh(type of) { return {"", of, next_variable_++}; }

  term known(type of, const variables& bound) {
    variables fitting;
    std::ranges::copy_if(bound, std::back_inserter(fitting),
                         [&](const term& each) { return each.of == of; });
    return fitting.empty() || one_in(10) ? constant(of) : fitting[below(fitting.size())];
  }

  term computed(type of, const variables& bound, unsigned depth = 2) {
    if (is_plain_ || depth == 0 || one_in(3)) return known(of, bound);
    const term left = computed(of, bound, depth - 1);
    term right = computed(of, bound, depth - 1);
    if (of == type::symbol) return {one_of({"min", "max"}), of, 0, {left, right}};
    if (one_in(10))
      return {"as",
              of,
              0,
              {computed(of == type::number ? type::unsigned_number : type::number, bound, 1)}};
    if (one_in(8))
      return {one_of({"-", "bnot", "lnot"}), of, 0, {{"+", of, 0, {left, {"#", of, 0}}}}};
    const std::string op =
        one_of({"+",   "+",    "+",    "-",    "-",     "*",    "/",   "%",    "^",   "band",
                "bor", "bxor", "bshl", "bshr", "bshru", "land", "lor", "lxor", "min", "max"});
    if (op == "/" || op == "%") right = {"bor", of, 0, {right, {"#", of, 1}}};
    if (op == "^") right = {"band", of, 0, {right, {"#", of, 7}}};
    return {op, of, 0, {left, right}};
  }

  /// Of a relation below `level`. Without `may_bind`, it has no new variable.
  literal atom(unsigned level, variables& bound, bool may_bind) {
    const auto candidates = std::ranges::count_if(
        made_.relations, [&](const relation& each) { return each.level < level; });
    literal made{.op = "atom", .relation = below(candidates)};
    const variables before = bound;
    for (const type of : made_.relations[made.relation].columns) {
      if (one_in(8)) {
        made.terms.push_back({"_"});
      } else if (may_bind && (before.empty() ? !one_in(8) : one_in(2))) {
        made.terms.push_back(bound.emplace_back(fresh(of)));
      } else {
        made.terms.push_back(one_in(8) ? computed(of, before)
                                       : known(of, one_in(6) ? bound : before));
      }
    }
    return made;
  }

  literal test(unsigned level, variables bound, unsigned depth) {
    if (depth != 0 && one_in(4)) {
      const literal group{one_of({"and", "or"}),
                          {},
                          {test(level, bound, depth - 1), test(level, bound, depth - 1)}};
      return one_in(2) ? group : literal{"!", {}, {group}};
    }
    if (one_in(is_plain_ ? 2 : 3)) return {"!", {}, {atom(level, bound, false)}};
    const type of = bound.empty() ? main_type_ : bound[below(bound.size())].of;
    return {one_of({"=", "!=", "!=", "<", "<=", ">", ">="}),
            {known(of, bound), computed(of, bound)}};
  }

  literal aggregate(unsigned level, variables& bound, variables* witnesses, unsigned depth) {
    variables inner = bound;
    literal made{
        one_of({"count", "sum", "min", "max"}), {}, {body(level, level, inner, nullptr, depth)}};
    // A target's own variables would hide those outside.
    inner.erase(inner.begin(), inner.begin() + std::ssize(bound));
    type of = inner.empty() ? type::number : inner[below(inner.size())].of;
    if (made.op == "count" || (made.op == "sum" && of == type::symbol)) of = type::number;
    made.terms = {bound.emplace_back(fresh(of)), computed(of, inner, 1)};
    // The variables of an aggregate inside this one cannot be witnesses, but its result can.
    made.has_witness = witnesses != nullptr && made.op[0] == 'm' && !inner.empty() && one_in(2);
    if (made.has_witness) witnesses->push_back(inner[below(inner.size())]);
    return made;
  }

  /// Atoms are of relations below `reach`, and all else of those below `level`.
  literal body(unsigned reach, unsigned level, variables& bound, variables* witnesses,
               unsigned depth) {
    literal made{"and", {}, {atom(reach, bound, true)}};
    for (unsigned more = below(witnesses != nullptr ? 5 : 3); more-- > 0;) {
      if (is_plain_ ? !one_in(5) : one_in(2)) {
        made.parts.push_back(atom(reach, bound, !one_in(4)));
      } else if (is_plain_ || one_in(2)) {
        made.parts.push_back(test(level, bound, witnesses != nullptr ? 2 : 0));
      } else if (depth != 0 && !one_in(3)) {
        made.parts.push_back(aggregate(level, bound, witnesses, depth - 1));
      } else {
        const term value = computed(main_type_, bound);
        made.parts.push_back({"let", {bound.emplace_back(fresh(main_type_)), value}});
      }
    }
    return made;
  }

  void add_rule(std::size_t head) {
    const relation& own = made_.relations[head];
    variables bound;
    variables witnesses;
    rule added{{.op = "atom", .relation = head},
               body(own.level + 1, own.level, bound, &witnesses, 2)};
    const bool is_computing = std::ranges::any_of(added.body.parts, [](const literal& each) {
      return each.op == "let" || (!each.parts.empty() && !each.terms.empty());
    });
    bound.insert(bound.end(), witnesses.begin(), witnesses.end());
    for (const type of : own.columns) {
      term value = one_in(4) ? computed(of, bound) : known(of, bound);
      // So that a recursion ends.
      if (of != type::symbol && (!value.operands.empty() || is_computing) && !one_in(4))
        value = {"%", of, 0, {value, {"#", of, 5}}};
      added.head.terms.push_back(value);
    }
    made_.rules.push_back(std::move(added));
  }

  std::mt19937_64& random_;
  bool is_plain_ = one_in(3);
  bool is_mixed_ = one_in(3);
  type main_type_ = static_cast<type>(one_in(2) ? 0 : below(3));
  unsigned values_ = is_plain_ ? 8 + below(70) : 3 + below(6);
  std::int64_t spacing_ = one_in(4) ? 37 : 1;
  std::int64_t next_variable_ = 0;
  program made_;
};

}  // namespace

program random_program(std::mt19937_64& random) {
  return generator{random}.make();
}

}  // namespace vyre::test::naive
