// What one item of a pattern may read. In UTF-8 mode its members are code points. Otherwise they
// are bytes, beside which it may hold whole characters that the pattern had in UTF-8.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "regex/syntax_modes.hpp"
#include "regex/unicode.hpp"
#include "regex/utf8.hpp"

namespace vyre::regex {

/// Added to a code point beyond ASCII, it makes a whole character of what would be a byte.
inline constexpr std::uint32_t whole_character = 1U << 21;

constexpr std::uint32_t code_point_of(std::uint32_t character) {
  return character % whole_character;
}

/// Widens `set` by case, if the modes ask for that.
inline void add_other_cases(interval_list& set, const syntax_modes& modes) {
  for (std::size_t index = modes.caseless ? set.size() : 0; index-- > 0;) {
    case_closure{set[index], modes.utf8 ? last_code_point : last_ascii}.append_to(set);
  }
}

class character_set {
 public:
  character_set() = default;
  explicit character_set(interval_list members) : members_{std::move(members)} {}

  /// Coalesced, as are the `whole_characters`.
  [[nodiscard]] std::span<const interval> members() { return coalesced(members_); }
  [[nodiscard]] std::span<const interval> whole_characters() { return coalesced(whole_); }

  /// Whether its bytes beyond ASCII count only where they are part of no character, since the
  /// character might be one that the set leaves out.
  [[nodiscard]] bool takes_lone_bytes() const { return lone_bytes_; }

  /// Either end may have `whole_character`, and the range is then one of characters.
  void add_range(std::uint32_t first, std::uint32_t last, syntax_modes modes) {
    const bool is_whole = (first | last) >= whole_character;
    modes.utf8 = modes.utf8 || is_whole;
    interval_list ranges{{code_point_of(first), code_point_of(last)}};
    add_other_cases(ranges, modes);
    for (const interval range : ranges) {
      if (!is_whole) {
        members_.push_back(range);
        continue;
      }
      if (range.first <= last_ascii)
        members_.push_back({range.first, std::min(range.last, last_ascii)});
      if (range.last > last_ascii)
        whole_.push_back({std::max(range.first, last_ascii + 1), range.last});
    }
  }

  void add(character_set more) {
    if (members_.empty()) members_.swap(more.members_);
    append(members_, more.members_);
    append(whole_, more.whole_);
    lone_bytes_ = lone_bytes_ || more.lone_bytes_;
    // A class that lists large sets many times must not pile them all up.
    if (members_.size() + whole_.size() > (2 * coalesced_size_) + 64) {
      coalesced_size_ = members().size() + whole_characters().size();
    }
  }

  void negate() {
    if (!whole_.empty() || lone_bytes_) {
      spell_out_characters();
      whole_ = complement(whole_characters(), last_ascii + 1);
    }
    members_ = complement(members(), 0);
  }

  /// `operation` is `&` for what both have, `-` for what `other` lacks, or `~` for what one has.
  void combine(char operation, character_set other) {
    if (!whole_.empty() || !other.whole_.empty()) {
      spell_out_characters();
      other.spell_out_characters();
    }
    members_ = combined(operation, members(), other.members());
    whole_ = combined(operation, whole_characters(), other.whole_characters());
  }

 private:
  static std::span<const interval> coalesced(interval_list& list) {
    coalesce(list);
    return list;
  }

  static interval_list complement(std::span<const interval> set, std::uint32_t first) {
    interval_list rest;
    append_difference({first, last_code_point}, set, rest);
    return rest;
  }

  static interval_list combined(char operation, std::span<const interval> left,
                                std::span<const interval> right) {
    if (operation == '&') return combined('-', left, complement(right, 0));
    interval_list result;
    for (const interval range : left) append_difference(range, right, result);
    if (operation == '~') append(result, combined('-', right, left));
    return result;
  }

  /// Adds the characters whose first byte is a member, so that the two lists are independent.
  void spell_out_characters() {
    if (std::exchange(lone_bytes_, true)) return;
    for (std::uint32_t byte = 0xC2; byte <= 0xF4; ++byte) {
      if (overlaps({byte, byte}, members())) whole_.push_back(code_points_led_by(byte));
    }
  }

  interval_list members_;
  interval_list whole_;
  std::size_t coalesced_size_ = 0;
  bool lone_bytes_ = false;
};

}  // namespace vyre::regex
