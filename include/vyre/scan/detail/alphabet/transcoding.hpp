// The kernels that rewrite a text as the codes of an alphabet. A *unit* has one code: a well-formed
// character, a stray byte, or perhaps a CRLF. A bit for each byte says whether a unit starts there,
// so a prefix sum gives each its place.
#pragma once

#include <cstdint>
#include <cstring>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/tables/alphabet.hpp>

namespace vyre::scan::detail {

using vyre::detail::decoded;

/// The bytes that one thread takes, and one word of bits describes.
inline constexpr unsigned unit_word_bytes = 64;

/// Which units have several bytes.
struct unit_syntax {
  bool utf8 = false;
  bool crlf = false;

  /// The unit at the start of `room` bytes. A CRLF is read as its LF.
  [[nodiscard]] VYRE_HOST_DEVICE decoded read(const std::uint8_t* bytes, std::uint64_t room) const {
    if (crlf && bytes[0] == '\r' && room > 1 && bytes[1] == '\n') return {'\n', 2};
    return utf8 ? vyre::detail::read_character(bytes, room) : decoded{bytes[0], 1};
  }

  /// Whether it is in the alphabet's table.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_coded(decoded unit) const {
    return utf8 && unit.code_point >= 0x80;
  }
};

/// Text, or records that lie end to end. No unit runs from one record into the next.
struct unit_text {
  span<const std::uint8_t> bytes;
  span<const std::uint64_t> record_offsets;  ///< From 0 to the size, or empty.
  unit_syntax syntax;

  /// Whether the word at `first` is whole, and each of its bytes is a unit and its own code.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_plain_word(std::uint64_t first) const {
    if (first + unit_word_bytes > bytes.size()) return false;
    const std::uint8_t* word = bytes.data() + first;
    std::uint8_t any = 0;
    std::uint8_t returns = syntax.crlf && first != 0 && word[-1] == '\r' ? 1 : 0;
    for (unsigned index = 0; index < unit_word_bytes; ++index) {
      any |= word[index];
      returns |= word[index] == '\r' ? 1U : 0U;
    }
    return !(syntax.utf8 && any >= 0x80) && !(syntax.crlf && returns != 0);
  }

  /// Calls `visit(offset, unit)` for the units that start in the word at `first`.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_unit(std::uint64_t first, Visit visit) const {
    const std::uint64_t end =
        vyre::detail::min<std::uint64_t>(first + unit_word_bytes, bytes.size());
    // A unit that covers `first` starts in the three bytes before it, and no other starts inside
    // it.
    std::uint64_t offset = first < 3 ? 0 : first - 3;
    for (std::uint64_t limit = 0; offset < end;) {
      if (offset >= limit) limit = record_end(offset);
      const decoded unit = syntax.read(bytes.data() + offset, limit - offset);
      if (offset >= first) visit(offset, unit);
      offset += unit.bytes;
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t record_end(std::uint64_t offset) const {
    if (record_offsets.empty()) return bytes.size();
    return record_offsets[vyre::detail::partition_point(
        std::uint64_t{0}, std::uint64_t{record_offsets.size()},
        [&](std::uint64_t index) { return record_offsets[index] <= offset; })];
  }
};

/// For each word of a text.
struct mark_units {
  unit_text text;
  std::uint64_t* starts;
  std::uint8_t* counts;
  std::uint64_t* differs;  ///< Becomes 1 if the codes are not the bytes.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t word) const {
    const std::uint64_t first = word * unit_word_bytes;
    std::uint64_t bits = ~std::uint64_t{0};
    if (!text.is_plain_word(first)) {
      bits = 0;
      bool is_plain = true;
      text.for_each_unit(first, [&](std::uint64_t offset, decoded unit) {
        bits |= std::uint64_t{1} << (offset - first);
        is_plain = is_plain && unit.bytes == 1 && !text.syntax.is_coded(unit);
      });
      if (!is_plain && vyre::detail::relaxed::load(ctx, differs) == 0) {
        vyre::detail::relaxed::store(ctx, differs, std::uint64_t{1});
      }
    }
    starts[word] = bits;
    counts[word] = static_cast<std::uint8_t>(Context::popcount(bits));
  }
};

struct units_in_word {
  const std::uint8_t* counts;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t word) const { return counts[word]; }
};

/// For each word of a text.
struct write_codes {
  unit_text text;
  const std::uint64_t* before;
  const std::uint16_t* block_of;
  const std::uint8_t* table;
  std::uint8_t* codes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t word) const {
    const std::uint64_t first = word * unit_word_bytes;
    std::uint8_t* out = codes + before[word];
    if (text.is_plain_word(first)) {
      memcpy(out, text.bytes.data() + first, unit_word_bytes);
      return;
    }
    text.for_each_unit(first,
                       [&](std::uint64_t /*offset*/, decoded unit) { *out++ = code_of(unit); });
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint8_t code_of(decoded unit) const {
    const std::uint32_t code_point = unit.code_point;
    constexpr std::uint32_t size = alphabet::block_size;
    if (!text.syntax.is_coded(unit)) return static_cast<std::uint8_t>(code_point);
    if (code_point == vyre::detail::not_utf8) return alphabet::stray_byte;
    return table[(block_of[code_point / size] * size) + (code_point % size)];
  }
};

}  // namespace vyre::scan::detail
