// A program as it is written. Names point into its text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/datalog/detail/tables/code.hpp>
#include <vyre/datalog/program.hpp>

namespace vyre::datalog::detail {

/// A bit for each `column_type`.
using type_set = std::uint8_t;

constexpr type_set set_of(column_type type) {
  return static_cast<type_set>(1U << static_cast<unsigned>(type));
}

inline constexpr type_set any_integer =
    set_of(column_type::number) | set_of(column_type::unsigned_number);
inline constexpr type_set any_type = any_integer | set_of(column_type::symbol);

struct formula;

struct expression {
  enum class kind : std::uint8_t { variable, wildcard, number, symbol, operation, cast, aggregate };

  kind is;
  std::uint32_t line;
  std::string_view text{};  ///< A variable's name, a number, or the type of a cast.
  std::uint32_t value = 0;  ///< A number's bits, or a symbol's place in `syntax_tree::symbols`.
  type_set types = any_integer;  ///< That can hold a number.
  operation op{};
  aggregate_kind aggregate{};
  std::uint32_t height = 0;
  std::vector<expression> operands{};     ///< An aggregate's is its target.
  std::shared_ptr<const formula> body{};  ///< An aggregate's.
};

struct formula {
  enum class kind : std::uint8_t { atom, comparison, all, any, negation };

  kind is;
  std::uint32_t line;
  std::string_view relation{};
  comparison test{};
  std::vector<expression> arguments{};
  std::vector<formula> parts{};
};

struct clause {
  std::vector<formula> heads;
  formula body;
};

struct type_declaration {
  std::string_view name;
  std::size_t line;
  bool is_subtype;  ///< Otherwise it is the union of its parts.
  std::vector<std::string_view> parts;
};

struct relation_declaration {
  std::string_view name;
  std::size_t line;
  std::vector<std::string_view> column_names;
  std::vector<std::string_view> column_types;
};

struct io_directive {
  enum class kind : std::uint8_t { input, output, printsize };

  kind is;
  std::string_view relation;
  file_directive file;  ///< Its name is empty unless one is given.
};

struct syntax_tree {
  std::vector<type_declaration> types;
  std::vector<relation_declaration> relations;
  std::vector<io_directive> directives;
  std::vector<clause> clauses;
  std::vector<std::string> symbols;
};

/// Throws a `refusal`.
[[nodiscard]] syntax_tree parse_program(std::string_view text);

}  // namespace vyre::datalog::detail
