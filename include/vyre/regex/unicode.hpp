// Unicode properties and simple case folding, as operations on sets of code points.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <vyre/regex/intervals.hpp>
#include <vyre/regex/unicode_tables.hpp>

namespace vyre::regex::detail {

inline constexpr std::uint32_t last_ascii = 0x7F;
inline constexpr std::uint32_t last_byte = 0xFF;
inline constexpr std::uint32_t last_code_point = 0x10FFFF;
inline constexpr interval surrogates{0xD800, 0xDFFF};

/// The values of one property, by their index among its names.
using property_values = std::bitset<std::size_t{1} << unicode_tables::value_bits>;

inline void append_runs(std::span<const std::uint32_t> runs, const property_values& wanted,
                        interval_list& out) {
  std::uint32_t first = 0;
  for (const std::uint32_t run : runs) {
    const std::uint32_t length = run >> unicode_tables::value_bits;
    if (wanted[run % wanted.size()]) {
      const bool touches = !out.empty() && out.back().last + 1 == first;
      if (!touches) out.push_back({first, first});
      out.back().last = first + length - 1;
    }
    first += length;
  }
}

/// Appends the code points of a general category (`Lu`), a group of them (`L`, `L&`) or a script
/// (`Greek`). Returns false if there is none of that name.
inline bool append_unicode_property(std::string_view name, interval_list& out) {
  property_values categories;
  for (std::size_t value = 0; value < unicode_tables::category_names.size(); ++value) {
    const std::string_view category = unicode_tables::category_names[value];
    const bool cased = category == "Ll" || category == "Lt" || category == "Lu";
    categories[value] =
        name == category || name == category.substr(0, 1) || (cased && name == "L&");
  }
  if (categories.any()) {
    append_runs(unicode_tables::category_runs, categories, out);
    return true;
  }
  property_values scripts;
  for (std::size_t value = 0; value < unicode_tables::script_names.size(); ++value) {
    scripts[value] = name == unicode_tables::script_names[value];
  }
  append_runs(unicode_tables::script_runs, scripts, out);
  return scripts.any();
}

/// Appends the other cases of a range of code points. Those above `last_cased` count as having
/// none.
class case_closure {
 public:
  case_closure(interval range, std::uint32_t last_cased)
      : range_{range.first, std::min(range.last, last_cased)}, last_cased_{last_cased} {}

  void append_to(interval_list& out) const {
    if (range_.first <= range_.last)
      follow_cycles(range_, unicode_tables::longest_case_cycle - 1, out);
  }

 private:
  void follow_cycles(interval from, unsigned steps, interval_list& out) const {
    const auto& runs = unicode_tables::case_runs;
    const auto* run =
        std::partition_point(runs.data(), runs.data() + runs.size(),
                             [=](const auto& each) { return each.last < from.first; });
    for (; run != runs.data() + runs.size() && run->first <= from.last; ++run) {
      const std::uint32_t low = std::max(from.first, run->first) - run->first;
      const std::uint32_t high = std::min(from.last, run->last) - run->first;
      const std::uint32_t origin = run->first + static_cast<std::uint32_t>(run->step);
      const interval next = run->step == 0 ? interval{origin + (low & ~1U), origin + (high | 1U)}
                                           : interval{origin + low, origin + high};
      if (next.first >= range_.first && next.last <= range_.last) continue;
      if (next.last <= last_cased_) out.push_back(next);
      if (run->step != 0 && steps > 1) follow_cycles(next, steps - 1, out);
    }
  }

  interval range_;
  std::uint32_t last_cased_;
};

}  // namespace vyre::regex::detail
