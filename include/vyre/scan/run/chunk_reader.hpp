// The inner loops of every engine: one team runs its machine over one chunk and records the
// matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/run/ledger.hpp>
#include <vyre/scan/run/text.hpp>

namespace vyre::scan::detail {

// An engine is a trivially copyable view of its tables, with
//   team_width          who shares a state
//   section_words       the 4-byte words read between two looks for a match: 1 or 4; or 0 to look
//                       after every byte, when a step costs far more than the look
//   unrolls_sections    whether a step is short enough to repeat 16 times in the code
//   machine<Context>    a team's running automaton:
//     step(symbol), step_byte(byte), accepts(), for_each_report(f)
//     clear(), load(p), store(p), equals(p), add(p)   on a stored state
//     state, alarm, note(alarm), raised(alarm)        if `section_words` is not 0

template <class Engine>
constexpr bool stages_text(unsigned lanes) {
  return Engine::prefers_staged_text && lanes > 1;
}

template <class Engine, unsigned RowBytes, class Context>
class chunk_reader {
 public:
  using team_type = vyre::detail::team<Engine::team_width, Context>;
  using machine_type = typename Engine::template machine<Context>;

  VYRE_HOST_DEVICE chunk_reader(Context& ctx, team_type& team, machine_type& machine,
                                std::byte* staging, const text_view& text,
                                const tile_recorder& recorder)
      : ctx_{ctx},
        team_{team},
        machine_{machine},
        rows_{ctx, staging},
        text_{text},
        recorder_{recorder} {}

  /// A cohort collective: reads `bytes`, a whole number of rows, from `request.offset` on. They are
  /// exactly `tile` unless recording is off.
  VYRE_HOST_DEVICE void read(row_request request, std::uint32_t bytes, std::uint64_t tile,
                             recording mode) {
    const bool active = request.wanted;
    if (active) recorder_.open(tile, mode);
    record(0);
    VYRE_ROLLED
    for (std::uint32_t offset = 0; offset < bytes; offset += RowBytes, request.offset += RowBytes) {
      const std::uint64_t place = request.place_in(request.chunk);
      // A place before the first has wrapped around, and is past the end like any other.
      const bool inside = active && place <= text_.end;
      request.wanted = inside && text_.is_plain(place, RowBytes);
      rows_.fetch(text_, request);
      if (request.wanted) {
        read_plain_row(offset);
      } else if (inside) {
        read_edge_row(place, offset);
      }
    }
    recorder_.close(team_);
  }

 private:
  using rows_type =
      std::conditional_t<stages_text<Engine>(Context::lanes), staged_rows<Context, RowBytes>,
                         direct_rows<Context, RowBytes>>;

  VYRE_HOST_DEVICE void record(std::uint32_t offset) {
    if (recorder_.is_open()) recorder_.take(ctx_, team_, machine_, offset);
  }

  VYRE_HOST_DEVICE void read_edge_row(std::uint64_t row, std::uint32_t offset) {
    const std::uint64_t last = min(row + RowBytes - 1, text_.end);
    VYRE_ROLLED
    for (std::uint64_t place = max(row, text_.begin - 1); place <= last; ++place) {
      machine_.step(text_.symbol_at(place));
      record(offset + static_cast<std::uint32_t>(place - row) + 1);
    }
  }

  VYRE_HOST_DEVICE void read_plain_row(std::uint32_t offset) {
    VYRE_ROLLED
    for (unsigned index = 0; index < RowBytes / vector_bytes; ++index, offset += vector_bytes) {
      vector16 bytes = rows_.vector(index);
      if constexpr (Engine::section_words == 0) {
        read_carefully<4>(bytes, offset);
      } else if constexpr (Engine::section_words == 4) {
        read_section<4>(bytes, offset);
      } else if constexpr (Engine::unrolls_sections) {
        VYRE_UNROLL
        for (std::uint32_t at = 0; at < vector_bytes; at += 4, drop_word(bytes)) {
          read_section<1>(bytes, offset + at);
        }
      } else {
        VYRE_ROLLED
        for (std::uint32_t at = 0; at < vector_bytes; at += 4, drop_word(bytes)) {
          read_section<1>(bytes, offset + at);
        }
      }
    }
  }

  // Only notes that something accepted, and reads the section again if so.
  template <unsigned Words>
  VYRE_HOST_DEVICE void read_section(const vector16& bytes, std::uint32_t offset) {
    const auto before = machine_.state;
    typename machine_type::alarm alarm{};
    VYRE_UNROLL
    for (unsigned index = 0; index < 4 * Words; ++index) {
      machine_.step_byte(Context::permute_bytes(bytes.word[index / 4], 0U, 0x4440U + index % 4));
      machine_.note(alarm);
    }
    if (team_.any(machine_.raised(alarm)) && recorder_.is_open()) {
      machine_.state = before;
      read_carefully<Words>(bytes, offset);
    }
  }

  // Rolled: unrolled, the compiler keeps every lookup of the first reading alive for it and spills.
  template <unsigned Words>
  VYRE_HOST_DEVICE void read_carefully(vector16 bytes, std::uint32_t offset) {
    VYRE_ROLLED
    for (unsigned index = 1; index <= 4 * Words; ++index) {
      machine_.step_byte(bytes.word[0] & 0xFFU);
      record(offset + index);
      bytes.word[0] >>= 8U;
      if (Words > 1 && index % 4 == 0) drop_word(bytes);
    }
  }

  // A run-time index would move the vector out of the registers.
  VYRE_HOST_DEVICE static void drop_word(vector16& bytes) {
    bytes = {{bytes.word[1], bytes.word[2], bytes.word[3], 0}};
  }

  Context& ctx_;
  team_type& team_;
  machine_type& machine_;
  rows_type rows_;
  const text_view& text_;
  tile_recorder recorder_;
};

}  // namespace vyre::scan::detail
