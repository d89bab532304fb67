// Verifies any hit, with the rule's position automaton. It takes what the tables cannot.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/engines/sparse_machine.hpp>
#include <vyre/scan/detail/filter/candidates.hpp>
#include <vyre/scan/detail/filter/match_cursor.hpp>
#include <vyre/scan/detail/filter/step_meter.hpp>

namespace vyre::scan::detail {

/// Several hits may lead to one end. The last of them, by place and then by position, reports it.
template <class Context>
class nfa_verifier {
 public:
  static constexpr bool may_give_up = false;
  static constexpr unsigned spare_words = 2 * machine_spare_words;

  VYRE_HOST_DEVICE nfa_verifier(Context& ctx, const filter_data& data, const filter_job& job,
                                const step_meter<Context>& meter, std::uint32_t* spare)
      : ctx_{ctx}, data_{data}, job_{job}, meter_{meter}, machine_{data.nfas, {spare}} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool is_idle() const { return phase_ == phase::idle; }

  VYRE_HOST_DEVICE void begin(const candidate& hit) {
    hit_ = hit;
    if (meter_.is_spared(hit)) return;
    cursor_ = match_cursor::at(job_, hit.place);
    machine_.words_stepped = paid_steps_ = 0;
    start_at_cut(hit.progress == 0 ? phase::behind : phase::ahead);
  }

  VYRE_HOST_DEVICE bool advance() {
    const bool accepted = read();
    const bool over = machine_.is_dead() || symbols_left() == 0;
    std::uint64_t after_accept = 0;
    if (phase_ == phase::behind) {
      if (accepted) {
        start_at_cut(phase::ahead);
      } else if (over) {
        phase_ = phase::idle;
      }
    } else if (phase_ == phase::ahead) {
      if (over && symbols_left() == 0) meter_.run_out(hit_);
      const bool unreported = accepted && cursor_.place >= hit_.place + hit_.progress;
      if (unreported && watch_.may_be_duplicate()) {
        look_for_later_hit();
      } else {
        if (unreported) after_accept = cursor_.place;
        if (over) phase_ = phase::idle;
      }
    } else if (phase_ == phase::later_hit && !accepted && symbols_left() == 0) {
      keep_later_cuts();
    } else if (accepted || over) {
      if (!accepted) after_accept = paused_place_;
      resume_ahead();
    }
    if (after_accept != 0) {
      meter_.note_match(hit_);
      job_.record(ctx_, factor().found, after_accept - factor().found.delay());
    }
    const std::uint32_t steps = machine_.words_stepped * steps_per_word;
    if (is_idle() || steps - paid_steps_ >= verify_budget::long_run) {
      if (!meter_.pay(hit_, cursor_.place, steps - paid_steps_, meter_.is_overlong(hit_, steps)))
        phase_ = phase::idle;
      paid_steps_ = steps;
    }
    return true;
  }

 private:
  enum class phase : std::uint32_t {
    idle,
    behind,     ///< Backwards from the cut, until a match could begin.
    ahead,      ///< Forwards from the cut, through all its ends.
    later_hit,  ///< Backwards from an end to the cut, looking for a later hit that leads there.
    later_hit_behind,  ///< On from there, with only the paths that have passed a later cut.
  };

  static constexpr std::uint32_t bits = sparse_word::bits;
  /// Budgets count the steps of a table.
  static constexpr std::uint32_t steps_per_word = 4;

  [[nodiscard]] VYRE_HOST_DEVICE const verify_factor& factor() const {
    return data_.factors[hit_.factor];
  }
  [[nodiscard]] VYRE_HOST_DEVICE verify_rule rule() const {
    return Context::load_readonly(data_.rules + factor().rule);
  }

  VYRE_HOST_DEVICE void start_at_cut(phase next) {
    const verify_rule own = rule();
    const std::uint32_t position = next == phase::ahead ? factor().cut : own.mirror(factor().cut);
    machine_.enabled = {next == phase::ahead ? own.first_word : own.first_reversed_word(), 0,
                        position / bits, 1U << (position % bits)};
    cursor_.place = hit_.place;
    phase_ = next;
    watch_ = Context::load_readonly(&factor().watch);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t symbols_left() const {
    return phase_ == phase::later_hit
               ? cursor_.place - hit_.place
               : cursor_.symbols_left(job_, factor().behind.keeps_state, phase_ == phase::ahead);
  }

  // Stops after a symbol that accepts, and returns whether one did.
  VYRE_HOST_DEVICE bool read() {
    const symbol_run run = cursor_.peek<Context>(job_, phase_ == phase::ahead, symbols_left());
    bool accepted = false;
    std::uint32_t symbols = 0;
    const std::uint64_t unwatched = hit_.place + factor().ahead.skipped;
    VYRE_ROLLED
    while (symbols < run.count && !accepted && !machine_.is_dead()) {
      if (phase_ == phase::ahead && cursor_.place + symbols >= unwatched)
        watch_.see(run.byte(symbols));
      accepted = machine_.step(run.symbol(symbols++));
    }
    cursor_.move(phase_ == phase::ahead, symbols);
    return accepted;
  }

  VYRE_HOST_DEVICE void look_for_later_hit() {
    const verify_rule own = rule();
    paused_ = machine_.enabled;
    paused_place_ = cursor_.place--;
    phase_ = phase::later_hit;
    machine_.enabled = {own.first_reversed_word(), machine_spare_words};
    machine_.enable_all(&sparse_word::starts, own.words());
  }

  VYRE_HOST_DEVICE void keep_later_cuts() {
    phase_ = phase::later_hit_behind;
    const std::uint32_t own = rule().mirror(factor().cut);
    machine_.keep([&](std::uint32_t word, std::uint32_t /*bits*/) {
      const std::uint32_t later = word < own / bits   ? ~0U
                                  : word > own / bits ? 0
                                                      : (1U << (own % bits)) - 1;
      return machine_.table(word).before_cut | (machine_.table(word).on_cut & later);
    });
  }

  VYRE_HOST_DEVICE void resume_ahead() {
    machine_.enabled = paused_;
    cursor_.place = paused_place_;
    phase_ = machine_.is_dead() ? phase::idle : phase::ahead;
  }

  Context& ctx_;
  const filter_data& data_;
  const filter_job& job_;
  const step_meter<Context>& meter_;

  candidate hit_{};
  match_cursor cursor_{};
  sparse_machine<Context> machine_;
  phase phase_ = phase::idle;
  duplicate_watch watch_{};
  enabled_positions paused_{};
  std::uint64_t paused_place_ = 0;
  std::uint32_t paid_steps_ = 0;
};

}  // namespace vyre::scan::detail
