// Constants as the texts that name them, with schoolbook arithmetic on 128 bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vyre/egraph/constant.hpp>

namespace vyre::test {

struct fraction {
  __extension__ using integer = __int128;

  integer over;
  integer under = 1;

  /// Of the names that tests use: `-3`, `1/2` and `0.25`.
  static std::optional<fraction> named(const std::string& name) {
    if (name.empty() || name.find_first_not_of("-./0123456789") != std::string::npos ||
        name == "-" || name == "/")
      return std::nullopt;
    const std::size_t mark = name.find_first_of("./");
    if (mark == std::string::npos) return fraction{std::stoll(name)};
    const std::string rest = name.substr(mark + 1);
    if (name[mark] == '/') return fraction{std::stoll(name), std::stoll(rest)};
    return fraction{std::stoll(name.substr(0, mark) + rest),
                    std::stoll('1' + std::string(rest.size(), '0'))};
  }

  /// Empty if it is no constant.
  [[nodiscard]] std::string name() const {
    if (under == 0) return {};
    integer common = under;
    for (integer rest = over; rest != 0;) common = std::exchange(rest, common % rest);
    if ((common < 0) != (under < 0)) common = -common;
    const integer top = over / common;
    const integer bottom = under / common;
    if (top < INT64_MIN || top > INT64_MAX || bottom > INT64_MAX) return {};
    const std::string text = std::to_string(static_cast<std::int64_t>(top));
    return bottom == 1 ? text : text + '/' + std::to_string(static_cast<std::int64_t>(bottom));
  }
};

/// The one name of a constant, or nothing for another name.
inline std::string constant_name(const std::string& name) {
  if (name == "true" || name == "false") return name;
  const std::optional<fraction> value = fraction::named(name);
  return value ? value->name() : "";
}

/// The name of the result, or nothing.
inline std::string naive_fold(egraph::meaning operation, const std::vector<std::string>& operands) {
  using enum egraph::meaning;
  if (operands.size() != (operation == neg || operation == logical_not ? 1U : 2U)) return {};
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  const auto is_truth = [](const std::string& name) { return name == "true" || name == "false"; };
  if (is_truth(operands.front()) && is_truth(operands.back())) {
    const bool p = operands.front() == "true";
    const bool q = operands.back() == "true";
    if (operation == logical_and) return truth(p && q);
    if (operation == logical_or) return truth(p || q);
    if (operation == logical_not) return truth(!p);
    if (operation == implies) return truth(!p || q);
    return operation == eq || operation == ne ? truth((p == q) == (operation == eq)) : "";
  }
  const auto a = fraction::named(operands.front());
  const auto b = fraction::named(operands.back());
  if (!a || !b) return {};
  const fraction difference{a->over * b->under - b->over * a->under, a->under * b->under};
  switch (operation) {
    case add:
      return fraction{a->over * b->under + b->over * a->under, difference.under}.name();
    case sub:
      return difference.name();
    case mul:
      return fraction{a->over * b->over, difference.under}.name();
    case div:
      return fraction{a->over * b->under, a->under * b->over}.name();
    case neg:
      return fraction{-a->over, a->under}.name();
    case min:
      return (difference.over < 0 ? a : b)->name();
    case max:
      return (difference.over < 0 ? b : a)->name();
    case lt:
      return truth(difference.over < 0);
    case le:
      return truth(difference.over <= 0);
    case gt:
      return truth(difference.over > 0);
    case ge:
      return truth(difference.over >= 0);
    case eq:
      return truth(difference.over == 0);
    case ne:
      return truth(difference.over != 0);
    default:
      return {};
  }
}

}  // namespace vyre::test
