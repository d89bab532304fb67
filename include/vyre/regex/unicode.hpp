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
    if (wanted[run % wanted.size()]) out.push_back({first, first + length - 1});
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

/// The case runs from the one that holds or follows `code_point`.
inline std::span<const unicode_tables::case_run> case_runs_from(std::uint32_t code_point) {
  const std::span<const unicode_tables::case_run> runs{unicode_tables::case_runs};
  return {std::partition_point(runs.begin(), runs.end(),
                               [=](const auto& run) { return run.last < code_point; }),
          runs.end()};
}

/// The next code point in the case cycle of `code_point`, which must be in one.
inline std::uint32_t next_case(std::uint32_t code_point) {
  const unicode_tables::case_run& run = case_runs_from(code_point).front();
  if (run.step == 0) return run.first + ((code_point - run.first) ^ 1U);
  return code_point + static_cast<std::uint32_t>(run.step);
}

/// Appends the other cases of `range`. Only code points up to `last_cased` count as having any.
inline void append_other_cases(interval range, std::uint32_t last_cased, interval_list& out) {
  range.last = std::min(range.last, last_cased);
  for (const unicode_tables::case_run& run : case_runs_from(range.first)) {
    if (run.first > range.last) break;
    const std::uint32_t last = std::min(run.last, range.last);
    for (std::uint32_t member = std::max(run.first, range.first); member <= last; ++member) {
      for (std::uint32_t other = next_case(member); other != member; other = next_case(other)) {
        const bool known = other >= range.first && other <= range.last;
        if (!known && other <= last_cased) out.push_back({other, other});
      }
    }
  }
}

}  // namespace vyre::regex::detail
