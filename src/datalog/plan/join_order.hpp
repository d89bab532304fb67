// The order in which one version of a rule reads its atoms and tests its comparisons.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "datalog/rules/rule.hpp"

namespace vyre::datalog::detail {

struct action {
  enum class kind : std::uint8_t {
    read_delta,  ///< Each new word of the atom.
    scan,        ///< The rows of whichever atom has fewest under its bound columns.
    probe,       ///< Whether the atom has a row, or if it is negated has none.
    test,
    assign,
  };

  kind is;
  std::vector<std::uint32_t> atoms{};
  std::vector<variable> variables{};  ///< Those that it binds.
  /// What is tested. To assign, it has the variable on the left.
  std::optional<constraint> condition = std::nullopt;
  /// Bounds on a scan's first variable, which a later test makes exact.
  std::optional<term> low = std::nullopt;
  std::optional<term> high = std::nullopt;
};

struct join_plan {
  variable carried = none;  ///< As `word_variable`.
  std::vector<action> actions;
  double cost = 0;
};

/// From the new words of the atom `delta`, or if that is `none` from where the sizes suggest.
[[nodiscard]] join_plan order_join(const rule& each, std::uint32_t delta,
                                   const compiled_program& program, const measures& measured);

}  // namespace vyre::datalog::detail
