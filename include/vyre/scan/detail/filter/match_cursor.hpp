// Reads the symbols around a hit, forwards or backwards, up to 8 at a time.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>
#include <vyre/scan/detail/text/unaligned_bytes.hpp>

namespace vyre::scan::detail {

struct symbol_run {
  static constexpr std::uint32_t most = 8;

  std::uint64_t bytes;         ///< In the order of reading.
  std::uint32_t first_symbol;  ///< The others are their bytes.
  std::uint32_t count;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t byte(std::uint32_t index) const {
    return static_cast<std::uint8_t>(bytes >> (8 * index));
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t symbol(std::uint32_t index) const {
    return index == 0 ? first_symbol : byte(index);
  }
};

struct match_cursor {
  std::uint64_t place;  ///< Of the next symbol.
  std::uint64_t begin;  ///< Of the text or record that holds the hit.
  std::uint64_t end;

  VYRE_HOST_DEVICE static match_cursor at(const filter_job& job, std::uint64_t place) {
    const text_view around = job.text_around(place);
    return {place, around.begin, around.end};
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t symbols_left(const filter_job& job, bool keeps_state,
                                                            bool forwards) const {
    if (!forwards) return place + 1 - max(begin - 1, job.first_symbol_for(keeps_state));
    return max(min(end + 1, job.text.to), place) - place;
  }

  /// No more than `left` symbols. It does not move.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE symbol_run peek(const filter_job& job, bool forwards,
                                                 std::uint64_t left) const {
    const auto loaded = unaligned_bytes<1>::at<Context>(job.text, forwards ? place : place - 7);
    const auto swapped = [&](unsigned quad) {
      return Context::permute_bytes(loaded.quad(quad), 0, 0x0123);
    };
    const std::uint64_t bytes =
        forwards ? loaded.word[0] : std::uint64_t{swapped(0)} << 32U | swapped(1);
    const std::uint32_t byte = static_cast<std::uint8_t>(bytes);
    if (place >= begin && place + 1 < end) {
      const std::uint64_t plain = forwards ? end - 1 - place : place + 1 - begin;
      return {bytes, byte,
              static_cast<std::uint32_t>(min(min(left, plain), std::uint64_t{symbol_run::most}))};
    }
    const std::uint32_t symbol = place < begin  ? text_begin
                                 : place == end ? text_end
                                 : byte == '\n' ? final_newline
                                                : byte;
    return {bytes, symbol, left == 0 ? 0U : 1U};
  }

  VYRE_HOST_DEVICE void move(bool forwards, std::uint32_t symbols) {
    place = forwards ? place + symbols : place - symbols;
  }
};

}  // namespace vyre::scan::detail
