// The bit-parallel engines whose state lives in registers: the thread word, and the warp word in
// its single-warp and multi-warp forms.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/engines/word_step.hpp>

namespace vyre::scan::detail {

/// The width of the shared-memory banks. A thread word's mask is repeated across it, so that lanes
/// that read different symbols never collide.
inline constexpr std::uint32_t bank_row_bytes = 128;

template <class Word, team_kind Width, unsigned PartBits, step_kind Step, bool Linked>
struct register_word {
  using word = Word;
  using bits = lane_bits<Word, PartBits>;
  static constexpr bool alone = Width == team_kind::thread;

  static constexpr team_kind team_width = Width;
  /// It also caps the registers, and with them how far ahead the compiler loads masks.
  static constexpr unsigned max_block_threads = !alone ? 640 : PartBits > 128 ? 768 : 1024;
  static constexpr bool needs_cache = !alone;
  static constexpr unsigned unrolled_bytes = Linked ? 0 : Step == step_kind::general ? 4 : 16;

  static std::uint32_t shared_bytes(const engine_data<Word>& /*data*/, unsigned threads) {
    if (alone) return symbol_count * bank_row_bytes;
    return Linked ? inbox_at + threads * std::uint32_t{sizeof(bits)} : 0;
  }

  template <class Context>
  class machine {
   public:
    static constexpr team_kind team_width = Width;
    using team_type = vyre::detail::team<Width, Context>;
    using alarm = bits;

    bits state{};

    VYRE_HOST_DEVICE machine(Context& ctx, team_type& team, const engine_data<Word>& data)
        : ctx_{ctx},
          team_{team},
          tables_{data.words},
          roles_{alone ? vyre::detail::copy_bits<position_roles<bits>>(data.first_roles)
                       : tables_.roles(team.rank())},
          masks_{tables_.masks() + team.rank()} {
      if constexpr (copies_masks) {
        auto* copy = reinterpret_cast<bits*>(ctx.shared());
        for (std::uint32_t index = ctx.thread(); index < symbol_count * mask_copies;
             index += ctx.block_threads()) {
          copy[index] = tables_.masks()[index / mask_copies];
        }
        ctx.sync_block();
        masks_ = copy + ctx.lane() % mask_copies;
      } else if constexpr (Linked) {
        inbox()[team.rank()] = {};
        team.sync();
      }
    }

    VYRE_HOST_DEVICE void step_byte(std::uint32_t byte) { step(byte); }
    VYRE_HOST_DEVICE void step(std::uint32_t symbol) {
      const bits mask = mask_of(symbol);
      state = successors() & mask;
    }

    VYRE_HOST_DEVICE void note(alarm& seen) const { seen = seen | state; }
    [[nodiscard]] VYRE_HOST_DEVICE bool raised(const alarm& seen) const {
      return (seen & roles_.accepts).any();
    }
    [[nodiscard]] VYRE_HOST_DEVICE bool accepts() const { return raised(state); }

    template <class Visit>
    VYRE_HOST_DEVICE void for_each_report(Visit visit) {
      const bits accepted = state & roles_.accepts;
      if constexpr (Linked) {
        std::uint32_t highest = 0;
        tables_.template visit_linked_reports<Context>(team_, part(), accepted, highest, visit);
      } else {
        tables_.template visit_reports<Context>(part(), accepted, tables_type::no_report, visit);
      }
    }

    VYRE_HOST_DEVICE void clear() { state = {}; }
    VYRE_HOST_DEVICE void load(const Word* stored) { state = own(stored); }
    VYRE_HOST_DEVICE void add(const Word* stored) { state = state | own(stored); }
    VYRE_HOST_DEVICE void store(Word* stored) const {
      reinterpret_cast<bits*>(stored)[part()] = state;
    }
    VYRE_HOST_DEVICE bool equals(const Word* stored) {
      return !team_.any((state ^ own(stored)).any());
    }

   private:
    using tables_type = part_tables<Word, PartBits>;
    static constexpr bool copies_masks = alone && Context::lanes > 1;
    static constexpr std::uint32_t mask_copies = bank_row_bytes / sizeof(bits);

    [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t part() const { return team_.rank(); }
    VYRE_HOST_DEVICE bits own(const Word* stored) const {
      return reinterpret_cast<const bits*>(stored)[part()];
    }
    [[nodiscard]] VYRE_HOST_DEVICE bits* inbox() const {
      return reinterpret_cast<bits*>(ctx_.shared() + inbox_at) + (ctx_.thread() - team_.rank());
    }

    [[nodiscard]] VYRE_HOST_DEVICE bits mask_of(std::uint32_t symbol) const {
      if constexpr (copies_masks) return masks_[symbol * mask_copies];
      // With a run-time stride the address is one multiply-add, off the pipe that does the step.
      const std::uint64_t offset =
          std::uint64_t{symbol} * (alone ? std::uint32_t{sizeof(bits)} : tables_.row_bytes());
      return Context::load_readonly(
          reinterpret_cast<const bits*>(reinterpret_cast<const std::byte*>(masks_) + offset));
    }

    // Below `general`, a position with no edge to the next one is followed by a start.
    VYRE_HOST_DEVICE bits successors() {
      if constexpr (Linked) {
        bool carry = false;
        return linked_successors(team_, state, roles_, carry) | far_jumps();
      } else if constexpr (Step == step_kind::shift) {
        return state.template shifted<Context>() | roles_.starts;
      } else {
        const bits sources = Step == step_kind::general ? state & roles_.advances : state;
        bits next = advance(sources, roles_.optional) | (state & roles_.loops) | roles_.starts;
        if constexpr (Step == step_kind::general) {
          tables_.template add_near_jumps<Context>(part(), state & roles_.jumps, next);
        }
        return next;
      }
    }

    VYRE_HOST_DEVICE bits far_jumps() {
      const bits sources = state & roles_.jumps;
      if (!team_.any(sources.any())) return {};
      tables_.send_jumps(ctx_, part(), sources, inbox());
      team_.sync();
      const bits targets = inbox()[part()];
      inbox()[part()] = {};
      team_.sync();
      return targets;
    }

    Context& ctx_;
    team_type& team_;
    tables_type tables_;
    position_roles<bits> roles_;
    const bits* masks_;
  };

 private:
  static constexpr std::uint32_t inbox_at = vyre::detail::block_team_shared_bytes;
};

}  // namespace vyre::scan::detail
