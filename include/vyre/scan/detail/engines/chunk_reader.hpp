// The inner loops of every engine: one team runs its machine over one chunk and records the
// matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/text/record_boundaries.hpp>
#include <vyre/scan/detail/text/rows.hpp>

namespace vyre::scan::detail {

// An engine is a type with
//   team_width        who shares a state
//   needs_cache       whether shared memory is better left to cache its tables than to hold text
//   unrolled_bytes    the steps in one turn of the fast loop: 16 or 4; or 0 for no fast loop, when
//                     a step costs far more than a look for matches
//   machine<Context>  a team's running automaton:
//     step(symbol), accepts(), for_each_report(f)
//     clear(), load(p), store(p), equals(p), add(p)              on a stored state
//     state, step_byte(byte), alarm, note(alarm), raised(alarm)  for the fast loop

template <class Engine, unsigned Lanes>
inline constexpr bool stages_text = Lanes > 1 && !Engine::needs_cache;

/// In a column, a boundary before a byte is part of that byte's step: the end mark, and then a new
/// start from the begin mark.
template <class Engine, unsigned RowBytes, bool InColumn, class Context>
class chunk_reader {
 public:
  using team_type = vyre::detail::team<Engine::team_width, Context>;
  using machine_type = typename Engine::template machine<Context>;

  /// A stored state `entry`, if there is one, takes the place of the begin mark.
  VYRE_HOST_DEVICE chunk_reader(Context& ctx, team_type& team, machine_type& machine,
                                std::byte* staging, const text_view& text,
                                const typename Engine::word* entry, const boundary_map& boundaries,
                                const tile_recorder& recorder)
      : ctx_{ctx},
        team_{team},
        machine_{machine},
        rows_{ctx, staging},
        text_{text},
        entry_{entry},
        boundaries_{boundaries},
        recorder_{recorder} {}

  /// A cohort collective: reads `bytes`, a whole number of rows, from `request.offset` on. They are
  /// exactly `tile` unless recording is off.
  VYRE_HOST_DEVICE void read(row_request request, std::uint32_t bytes, std::uint64_t tile,
                             recording mode) {
    const bool active = request.wanted;
    if (active) recorder_.open(tile, mode);
    record(0, ends_before(request.place()));
    VYRE_ROLLED
    for (std::uint32_t offset = 0; offset < bytes; offset += RowBytes, request.offset += RowBytes) {
      const std::uint64_t place = request.place();
      // A place before the first has wrapped around, and is past the end like any other.
      const bool inside = active && place < text_.to;
      if constexpr (Engine::unrolled_bytes > 0) {
        request.wanted = inside && text_.is_plain(place, RowBytes);
        // Asked for first, so that the two loads overlap.
        row_boundaries<RowBytes> in_row{};
        if (InColumn && request.wanted) in_row.load(ctx_, boundaries_, place);
        rows_.fetch(text_, request);
        if (request.wanted) {
          read_plain_row(offset, in_row);
          continue;
        }
      }
      if (inside) read_symbols(place, offset);
    }
    recorder_.close(team_);
  }

 private:
  using rows_type = std::conditional_t<stages_text<Engine, Context::lanes>,
                                       staged_rows<Context, RowBytes>, direct_rows<Context>>;

  /// The bytes between two looks for a match. Lanes with a chunk each find matches 32 times as
  /// often as a warp with one, so they look sooner.
  static constexpr unsigned section_bytes =
      Engine::team_width == team_kind::thread ? 4 : max(Engine::unrolled_bytes, 4U);
  static_assert(RowBytes / section_bytes <= 32, "a bit for each section");

  // For a machine that has read the symbols before `place`.
  [[nodiscard]] VYRE_HOST_DEVICE wanted_ends ends_before(std::uint64_t place) const {
    return {text_.reports(place), text_.reports(place - 1)};
  }

  VYRE_HOST_DEVICE void record(std::uint32_t offset, wanted_ends wanted) {
    if (recorder_.is_open()) recorder_.take<InColumn>(ctx_, team_, machine_, offset, wanted);
  }

  VYRE_HOST_DEVICE void begin_record() {
    machine_.clear();
    machine_.step(text_begin);
  }

  // Bit 0 of `around` is a boundary before the symbol, and bit 1 one after it.
  VYRE_HOST_DEVICE void read_in_column(unsigned symbol, std::uint32_t around, std::uint32_t offset,
                                       wanted_ends wanted) {
    const bool first = (around & 1U) != 0;
    if (symbol == '\n' && (around & 2U) != 0) symbol = final_newline;
    // One loop serves the end mark and the symbol, so that the recorder is inlined once.
    VYRE_ROLLED
    for (bool closing = first && boundaries_.watched;; closing = false) {
      if (first && !closing) begin_record();
      machine_.step(closing ? text_end : symbol);
      // An end at a record's offset 0 has no place of its own, and is left to `empty_matches`.
      record(offset,
             {wanted.after_symbol && !closing, wanted.before_symbol && (closing || !first)});
      if (!closing) return;
    }
  }

  VYRE_HOST_DEVICE void read_symbols(std::uint64_t row, std::uint32_t offset) {
    const std::uint64_t stop = min(row + RowBytes, text_.to);
    VYRE_ROLLED
    for (std::uint64_t place = max(row, text_.begin - 1); place < stop; ++place) {
      const std::uint32_t after = offset + static_cast<std::uint32_t>(place - row) + 1;
      if constexpr (InColumn) {
        read_in_column(text_.symbol_at(place), boundaries_.from(place), after,
                       ends_before(place + 1));
      } else {
        if (place < text_.begin && entry_ != nullptr) {
          machine_.load(entry_);
        } else {
          machine_.step(text_.symbol_at(place));
        }
        record(after, ends_before(place + 1));
      }
    }
  }

  // The fast loop only notes the sections in which something accepted. They are read again after
  // the row, when all the lanes that have one can do so side by side.
  VYRE_HOST_DEVICE void read_plain_row(std::uint32_t offset,
                                       const row_boundaries<RowBytes>& in_row) {
    decltype(machine_.state) entries[RowBytes / section_bytes];
    std::uint32_t sections = read_quickly(entries, in_row);
    // The fast loop knows no final newline, so the state after one comes from reading it again.
    if (!recorder_.is_open() && !(InColumn && in_row.ends_a_record())) return;
    const auto exit = machine_.state;
    unsigned reached = ~0U;
    VYRE_ROLLED
    for (const auto* entry = entries; sections != 0; sections &= sections - 1, ++entry) {
      const unsigned first = Context::countr_zero(sections) * section_bytes;
      if (!InColumn || first != reached) machine_.state = *entry;
      reached = first + section_bytes;
      std::uint32_t around = in_row.from(first);
      VYRE_ROLLED
      for (unsigned index = first; index < reached; ++index, around >>= 1U) {
        const std::uint8_t byte = rows_.template read<std::uint8_t>(index);
        if constexpr (InColumn) {
          read_in_column(byte, around, offset + index + 1, {});
        } else {
          machine_.step_byte(byte);
          recorder_.take<InColumn>(ctx_, team_, machine_, offset + index + 1);
        }
      }
    }
    if (!InColumn || reached != RowBytes) machine_.state = exit;
  }

  // Returns a bit for each noted section, and leaves their entry states in `entries`. Where
  // boundaries are watched, it also notes each section that holds one, or may end in a final
  // newline.
  template <class State>
  VYRE_HOST_DEVICE std::uint32_t read_quickly(State* entries, row_boundaries<RowBytes> ahead) {
    constexpr unsigned turn_bytes = Engine::unrolled_bytes;
    struct alignas(turn_bytes) turn {
      std::uint32_t word[turn_bytes / 4];
    };
    State restart = machine_.state;
    if constexpr (InColumn) {
      const State entry = machine_.state;
      begin_record();
      restart = machine_.state;
      machine_.state = entry;
    }
    const std::uint32_t touching =
        InColumn && boundaries_.watched
            ? ((boundaries_.watches_newline ? 2U : 1U) << section_bytes) - 1
            : 0;
    std::uint32_t sections = 0;
    std::uint32_t section_bit = 1;
    VYRE_ROLLED
    for (unsigned offset = 0; offset < RowBytes; offset += turn_bytes) {
      const auto bytes = rows_.template read<turn>(offset);
      const std::uint32_t boundaries = InColumn ? ahead.template take<turn_bytes>() : 0;
      VYRE_UNROLL
      for (unsigned first = 0; first < turn_bytes; first += section_bytes, section_bit *= 2) {
        const State entry = machine_.state;
        typename machine_type::alarm alarm{};
        VYRE_UNROLL
        for (unsigned index = first; index < first + section_bytes; ++index) {
          if ((boundaries & 1U << index) != 0) machine_.state = restart;
          machine_.step_byte(Context::permute_bytes(bytes.word[index / 4], 0, 0x4440 + index % 4));
          machine_.note(alarm);
        }
        if (team_.any(machine_.raised(alarm)) || (boundaries & touching << first) != 0) {
          *entries++ = entry;
          sections += section_bit;
        }
      }
    }
    return sections;
  }

  Context& ctx_;
  team_type& team_;
  machine_type& machine_;
  rows_type rows_;
  const text_view& text_;
  const typename Engine::word* entry_;
  const boundary_map& boundaries_;
  tile_recorder recorder_;
};

}  // namespace vyre::scan::detail
