// Goes through the starts at which a rule could match: those that the prefilter has left, and whose
// bytes the start guide allows.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/prefilter/candidates.hpp>
#include <vyre/scan/detail/perl/text/subject.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>

namespace vyre::scan::detail::perl {

/// Where some rules are looked for. Ranks count from the first of `tables.rules`.
struct search_space {
  code_tables tables;
  subjects input;
  candidates filtered;
};

template <class Context>
class start_cursor {
 public:
  std::uint64_t next;
  record_view record;  ///< It holds `next`, or ends there.

  VYRE_HOST_DEVICE start_cursor(const search_space& space, std::uint64_t rank, start_range starts)
      : next{starts.from},
        record{starts.from < starts.end ? space.input.holder_of(starts.from) : record_view{}},
        space_{space},
        rule_{space.tables.rules[rank]},
        rank_{rank},
        end_{starts.end} {}

  /// Moves `next` forwards, if at all, to a candidate. Returns false if there is none left.
  VYRE_HOST_DEVICE bool find() {
    VYRE_ROLLED
    while (!find_in_stretch()) {
      if (next >= end_) return false;
      const start_range ahead = space_.filtered.next(rank_, next, end_);
      next = ahead.from;
      stretch_end_ = ahead.end;
      if (next < end_) space_.input.move_to(record, next);
    }
    return true;
  }

  [[nodiscard]] VYRE_HOST_DEVICE subject<Context> text(
      offset reach = subject<Context>::farthest) const {
    return {space_.tables, record.bytes, record.size, next - record.first_start, reach};
  }

  /// After a failed attempt on `text`, and with it.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t doomed_starts(const subject<Context>& text) const {
    if (rule_.leading_class == absent) return 1;
    const std::uint64_t most = min(end_ - next, static_cast<std::uint64_t>(text.horizon));
    std::uint64_t bytes = 0;
    for (offset length = 1; length != 0 && bytes < most; bytes += length)
      length = text.read(space_.tables.classes[rule_.leading_class], static_cast<offset>(bytes));
    return max(min(bytes, most), std::uint64_t{1});
  }

  /// The first start after `next` that follows a newline or begins a record, or else the end.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t next_line() const {
    const std::uint64_t end = min(record.end_start(), end_);
    std::uint64_t line = next + 1;
    VYRE_ROLLED
    while (line < end && record.bytes[line - 1 - record.first_start] != '\n') ++line;
    return line;
  }

 private:
  VYRE_HOST_DEVICE bool find_in_stretch() {
    VYRE_ROLLED
    for (; next < stretch_end_; ++next) {
      if (next == record.end_start()) record = space_.input[record.number + 1];
      next = record.first_start + first_fit(next - record.first_start,
                                            min(stretch_end_ - record.first_start, record.size));
      if (next == stretch_end_) return false;
      const subject<Context> here = text();
      if ((here.ways_on(rule_.start_guide, 0) & guide::goes_on) != 0 &&
          here.meets(rule_, rule_.start_condition, 0))
        return true;
    }
    return false;
  }

  // The first offset from `at` on whose two bytes the start guide allows, or else `end`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_fit(std::uint64_t at,
                                                         std::uint64_t end) const {
    const std::uint8_t* const ways = space_.tables.guides + rule_.start_guide;
    const auto ways_of = [&](std::uint64_t index) -> std::uint32_t {
      return Context::load_readonly(ways + Context::load_readonly(record.bytes + index));
    };
    VYRE_ROLLED
    for (std::uint32_t before = at == 0 ? guide::precedes : ways_of(at - 1); at < end; ++at) {
      const std::uint32_t here = ways_of(at);
      if ((before / guide::precedes & here & guide::goes_on) != 0) break;
      before = here;
    }
    return at;
  }

  const search_space& space_;
  const rule_code& rule_;
  std::uint64_t rank_;
  std::uint64_t end_;
  std::uint64_t stretch_end_ = 0;
};

}  // namespace vyre::scan::detail::perl
