// Scans every record of a column in one call, as if each were a text of its own.
#pragma once

#include <cstdint>
#include <memory>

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

 private:
  void execute(const char* call, const column& records, const detail::column_output& wanted) {
    const auto range = owner_->backend().trace(call);
    columns_->execute(owner_->executor(), records, wanted);
  }

  scanner<Backend, Policy>* owner_;
  std::unique_ptr<detail::column_executor> columns_;
};

}  // namespace vyre::scan
