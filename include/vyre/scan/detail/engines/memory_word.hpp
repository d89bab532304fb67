// The multi-warp word with a run-time number of parts, kept in memory. It takes an automaton of any
// size on a backend of any width, so it is the planner's last resort.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/engines/word_step.hpp>

namespace vyre::scan::detail {

/// The parts are a multiple of the block size. For each block, the workspace holds its state and
/// then its inbox of jumps.
template <class Word, unsigned PartBits>
struct memory_word {
  using word = Word;
  using bits = lane_bits<Word, PartBits>;

  static constexpr team_kind team_width = team_kind::block;
  static constexpr unsigned max_block_threads = 512;
  static constexpr bool needs_cache = true;
  static constexpr unsigned unrolled_bytes = 0;

  static std::uint32_t shared_bytes(const engine_data<Word>& /*data*/, unsigned /*threads*/) {
    return vyre::detail::block_team_shared_bytes;
  }

  template <class Context>
  class machine {
   public:
    static constexpr team_kind team_width = memory_word::team_width;
    using team_type = vyre::detail::block_team<Context>;

    VYRE_HOST_DEVICE machine(Context& ctx, team_type& team, const engine_data<Word>& data)
        : ctx_{ctx},
          team_{team},
          tables_{data.words},
          state_{reinterpret_cast<bits*>(data.workspace) + 2 * ctx.block() * tables_.parts()},
          inbox_{state_ + tables_.parts()} {
      for_own_parts([&](std::uint32_t part) { inbox_[part] = {}; });
      team.sync();
    }

    VYRE_HOST_DEVICE void step(std::uint32_t symbol) {
      const bool jumped = team_.any(jumps_);
      if (jumped) {
        for_own_parts([&](std::uint32_t part) {
          tables_.send_jumps(ctx_, part, state_[part] & tables_.roles(part).jumps, inbox_);
        });
        team_.sync();
      }
      const bits* masks = tables_.masks() + std::uint64_t{symbol} * tables_.parts();
      bool carry = false;
      assign([&](std::uint32_t part) {
        const position_roles<bits>& roles = tables_.roles(part);
        // Most of a large automaton is idle most of the time.
        const bool idle = !team_.any(carry || state_[part].any());
        bits next = idle ? roles.starts : linked_successors(team_, state_[part], roles, carry);
        if (jumped) {
          next = next | inbox_[part];
          inbox_[part] = {};
        }
        return next & masks[part];
      });
    }

    [[nodiscard]] VYRE_HOST_DEVICE bool accepts() const { return accepts_; }

    template <class Visit>
    VYRE_HOST_DEVICE void for_each_report(Visit visit) {
      std::uint32_t highest = 0;
      for_own_parts([&](std::uint32_t part) {
        tables_.template visit_linked_reports<Context>(
            team_, part, state_[part] & tables_.roles(part).accepts, highest, visit);
      });
    }

    VYRE_HOST_DEVICE void clear() {
      assign([](std::uint32_t /*part*/) { return bits{}; });
    }
    VYRE_HOST_DEVICE_RARE void load(const Word* stored) {
      assign([&](std::uint32_t part) { return parts_of(stored)[part]; });
    }
    VYRE_HOST_DEVICE void add(const Word* stored) {
      assign([&](std::uint32_t part) { return state_[part] | parts_of(stored)[part]; });
    }
    VYRE_HOST_DEVICE_RARE void store(Word* stored) const {
      for_own_parts(
          [&](std::uint32_t part) { reinterpret_cast<bits*>(stored)[part] = state_[part]; });
    }
    VYRE_HOST_DEVICE_RARE bool equals(const Word* stored) {
      bits differences{};
      for_own_parts([&](std::uint32_t part) {
        differences = differences | (state_[part] ^ parts_of(stored)[part]);
      });
      return !team_.any(differences.any());
    }

   private:
    VYRE_HOST_DEVICE static const bits* parts_of(const Word* stored) {
      return reinterpret_cast<const bits*>(stored);
    }

    template <class Visit>
    VYRE_HOST_DEVICE void for_own_parts(Visit visit) const {
      const std::uint32_t parts = tables_.parts();
      VYRE_ROLLED
      for (std::uint32_t part = team_.rank(); part < parts; part += team_.size()) visit(part);
    }

    template <class Value>
    VYRE_HOST_DEVICE void assign(Value value_of) {
      bits jumping{};
      bits accepting{};
      for_own_parts([&](std::uint32_t part) {
        const bits value = value_of(part);
        state_[part] = value;
        if (!value.any()) return;
        jumping = jumping | (value & tables_.roles(part).jumps);
        accepting = accepting | (value & tables_.roles(part).accepts);
      });
      jumps_ = jumping.any();
      accepts_ = accepting.any();
    }

    Context& ctx_;
    team_type& team_;
    part_tables<Word, PartBits> tables_;
    bits* state_;
    bits* inbox_;
    bool jumps_ = false;  ///< Of this thread's parts, like `accepts_`.
    bool accepts_ = false;
  };
};

}  // namespace vyre::scan::detail
