// The multi-warp word with a run-time number of parts, kept in memory. It takes an automaton of any
// size on a backend of any width, so it is the planner's last resort.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/engines/word_step.hpp>

namespace vyre::scan::detail {

template <class Word, unsigned PartBits>
struct memory_word {
  using word = Word;
  using bits = lane_bits<Word, PartBits>;

  static constexpr team_kind team_width = team_kind::block;
  static constexpr unsigned max_block_threads = 512;
  static constexpr unsigned unrolled_bytes = 0;

  part_tables<Word, PartBits> tables;  ///< Its parts are a multiple of the block size.
  bits* workspace;                     ///< For each block: its state, then its inbox of jumps.

  [[nodiscard]] std::uint32_t shared_bytes(unsigned /*threads*/) const {
    return vyre::detail::block_team_shared_bytes;
  }

  template <class Context>
  class machine {
   public:
    static constexpr team_kind team_width = memory_word::team_width;
    using team_type = vyre::detail::block_team<Context>;

    VYRE_HOST_DEVICE machine(Context& ctx, team_type& team, const memory_word& engine)
        : ctx_{ctx},
          team_{team},
          tables_{engine.tables},
          state_{engine.workspace + 2 * ctx.block() * engine.tables.parts()},
          inbox_{state_ + engine.tables.parts()} {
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
        bits next = linked_successors(team_, state_[part], tables_.roles(part), carry);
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
    VYRE_HOST_DEVICE void load(const Word* stored) {
      assign([&](std::uint32_t part) { return parts_of(stored)[part]; });
    }
    VYRE_HOST_DEVICE void add(const Word* stored) {
      assign([&](std::uint32_t part) { return state_[part] | parts_of(stored)[part]; });
    }
    VYRE_HOST_DEVICE void store(Word* stored) const {
      for_own_parts(
          [&](std::uint32_t part) { reinterpret_cast<bits*>(stored)[part] = state_[part]; });
    }
    VYRE_HOST_DEVICE bool equals(const Word* stored) {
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
        jumping = jumping | (value & tables_.roles(part).jumps);
        accepting = accepting | (value & tables_.roles(part).accepts);
      });
      jumps_ = jumping.any();
      accepts_ = accepting.any();
    }

    Context& ctx_;
    team_type& team_;
    const part_tables<Word, PartBits>& tables_;
    bits* state_;
    bits* inbox_;
    bool jumps_ = false;  ///< Of this thread's parts, like `accepts_`.
    bool accepts_ = false;
  };
};

}  // namespace vyre::scan::detail
