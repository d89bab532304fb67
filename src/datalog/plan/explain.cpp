#include "datalog/plan/explain.hpp"

#include <array>

#include <vyre/core/detail/characters.hpp>

#include "datalog/rules/analyses.hpp"

namespace vyre::datalog::detail {
namespace {

class join_explainer {
 public:
  join_explainer(const rule& each, const compiled_program& program, const measures& measured)
      : rule_{each}, program_{program}, measured_{measured}, bound_(each.variables.size()) {}

  std::string explain(const join_plan& plan, ending end) && {
    constexpr std::array aggregates{"count", "sum", "min", "max"};
    std::string text = "  line " + std::to_string(rule_.origin.line) + ": " + text_of(rule_.head);
    if (plan.carried != none) text += ", with " + name_of(plan.carried) + " in words of 32";
    for (const action& each : plan.actions) {
      text += "\n    " + text_of(each);
      for (const variable name : each.variables) bound_[name] = true;
    }
    if (end == ending::accumulate) {
      text +=
          "\n    take the " + std::string{aggregates[static_cast<std::size_t>(*rule_.aggregate)]};
      if (rule_.target != none) text += " of " + name_of(rule_.target);
    }
    return text + '\n';
  }

 private:
  [[nodiscard]] std::string name_of(variable name) const {
    if (name == none) return "_";
    return rule_.variables[name].name.empty() ? '$' + std::to_string(name)
                                              : rule_.variables[name].name;
  }

  [[nodiscard]] std::string text_of(const atom& each) const {
    std::string text = program_.relations[each.relation].name + '(';
    for (const variable name : each.arguments)
      text += (text.back() == '(' ? "" : ", ") + name_of(name);
    return text + ')';
  }

  [[nodiscard]] std::string text_of(const term& each, column_type type) const {
    constexpr std::array signs{"+",    "-",   "*",    "/",    "%",    "^",
                               "band", "bor", "bxor", "bshl", "bshr", "bshru",
                               "land", "lor", "lxor", "min",  "max"};
    if (each.is_variable()) return name_of(each.value);
    if (each.is == term::kind::number)
      return type == column_type::number ? std::to_string(static_cast<std::int32_t>(each.value))
                                         : std::to_string(each.value);
    if (each.is == term::kind::symbol) {
      std::string text{'"'};
      append_printable(program_.symbols[each.value], text);
      return text + '"';
    }
    const std::string sign = signs[static_cast<std::size_t>(each.op)];
    const bool is_call = each.op >= operation::min;
    return (is_call ? sign : "") + '(' + text_of(each.operands[0], type) +
           (is_call ? ", " : ' ' + sign + ' ') + text_of(each.operands[1], type) + ')';
  }

  [[nodiscard]] std::string with_index(const atom& each) const {
    std::string key;
    for (const variable name : each.arguments)
      if (name != none && bound_[name]) key += (key.empty() ? " by " : ", ") + name_of(name);
    return text_of(each) + key +
           (is_growing(each, rule_, program_)
                ? " [growing]"
                : " [sorted, " + std::to_string(measured_.rows[each.relation]) + " rows]");
  }

  [[nodiscard]] std::string text_of(const action& each) const {
    constexpr std::array tests{" = ", " != ", " < ", " <= "};
    if (each.condition) {
      const constraint& own = *each.condition;
      return (each.is == action::kind::test ? "if " : "let ") + text_of(own.left, own.type) +
             tests[static_cast<std::size_t>(own.test)] + text_of(own.right, own.type);
    }
    const atom& first = rule_.atoms[each.atoms[0]];
    if (each.is == action::kind::read_delta) return "for each new " + text_of(first);
    if (each.is == action::kind::probe)
      return (first.is_negated ? "unless " : "if ") + with_index(first);
    std::string text =
        (each.atoms.size() > 1 ? "for the shortest of " : "for each ") + with_index(first);
    for (std::size_t other = 1; other < each.atoms.size(); ++other)
      text += " and " + with_index(rule_.atoms[each.atoms[other]]);
    return text + (each.low || each.high ? ", in a range of " + name_of(each.variables[0]) : "");
  }

  const rule& rule_;
  const compiled_program& program_;
  const measures& measured_;
  variable_set bound_;
};

}  // namespace

std::string explain_stratum(const compiled_program& program, std::uint32_t number) {
  const stratum& own = program.strata[number];
  return "stratum " + std::to_string(number + 1) + " of " + std::to_string(program.strata.size()) +
         (own.is_recursive ? ", recursive: " : ": ") + own.names + '\n';
}

std::string explain_join(const rule& each, const join_plan& plan, ending end,
                         const compiled_program& program, const measures& measured) {
  return end == ending::collect ? "" : join_explainer{each, program, measured}.explain(plan, end);
}

}  // namespace vyre::datalog::detail
