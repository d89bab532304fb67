// What the compiler tells an evaluation: the relations and strata of the program, and then, from
// the sizes so far, each stratum's code.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vyre/datalog/detail/tables/code.hpp>
#include <vyre/datalog/program.hpp>

namespace vyre::datalog::detail {

/// The columns that share values. It is *closed* if no rule computes one, so that a dictionary of
/// the facts and the constants has them all.
struct domain {
  column_type type = column_type::number;
  bool is_closed = true;
  std::vector<std::uint32_t> constants;  ///< Ascending. A symbol is its place in the program's.
};

/// It has either facts or rules. The first ones are the declared relations.
struct stored_relation {
  std::string name;
  std::size_t line = 0;
  std::vector<std::uint32_t> domains;
  std::uint32_t bit_column = none;
  bool is_needed = false;              ///< Whether any result depends on it.
  std::uint32_t last_reader = none;    ///< The last stratum to read it once it is finished.
  std::uint32_t fault_of = none;       ///< If it holds, a rule for this relation divides by zero.
  std::uint32_t facts_of = none;       ///< The declared relation whose facts it holds.
  std::vector<std::uint32_t> written;  ///< The facts in the program's text, row after row.
  std::uint32_t written_rows = 0;

  [[nodiscard]] std::uint32_t arity() const { return static_cast<std::uint32_t>(domains.size()); }
};

struct stratum {
  std::vector<std::uint32_t> relations;
  std::string names;
  bool is_recursive = false;
};

struct schedule {
  std::string name;
  std::vector<declaration> declarations;
  std::vector<std::string> symbols;
  std::vector<domain> domains;
  std::vector<stored_relation> relations;
  std::vector<stratum> strata;

  /// `FILE:LINE`.
  [[nodiscard]] std::string place(std::size_t line) const;
};

/// What an evaluation has learnt of its data.
struct measures {
  std::vector<std::uint64_t> rows;                    ///< Of each finished relation.
  std::vector<std::uint64_t> codes;                   ///< Of each domain: 2^32 unless it is closed.
  std::vector<std::vector<std::uint32_t>> constants;  ///< The codes of each closed domain's.
  std::vector<std::uint32_t> symbol_ordinals;         ///< Of the program's symbols.
};

/// A finished relation as rows or as words, whose masks are one more column.
struct sorted_request {
  std::uint32_t relation;
  std::uint32_t bit_column;
  std::vector<std::uint32_t> order;

  auto operator<=>(const sorted_request&) const = default;
};

/// How the columns of a table's key are packed.
struct key_layout {
  std::uint32_t first_field = 0;
  std::uint32_t units = 0;
  std::uint64_t keys = 0;  ///< All that are possible, if they take one unit.
};

struct growing_layout {
  std::uint32_t relation;
  key_layout key;
  bool has_totals = false;
  std::uint32_t demand = none;  ///< The finished relation that has a row for each total, if any.
};

struct bucket_layout {
  std::uint32_t growing;
  key_layout key;
  std::uint32_t first_column;  ///< A field for each column of an entry.
  std::uint32_t columns;
  bit_use bits;
};

/// The rule that a step belongs to.
struct rule_origin {
  std::size_t line;
  std::uint32_t head;  ///< A declared relation.
};

struct stratum_code {
  std::vector<instruction> instructions;
  std::vector<key_field> fields;
  std::vector<access> accesses;
  std::vector<step> steps;
  std::vector<seed> seeds;
  std::vector<stage> stages;

  std::vector<sorted_request> sorted;
  std::vector<growing_layout> growing;
  std::vector<bucket_layout> buckets;
  std::vector<rule_origin> origins;
  std::uint32_t registers = 1;
  std::uint32_t most_inherited = 0;
  std::string explanation;
};

[[nodiscard]] stratum_code write_code(const schedule& program, std::uint32_t stratum,
                                      const measures& measured, bool explain);

}  // namespace vyre::datalog::detail
