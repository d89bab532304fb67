// Scans every record of a column in one call, as if each were a text of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/column.hpp>
#include <vyre/scan/detail/records/column_executor.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/scanner.hpp>

namespace vyre::scan {

/// In the result of `first_rules`, a record without a match. No id is negative.
inline constexpr std::int64_t no_rule = -1;

/// Works on a scanner's tables and scratch memory, so the scanner must outlive it and stay where it
/// is, and the two serve one thread at a time. Each call synchronises to check the offsets and to
/// learn the number of matches, and refuses the first bad one with its index as the error's
/// `item()`.
template <backend_handle Backend, class Policy = default_policy<Backend>>
class record_scanner {
 public:
  explicit record_scanner(scanner<Backend, Policy>& owner)
      : owner_{&owner},
        columns_{detail::make_executor<detail::column_executor, Backend, Policy>(owner.backend(),
                                                                                 owner.rules())} {}

  /// Every match, sorted by record, end and id. Synchronises once more each for rules that can end
  /// at offset 0 and for rules with flag H.
  [[nodiscard]] buffer<record_match> find_all(const column& records) {
    buffer<record_match> list;
    execute("vyre::scan::record_scanner::find_all", records, {.list = &list});
    return list;
  }

  /// The size of that list for each of the program's `ids()`, in their order. It builds the list
  /// only if a rule has flag H.
  [[nodiscard]] buffer<std::uint64_t> count_by_id(const column& records) {
    buffer<std::uint64_t> counts{owner_->backend(), owner_->rules().ids().size()};
    owner_->backend().fill_bytes(counts.view(), 0);
    execute("vyre::scan::record_scanner::count_by_id", records, {.counts = counts.data()});
    return counts;
  }

  /// For each record, the lowest id that matches in it, or `no_rule`. It builds no list.
  [[nodiscard]] buffer<std::int64_t> first_rules(const column& records) {
    buffer<std::int64_t> ids{owner_->backend(),
                             records.size() <= detail::max_records ? records.size() : 0};
    // Without its sign, `no_rule` is above every id.
    owner_->backend().fill_bytes(ids.view(), 0xFF);
    execute("vyre::scan::record_scanner::first_rules", records,
            {.lowest_ids = reinterpret_cast<std::uint64_t*>(ids.data())});
    return ids;
  }

  /// Each record with each id that matches in it, once, sorted by record and id. A rule that has
  /// fired is done with the record, so this is the fastest way to ask.
  [[nodiscard]] buffer<fired_rule> fired(const column& records) {
    buffer<fired_rule> list;
    execute("vyre::scan::record_scanner::fired", records, {.fired = &list});
    return list;
  }

  /// The same as a row of `row_words()` words for each record. Bit i of a row, counting from the
  /// low bit of its first word, is for the program's `ids()[i]`.
  [[nodiscard]] buffer<std::uint32_t> fired_matrix(const column& records) {
    buffer<std::uint32_t> matrix{owner_->backend(), records.size() <= detail::max_records
                                                        ? records.size() * row_words()
                                                        : 0};
    execute("vyre::scan::record_scanner::fired_matrix", records, {.matrix = matrix.data()});
    return matrix;
  }

  [[nodiscard]] std::uint64_t row_words() const { return (owner_->rules().ids().size() + 31) / 32; }

  /// Makes room, in the scanner too, for any column within `most`, and for its matrix.
  void reserve(const limits& most) {
    const auto range = owner_->backend().trace("vyre::scan::record_scanner::reserve");
    columns_->reserve(owner_->executor(), most);
  }

  // These two need `reserve`, neither allocate nor synchronise, and can be captured in a graph.
  // They read all the column's bytes, those outside its records too. All arguments are in device
  // memory.

  /// If the pairs do not all fit, `list` is left alone.
  void fired_async(const column& records, span<fired_rule> list, column_status* status) {
    owner_->backend().require_reachable(list.data(), list.size_bytes(), "the list");
    owner_->backend().require_reachable(status, sizeof *status, "the status");
    execute("vyre::scan::record_scanner::fired_async", records, {.status = status, .room = list});
  }

  void fired_matrix_async(const column& records, span<std::uint32_t> matrix,
                          column_status* status) {
    if (row_words() != 0 && matrix.size() / row_words() < records.size()) {
      throw error{errc::invalid_argument, "the matrix",
                  "its " + std::to_string(matrix.size()) + " words are too few for " +
                      std::to_string(records.size()) + " records",
                  "give row_words() words for each record"};
    }
    owner_->backend().require_reachable(matrix.data(), matrix.size_bytes(), "the matrix");
    owner_->backend().require_reachable(status, sizeof *status, "the status");
    execute("vyre::scan::record_scanner::fired_matrix_async", records,
            {.matrix = matrix.data(), .status = status});
  }

 private:
  void execute(const char* call, const column& records, const detail::column_output& wanted) {
    const auto range = owner_->backend().trace(call);
    columns_->execute(owner_->executor(), records, wanted);
  }

  scanner<Backend, Policy>* owner_;
  std::unique_ptr<detail::column_executor> columns_;
};

}  // namespace vyre::scan
