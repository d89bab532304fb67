// Steps an active set over a *strip* of up to 32 bytes, one word of positions after another. That
// works where no edge leaves its word but by the carry into the next, and the word then stays in a
// register. Within a long count, the positions of a whole word move on at once.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/sweep_matches.hpp>

namespace vyre::scan::detail {

template <class Context>
class strip_step {
 public:
  static constexpr std::uint32_t most_bytes = 32;

  /// `at` is among the vectors.
  VYRE_HOST_DEVICE strip_step(const sweep_job& job, dfa_name name, const sweep_cursor& at)
      : data_{job.data},
        automaton_{job.data.automata[name.automaton]},
        searching_{name.searching},
        bytes_{job.out.text.at<std::uint8_t>(at.place)},
        size_{
            static_cast<std::uint32_t>(min(at.vectors.end - at.place, std::uint64_t{most_bytes}))} {
  }

  /// Moves `at` past the strip, and returns the steps that it took.
  VYRE_HOST_DEVICE std::uint32_t run(active_set<Context>& set, sweep_cursor& at,
                                     sweep_matches<Context>& matches) {
    // A rule's positions stand together, and it has one match for each symbol.
    report pending{absent};
    accepted_symbols accepted{at.place, 0};
    const auto take = [&](report found, std::uint32_t symbols) {
      if (found.code != pending.code && accepted.bits != 0) {
        matches.take(at, pending, accepted);
        accepted.bits = 0;
      }
      pending = found;
      accepted.bits |= symbols;
    };
    set.replace_words([&](std::uint32_t word, std::uint32_t bits) {
      return step_word(set.table(word), {word, bits}, take);
    });
    take(report{absent}, 0);
    at.place += size_;
    at.skip_if_done();
    return work_ + automaton_.words;
  }

 private:
  static constexpr std::uint32_t top = sparse_word::bits - 1;

  /// What the strip makes of one word. In the carries, the last byte has the lowest bit.
  struct word_trace {
    std::uint32_t bits;
    std::uint32_t carries = 0;
    std::uint32_t visited = 0;
    std::uint32_t accepted = 0;  ///< The first byte has the lowest bit.
  };

  template <class Take>
  VYRE_HOST_DEVICE std::uint32_t step_word(const sparse_word& table, word_bits active, Take take) {
    const std::uint32_t starts = searching_ ? Context::load_readonly(&table.starts) : 0;
    if ((active.bits | carries_ | starts) == 0) return 0;
    if (const std::uint32_t count = Context::load_readonly(&table.count_id); count != 0)
      return step_count(table, count, active.bits);

    const std::uint32_t accepts = Context::load_readonly(&table.roles.accepts);
    const word_trace all = trace(table, active, starts, accepts);
    const std::uint32_t reached = all.visited & accepts;
    if (automaton_.has_one_rule()) {
      if (reached != 0) take(automaton_.found, all.accepted);
    } else {
      const report* reports =
          data_.reports + automaton_.first_report + active.word * sparse_word::bits;
      VYRE_ROLLED
      for (std::uint32_t rest = reached; rest != 0; rest &= rest - 1) {
        const std::uint32_t own = rest & (0U - rest);
        take(reports[Context::countr_zero(own)],
             own == reached ? all.accepted : trace(table, active, starts, own).accepted);
      }
    }
    carries_ = all.carries;
    return all.bits;
  }

  VYRE_HOST_DEVICE word_trace trace(const sparse_word& table, word_bits active,
                                    std::uint32_t starts, std::uint32_t watched) {
    const sparse_roles roles = Context::load_readonly(&table.roles);
    const std::uint32_t carrying = Context::load_readonly(&table.overflows);
    const std::uint32_t jumps = roles.jumps & ~Context::load_readonly(&table.stays_near);
    word_trace now{active.bits};
    std::uint32_t entering = carries_ << (most_bytes - size_);
    VYRE_ROLLED
    for (std::uint32_t index = 0; index < size_; ++index, entering <<= 1U) {
      const std::uint32_t mask = mask_of(table, index);
      std::uint32_t next = starts | entering >> top;
      for_each_successor<Context, false>(data_.nfas, table, {roles.advances, roles.loops, jumps, 0},
                                         {active.word, now.bits},
                                         [&](std::uint32_t to, std::uint32_t targets) {
                                           next |= to == active.word ? targets : 0;
                                         });
      now.carries = now.carries << 1U | ((now.bits & carrying) != 0 ? 1U : 0U);
      now.bits = next & mask;
      now.visited |= now.bits;
      now.accepted |= ((now.bits & watched) != 0 ? 1U : 0U) << index;
    }
    work_ += size_;
    return now;
  }

  // All its positions take the same bytes, so they only move until one is refused.
  VYRE_HOST_DEVICE std::uint32_t step_count(const sparse_word& table, std::uint32_t count,
                                            std::uint32_t bits) {
    if (count != known_count_) find_refusals(table);
    known_count_ = count;
    const std::uint64_t moved = std::uint64_t{bits} << size_ | carries_;
    carries_ = static_cast<std::uint32_t>(moved >> sparse_word::bits) & up_to_first_refusal_;
    return static_cast<std::uint32_t>(moved) & after_last_refusal_;
  }

  VYRE_HOST_DEVICE void find_refusals(const sparse_word& table) {
    std::uint32_t refused = 0;
    for (std::uint32_t index = 0; index < size_; ++index)
      refused = refused << 1U | (~mask_of(table, index) & 1U);
    after_last_refusal_ = (refused - 1) & ~refused;
    up_to_first_refusal_ = refused == 0 ? ~0U : ~0U << (top - Context::countl_zero(refused));
    work_ += size_ / 2;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t mask_of(const sparse_word& table,
                                                       std::uint32_t index) const {
    return Context::load_readonly(table.masks + Context::load_readonly(bytes_ + index));
  }

  const sweep_data& data_;
  const sweep_automaton& automaton_;
  bool searching_;
  const std::uint8_t* bytes_;
  std::uint32_t size_;

  std::uint32_t carries_ = 0;  // Into the next word.
  std::uint32_t known_count_ = 0;
  std::uint32_t up_to_first_refusal_ = 0;
  std::uint32_t after_last_refusal_ = 0;
  std::uint32_t work_ = 0;
};

}  // namespace vyre::scan::detail
