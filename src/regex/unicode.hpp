// Unicode properties and simple case folding, as operations on sets of code points.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <vyre/core/detail/characters.hpp>

#include "automata/intervals.hpp"
#include "regex/unicode_tables.hpp"

namespace vyre::regex {

using namespace automata;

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

/// Appends the values for which `is_wanted(index)` holds, and returns false if there are none.
template <class IsWanted>
bool append_values(std::span<const std::uint32_t> runs, std::size_t count, interval_list& out,
                   IsWanted is_wanted) {
  property_values wanted;
  for (std::size_t value = 0; value < count; ++value) wanted[value] = is_wanted(value);
  if (wanted.any()) append_runs(runs, wanted, out);
  return wanted.any();
}

/// For a general category (`Lu`) or a group of them (`L`, and `L&` or `LC`).
inline bool append_category(std::string_view name, interval_list& out) {
  const auto& names = unicode_tables::category_names;
  return append_values(unicode_tables::category_runs, names.size(), out, [&](std::size_t value) {
    const std::string_view category = names[value];
    const bool cased = category == "Ll" || category == "Lt" || category == "Lu";
    return name == category || name == category.substr(0, 1) ||
           (cased && (name == "L&" || name == "LC"));
  });
}

inline bool append_script(std::string_view name, interval_list& out) {
  const auto& names = unicode_tables::script_names;
  return append_values(unicode_tables::script_runs, names.size(), out,
                       [&](std::size_t value) { return name == names[value]; });
}

/// For one such as `Alphabetic`.
inline bool append_binary_property(std::string_view name, interval_list& out) {
  const auto& masks = unicode_tables::binary_masks;
  std::uint64_t bit = 0;
  for (std::size_t index = 0; index < unicode_tables::binary_names.size(); ++index) {
    if (name == unicode_tables::binary_names[index]) bit = std::uint64_t{1} << index;
  }
  return append_values(unicode_tables::binary_runs, masks.size(), out,
                       [&](std::size_t value) { return (masks[value] & bit) != 0; });
}

/// Unicode's loose matching of names: case, blanks, `_`, `-` and a first `Is` make no difference.
inline bool same_loosely(std::string_view typed, std::string_view name) {
  const auto next = [](std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" _-"), text.size()));
    const char letter = text.empty() ? '\0' : vyre::detail::ascii_lower(text[0]);
    text.remove_prefix(text.empty() ? 0 : 1);
    return letter;
  };
  std::string_view rest = typed;
  if (std::string{next(rest), next(rest)} == "is") typed = rest;
  while (!typed.empty() || !name.empty()) {
    if (next(typed) != next(name)) return false;
  }
  return true;
}

/// The name in the tables for what was typed, or an empty one.
inline std::string_view official_name(std::string_view typed,
                                      std::span<const std::string_view> names,
                                      std::span<const unicode_tables::alias> aliases) {
  for (const std::string_view name : names) {
    if (same_loosely(typed, name)) return name;
  }
  for (const auto& [other, name] : aliases) {
    if (same_loosely(typed, other) || same_loosely(typed, name)) return name;
  }
  return {};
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

}  // namespace vyre::regex
