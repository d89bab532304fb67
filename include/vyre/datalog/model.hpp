// What a program derives: its `.output` relations as sorted columns in device memory, and the sizes
// of those under `.printsize`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/span.hpp>
#include <vyre/datalog/program.hpp>
#include <vyre/parallel/column_store.hpp>

namespace vyre::datalog {

/// Move-only. Rows are distinct, and ascend by the first column, then the second, and so on:
/// numbers by value, and symbols by the bytes of their text.
struct relation {
  std::string name;
  std::vector<column_type> column_types;
  std::uint64_t size = 0;
  bool has_rows = false;  ///< Otherwise only the size is known.
  vyre::detail::column_store store;

  /// `T` is signed for a `number`, and else unsigned. Throws errc::invalid_argument for another,
  /// for a column that there is not, and without `has_rows`.
  template <class T = std::int32_t>
    requires(std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>)
  [[nodiscard]] span<const T> column(std::size_t index) const {
    return {reinterpret_cast<const T*>(checked_column(index, std::signed_integral<T>)), size};
  }

 private:
  [[nodiscard]] const std::uint32_t* checked_column(std::size_t index, bool is_signed) const;
};

struct stratum_report {
  std::string relations;  ///< Their names, with commas.
  std::uint64_t rounds = 0;
  std::uint64_t rows = 0;
  double seconds = 0;  ///< With sorting its indexes and results.
};

struct rule_report {
  std::size_t line = 0;
  std::string head;
  double seconds = 0;  ///< Its strata's time, in proportion to the time of its joins.
};

/// Move-only. Its type names no backend.
struct model {
  std::vector<relation> relations;  ///< In the order of their declarations.
  std::vector<stratum_report> strata;
  std::vector<rule_report> rules;  ///< By line, and empty without `options::time_rules`.

  /// Throws errc::invalid_argument for a relation that the program does not put out.
  [[nodiscard]] const relation& operator[](std::string_view name) const;
};

}  // namespace vyre::datalog
