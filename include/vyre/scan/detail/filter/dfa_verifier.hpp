// Verifies a hit with the rule's two anchored DFAs: backwards from the factor until a match could
// begin, then forwards through all its ends. Every lane does the same one lookup for each byte.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/filter/candidates.hpp>
#include <vyre/scan/detail/filter/match_cursor.hpp>
#include <vyre/scan/detail/filter/step_meter.hpp>

namespace vyre::scan::detail {

/// It gives up at a state that was not built, and at an end that another hit may share.
template <class Context>
class dfa_verifier {
 public:
  static constexpr bool may_give_up = true;

  VYRE_HOST_DEVICE dfa_verifier(Context& ctx, const filter_data& data, const filter_job& job,
                                const step_meter<Context>& meter)
      : ctx_{ctx}, data_{data}, job_{job}, meter_{meter} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool is_idle() const { return state_ == dead_state; }
  [[nodiscard]] VYRE_HOST_DEVICE const candidate& hit() const { return hit_; }

  VYRE_HOST_DEVICE void begin(const candidate& hit) {
    hit_ = hit;
    const table_start behind = Context::load_readonly(&factor().behind);
    if (meter_.is_spared(hit)) return;
    cursor_ = match_cursor::at(job_, hit.place);
    unpaid_symbols_ = 0;
    if (behind.state == dead_state) {
      turn_ahead();
    } else {
      start(behind, false);
    }
  }

  /// Returns false if it gives up.
  VYRE_HOST_DEVICE bool advance() {
    const bool forwards = is_ahead();
    const std::uint64_t first = cursor_.place;
    const std::uint64_t left = cursor_.symbols_left(job_, tables_.keeps_state, forwards);
    const std::uint32_t flags =
        read(cursor_.peek<Context>(job_, forwards, min(left, std::uint64_t{soonest_expiry()})),
             forwards);
    const auto symbols =
        static_cast<std::uint32_t>(forwards ? cursor_.place - first : first - cursor_.place);
    count_down(flags, symbols);
    if (symbols == left) {
      if (forwards) meter_.run_out(hit_);
      state_ = dead_state;
    }

    std::uint64_t settled = cursor_.place;
    if (const std::uint32_t accepts = flags & accept_flag * every_step; accepts != 0) {
      if (!forwards) {
        turn_ahead();
      } else if (watch_.may_be_duplicate()) {
        state_ = unbuilt_state;  // Which hands the run over.
        settled = first;
      } else {
        const report found = Context::load_readonly(&factor().found);
        meter_.note_match(hit_);
        job_.record<flag_bits>(ctx_, found, first + 1 - found.delay(), accepts / accept_flag);
      }
    }
    unpaid_symbols_ += symbols;
    if (state_ <= unbuilt_state || unpaid_symbols_ >= verify_budget::long_run) pay();
    if (state_ != unbuilt_state) return true;
    if (is_ahead()) hit_.progress = static_cast<std::uint32_t>(settled - hit_.place) + 1;
    state_ = dead_state;
    return false;
  }

 private:
  /// Flags of neighbouring steps lie side by side.
  static constexpr std::uint32_t every_step = 0x11111111;
  static constexpr std::uint32_t never = ~std::uint32_t{0};

  [[nodiscard]] VYRE_HOST_DEVICE const verify_factor& factor() const {
    return data_.factors[hit_.factor];
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_ahead() const { return hit_.progress != 0; }

  VYRE_HOST_DEVICE void start(const table_start& from, bool forwards) {
    tables_ = from;
    state_ = from.state;
    cursor_.place = hit_.place;
    cursor_.move(forwards, from.skipped);
    VYRE_UNROLL
    for (std::uint32_t& left : gap_left_) left = never;
  }

  VYRE_HOST_DEVICE void turn_ahead() {
    hit_.progress = 1;
    start(Context::load_readonly(&factor().ahead), true);
    watch_ = Context::load_readonly(&factor().watch);
    // The factor runs on into the next record.
    if (cursor_.place > cursor_.end) state_ = dead_state;
  }

  // Returns the flags of the steps.
  VYRE_HOST_DEVICE std::uint32_t read(const symbol_run& run, bool forwards) {
    std::uint32_t flags = 0;
    std::uint32_t symbols = 0;
    const std::uint16_t* columns = data_.columns_of(tables_);
    VYRE_UNROLL
    VYRE_HOST_UNROLL
    for (std::uint32_t index = 0; index < symbol_run::most; ++index) {
      // Without a branch, the columns are looked up ahead. Lanes that are done all read entry 0,
      // which is 0.
      const std::uint32_t at =
          tables_.row_of(state_) + Context::load_readonly(columns + run.symbol(index));
      const bool reads = index < run.count && state_ > unbuilt_state;
      if (Context::lanes == 1 && !reads) break;
      const std::uint32_t next = Context::load_readonly(data_.entries + (reads ? at : 0));
      flags |= next % (1U << flag_bits) << (index * flag_bits);
      if (reads) {
        state_ = next >> flag_bits;
        watch_.see(run.byte(index));
        symbols = index + 1;
      }
    }
    cursor_.move(forwards, symbols);
    return flags;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t soonest_expiry() const {
    std::uint32_t soonest = never;
    VYRE_UNROLL
    for (const std::uint32_t left : gap_left_) soonest = min(soonest, left);
    return soonest;
  }

  // A gap is longer than a run of symbols, so none is both entered and used up within one.
  VYRE_HOST_DEVICE void count_down(std::uint32_t flags, std::uint32_t symbols) {
    VYRE_UNROLL
    for (std::uint32_t gap = 0; gap < counted_gaps; ++gap) {
      if (const std::uint32_t entered = flags & every_step << gap; entered != 0) {
        gap_left_[gap] =
            tables_.gap_lengths[gap] + (31 - Context::countl_zero(entered)) / flag_bits + 1;
      }
      if (gap_left_[gap] == never) continue;
      gap_left_[gap] -= symbols;
      if (gap_left_[gap] != 0) continue;
      gap_left_[gap] = never;
      if (state_ <= unbuilt_state) continue;
      state_ = data_.entries[tables_.row_of(state_ + 1) - counted_gaps + gap] >> flag_bits;
    }
  }

  VYRE_HOST_DEVICE void pay() {
    if (!meter_.pay(hit_, cursor_.place, unpaid_symbols_, /*is_overlong=*/false))
      state_ = dead_state;
    unpaid_symbols_ = 0;
  }

  Context& ctx_;
  const filter_data& data_;
  const filter_job& job_;
  const step_meter<Context>& meter_;

  candidate hit_{};
  match_cursor cursor_{};
  table_start tables_{};
  std::uint32_t state_ = dead_state;
  std::uint32_t gap_left_[counted_gaps]{};  // The symbols that each may still read.
  duplicate_watch watch_{};
  std::uint32_t unpaid_symbols_ = 0;
};

}  // namespace vyre::scan::detail
