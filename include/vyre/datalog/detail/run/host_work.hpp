// The parts of an evaluation that need no backend, and are compiled once: checks, the order of the
// symbols, the sizes of tables, and the wording of errors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/datalog/detail/tables/schedule.hpp>
#include <vyre/datalog/facts.hpp>
#include <vyre/datalog/model.hpp>

namespace vyre::datalog::detail {

/// By declared relation. Throws unless the facts have the shapes that the program declares.
[[nodiscard]] std::vector<std::vector<const facts::batch*>> sort_batches(const program& rules,
                                                                         const facts& given);

/// All empty if the symbols have no texts.
struct symbol_order {
  std::vector<std::uint32_t> ordinals;
  std::vector<std::uint32_t> by_ordinal;
  std::vector<std::uint32_t> program_ordinals;
};

[[nodiscard]] symbol_order order_symbols(const schedule& program, const facts& given);

/// Of a constant in the schedule.
[[nodiscard]] std::uint32_t ordinal_of(std::uint32_t constant, column_type type,
                                       const measures& measured);

struct table_shape {
  std::uint32_t slots;
  std::uint16_t units;
  std::uint16_t width;
  std::uint64_t room;  ///< `unlimited` if it has a slot for every key.
};

/// A table with room for `keys` that are half of its slots, or one with a slot for every key if
/// that is no larger, or takes no more than four bytes for each of `rows`.
[[nodiscard]] table_shape shape_for(const key_layout& key, std::uint32_t payload_cells,
                                    std::uint64_t keys, std::uint64_t rows);

/// The next table of a relation's known words. Where they hold few rows each, memory comes first.
[[nodiscard]] table_shape shape_for_known(const key_layout& key, std::uint64_t words,
                                          std::uint64_t rows, std::uint64_t roomy_bytes);

/// `count`, or errc::limit_exceeded if it is past `max_rows`.
std::uint32_t checked_rows(std::uint64_t count);

/// A lack of memory or a passed limit, laid at the relation that had so many rows.
[[nodiscard]] error blame_relation(const error& failure, const schedule& program,
                                   std::uint32_t relation, std::uint64_t rows);

/// What `work()` returns.
template <class Work>
auto on_behalf_of(const schedule& program, std::uint32_t relation, std::uint64_t rows, Work work) {
  try {
    return work();
  } catch (const error& failure) {
    throw blame_relation(failure, program, relation, rows);
  }
}

[[noreturn]] void throw_bad_value(const declaration& relation, std::size_t column,
                                  std::uint64_t row, std::int64_t most);
[[noreturn]] void throw_division_by_zero(const schedule& program, rule_origin rule);

/// Shares a stratum's `seconds` among its rules by the ticks of their steps.
void charge_rules(const schedule& program, const stratum_code& code,
                  const std::vector<std::uint64_t>& ticks, double seconds,
                  std::vector<rule_report>& rules);

}  // namespace vyre::datalog::detail
