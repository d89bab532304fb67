// The text around one attempt, as characters. Offsets count from the attempt's start and fit 32
// bits, since the limit on steps ends an attempt before it has read a gibibyte.
#pragma once

#include <cstdint>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/tables/perl_tables.hpp>

namespace vyre::scan::detail::perl {

using offset = std::int32_t;
using vyre::detail::decoded;
using vyre::detail::not_utf8;

template <class Context>
class subject {
 public:
  static constexpr offset farthest = 1 << 30;

  offset begin;
  offset end;
  /// If `end` is not the text's own, the machine must not pass this.
  offset horizon;

  /// For an attempt at `start` in a text of `size` bytes, of which it may see `reach`.
  VYRE_HOST_DEVICE subject(const code_tables& tables, const std::uint8_t* text, std::uint64_t size,
                           std::uint64_t start, offset reach = farthest)
      : begin{-static_cast<offset>(min(start, std::uint64_t{farthest}))},
        end{static_cast<offset>(min(size - start, static_cast<std::uint64_t>(reach)))},
        horizon{end == reach ? reach - 16 : farthest},
        tables_{&tables},
        bytes_{text + start} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t byte(offset at) const {
    return Context::load_readonly(bytes_ + at);
  }

  /// It ascends with `at`, modulo 2^32, and is the same for a byte in every attempt.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t place(offset at) const {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(bytes_ + at));
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t ways_on(std::uint32_t guide_at, offset at) const {
    return Context::load_readonly(tables_->guides + guide_at +
                                  (at < end ? byte(at) : guide::at_end));
  }

  /// The length of the character at `at` if the class takes it, and otherwise 0.
  [[nodiscard]] VYRE_HOST_DEVICE offset read(const character_class& wanted, offset at) const {
    if (at >= end) return 0;
    const verdict first = verdict_at(wanted, at);
    return first == verdict::depends ? read_closely(wanted, at) : static_cast<offset>(first);
  }

  /// Moves `at` over up to `most` characters of the class, and returns their number.
  VYRE_HOST_DEVICE std::uint32_t read_run(const character_class& wanted, offset& at,
                                          std::uint32_t most) const {
    std::uint32_t count = 0;
    VYRE_ROLLED
    for (; count < most && at < end; ++count) {
      const verdict first = verdict_at(wanted, at);
      // A branch, so that the next byte's address does not wait for this one's verdict.
      if (first == verdict::taken) {
        ++at;
        continue;
      }
      const offset length = first == verdict::refused ? 0 : read_closely(wanted, at);
      if (length == 0) break;
      at += length;
    }
    return count;
  }

  /// Where the last character before `at` begins, if that is at `least` or later. A byte that is
  /// part of none counts as one.
  [[nodiscard]] VYRE_HOST_DEVICE offset character_before(offset at, offset least) const {
    const offset first = first_byte_of(at - 1, least);
    return first + static_cast<offset>(decode(first).bytes) == at ? first : at - 1;
  }

  [[nodiscard]] VYRE_HOST_DEVICE offset step_back(const character_class& taken, offset at,
                                                  offset least) const {
    return taken.has_wide_characters && byte(at - 1) >= 0x80 ? character_before(at, least) : at - 1;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool follows(const character_class& wanted, offset at) const {
    if (at <= begin) return false;
    if (byte(at - 1) < 0x80) return read(wanted, at - 1) != 0;
    const offset first = step_back(wanted, at, begin);
    return first + read(wanted, first) == at;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool meets(const rule_code& rule, std::uint32_t condition,
                                            offset at) const {
    const std::uint64_t wanted = Context::load_readonly(tables_->conditions + condition);
    return wanted == ~std::uint64_t{0} ||
           (wanted >> (8 * kind_at(rule, at - 1) + kind_at(rule, at)) & 1U) != 0;
  }

  /// For an `anchor` or a `context`.
  [[nodiscard]] VYRE_HOST_DEVICE bool passes(const rule_code& rule, const instruction& test,
                                             offset at) const {
    if (test.code == opcode::anchor) return meets(rule, test.operand, at);
    const character_class& wanted = tables_->classes[test.operand];
    return (test.mode & context_bit(follows(wanted, at), read(wanted, at) != 0)) != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool splits_character(offset at) const {
    return at < end && (byte(at) & 0xC0U) == 0x80 && is_in_character(at);
  }

  /// A number of 21 bits, which is the same wherever no class or byte could tell a difference.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t symbol_at(offset at) const {
    constexpr std::uint32_t past_unicode = 0x110000;
    if (at >= end) return past_unicode;
    const std::uint32_t first = byte(at);
    if (first < 0x80) return is_crlf(at) ? past_unicode + first : first;
    const std::uint32_t code_point = decode(at).code_point;
    return code_point != not_utf8 ? code_point
                                  : past_unicode + first + (is_in_character(at) ? 0x80 : 0);
  }

  /// Moves `at` over the text from `first` to `last` again. Returns whether that stands there.
  VYRE_HOST_DEVICE_RARE bool read_again(offset first, offset last, folding cases,
                                        offset& at) const {
    while (first < last && at < end) {
      const decoded earlier = folded_at(first, cases);
      const decoded here = folded_at(at, cases);
      if (earlier.code_point != here.code_point) return false;
      first += static_cast<offset>(earlier.bytes);
      at += static_cast<offset>(here.bytes);
    }
    return first >= last;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_crlf(offset at) const {
    return at + 1 < end && byte(at) == '\r' && byte(at + 1) == '\n';
  }

  [[nodiscard]] VYRE_HOST_DEVICE decoded decode(offset at) const {
    return vyre::detail::read_character(bytes_ + at, static_cast<std::uint64_t>(end - at));
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE verdict verdict_at(const character_class& wanted,
                                                    offset at) const {
    return static_cast<verdict>(
        Context::load_readonly(reinterpret_cast<const std::uint8_t*>(wanted.by_byte) + byte(at)));
  }

  [[nodiscard]] VYRE_HOST_DEVICE offset first_byte_of(offset at, offset least) const {
    for (least = max(least, at - 3); at > least && (byte(at) & 0xC0U) == 0x80;) --at;
    return at;
  }

  // Only a rule by lines has to look closely at an ASCII byte: the CR of a CRLF is not in its line.
  [[nodiscard]] VYRE_HOST_DEVICE_RARE offset read_closely(const character_class& wanted,
                                                          offset at) const {
    const std::uint32_t first = byte(at);
    if (first < 0x80) return is_crlf(at) ? 0 : 1;
    const decoded here = decode(at);
    if (here.code_point != not_utf8 && holds(wanted, here.code_point))
      return static_cast<offset>(here.bytes);
    if (!has_bit(wanted.high_bytes, first - 0x80)) return 0;
    return wanted.takes_only_lone_bytes && is_in_character(at) ? 0 : 1;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_in_character(offset at) const {
    const offset lead = first_byte_of(at, begin);
    const decoded around = decode(lead);
    return around.code_point != not_utf8 && lead + static_cast<offset>(around.bytes) > at;
  }

  [[nodiscard]] VYRE_HOST_DEVICE static bool has_bit(const std::uint32_t* words,
                                                     std::uint32_t bit) {
    return (Context::load_readonly(words + vyre::detail::word_of(bit)) &
            vyre::detail::bit_of(bit)) != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool holds(const character_class& wanted,
                                            std::uint32_t code_point) const {
    if (code_point < wanted.mapped_code_points) return has_bit(wanted.bitmap, code_point);
    const auto range = vyre::detail::partition_point<std::uint32_t>(
        wanted.first_range, wanted.end_range,
        [&](std::uint32_t index) { return tables_->ranges[index].second < code_point; });
    return range != wanted.end_range && tables_->ranges[range].first <= code_point;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t kind_at(const rule_code& rule, offset at) const {
    std::uint32_t symbol = at < begin ? text_begin : at >= end ? text_end : byte(at);
    if (symbol == '\n' && at + 1 == end) symbol = final_newline;
    if (symbol == '\r' && rule.ignores_lone_returns && !is_crlf(at)) symbol = ' ';
    return Context::load_readonly(tables_->kinds + symbol);
  }

  // A byte that is part of no character equals only itself.
  [[nodiscard]] VYRE_HOST_DEVICE decoded folded_at(offset at, folding cases) const {
    const std::uint32_t first = byte(at);
    if (cases != folding::none && first >= 'a' && first <= 'z') return {first - 'a' + 'A', 1};
    if (cases != folding::unicode || first < 0x80) return {first, 1};
    const decoded here = decode(at);
    if (here.code_point == not_utf8) return {~first, 1};
    const auto index = vyre::detail::partition_point<std::uint32_t>(
        0, tables_->folding_count,
        [&](std::uint32_t each) { return tables_->foldings[each].first < here.code_point; });
    const bool folds =
        index != tables_->folding_count && tables_->foldings[index].first == here.code_point;
    return {folds ? tables_->foldings[index].second : here.code_point, here.bytes};
  }

  const code_tables* tables_;
  const std::uint8_t* bytes_;
};

}  // namespace vyre::scan::detail::perl
