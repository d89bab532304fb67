// Tuning: times other plans for a program on a sample, weighs each against the table-driven
// baseline, and picks the options to go on with.
#include <string>
#include <string_view>
#include <utility>

#include <vyre/scan/detail/execute/tuning_bench.hpp>

namespace vyre::scan::detail {
namespace {

/// A plan has to be this fast, in basis points of the one in use, to replace it. Less is noise.
constexpr std::uint64_t worth_a_change = 10'500;

options with_engine(options choices, engine family, filter use) {
  choices.engine = family;
  choices.filter = use;
  return choices;
}

std::vector<tuning_candidate> candidates_for(const options& current) {
  std::vector<tuning_candidate> all{{"the plan in use", current, {}, {}}};
  const auto add = [&](std::string_view title, engine family, filter use) {
    if (family == current.engine && use == current.filter) return;
    all.push_back({std::string{title}, with_engine(current, family, use), {}, {}});
  };
  add("automatic", engine::automatic, filter::automatic);
  add("filter on", engine::automatic, filter::on);
  add("filter off", engine::automatic, filter::off);
  for (const engine family : {engine::bit_parallel, engine::thread_word, engine::warp_word}) {
    add(name(family), family, filter::automatic);
  }
  return all;
}

options baseline_options(const options& current, baseline_kind kind) {
  return with_engine(current, kind == baseline_kind::tables ? engine::table : engine::automatic,
                     filter::off);
}

/// What is learnt from one plan.
struct trial {
  std::string name;
  std::uint64_t plan_digest = 0;  ///< Equal for plans that run the same groups on the same engines.
  std::uint64_t states = 0;       ///< Of the largest group, bit-parallel ones first.
  vyre::detail::kernel_footprint footprint{};
  measurement figures{};
};

void note_plan(trial& result, std::span<const group_summary> groups) {
  stable_hash hash;
  std::pair<bool, std::uint64_t> largest;
  for (const group_summary& group : groups) {
    hash.add({static_cast<std::uint64_t>(group.engine), group.filtered, group.positions,
              group.ids.size()});
    for (const std::uint32_t id : group.ids) hash.add({id});
    const std::pair size{group.engine != engine::table, group.positions};
    if (largest < size) largest = size;
  }
  result.plan_digest = hash.value();
  result.states = largest.second;
}

std::string explain(const promotion_evidence& evidence) {
  if (evidence.refused) return std::string{"refused: "}.append(name(*evidence.refused));
  if (evidence.promoted) return "promoted: faster than the baseline, with the same matches";
  return evidence.baseline.matches == 0 ? "not promoted: the sample has no match to check it by"
                                        : "not promoted: no faster than the baseline";
}

/// Adopts the fastest of the baseline and the promoted candidates, if it beats the plan in use.
void decide(tuning_report& report, const promotion_evidence& in_use) {
  if (in_use.refused || in_use.baseline.matches == 0) {
    report.reason = std::string{"kept the plan, since "}.append(
        in_use.refused ? name(*in_use.refused) : "the sample has no match");
    return;
  }
  std::string_view best = "the baseline";
  options best_options = baseline_options(report.adopted, in_use.baseline_was);
  std::uint64_t best_rate = in_use.baseline.bytes_per_second;
  for (const tuning_candidate& each : report.candidates) {
    if (!each.evidence || !each.evidence->promoted) continue;
    if (each.evidence->candidate.bytes_per_second <= best_rate) continue;
    best = each.name;
    best_options = each.options;
    best_rate = each.evidence->candidate.bytes_per_second;
  }
  const std::uint64_t gain = best_rate * basis_points / in_use.candidate.bytes_per_second;
  report.changed = gain >= worth_a_change;
  if (!report.changed) {
    report.reason = "kept the plan, since no other was clearly faster";
    return;
  }
  report.adopted = best_options;
  report.reason = std::string{"adopted "}.append(best).append(", at ") +
                  std::to_string(gain / 100) + "% of the old plan's speed";
}

class tuner {
 public:
  tuner(tuning_bench& bench, text_span sample) : bench_{bench}, sample_{sample} {}

  tuning_report run(const options& current) && {
    tuning_report report{candidates_for(current), false, current, {}};
    measure_baseline(current);
    // The plan in use must have figures, or nothing could be known to beat it.
    const promotion_evidence in_use = weigh(report.candidates[0]);
    for (std::size_t index = 1; index < report.candidates.size(); ++index) {
      try {
        weigh(report.candidates[index]);
      } catch (const error& failure) {
        if (!does_not_fit(failure)) throw;
        const std::string_view message = failure.what();
        report.candidates[index].reason =
            std::string{"not measured: "}.append(message.substr(0, message.rfind(". Fix: ")));
      }
    }
    decide(report, in_use);
    if (report.changed && !holds_at_scale(report.adopted, current)) {
      report.changed = false;
      report.adopted = current;
      report.reason = "kept the plan, since the best on this short sample may lose on a long text";
    }
    return report;
  }

 private:
  static constexpr std::uint64_t bytes_for_each_thread = 256;
  static constexpr unsigned timed_runs = 5;
  /// Runs stop once they have taken this long, since noise is then small beside them.
  static constexpr double enough_seconds = 0.2;

  static bool does_not_fit(const error& failure) {
    return failure.code() == errc::limit_exceeded || failure.code() == errc::out_of_budget ||
           failure.code() == errc::out_of_memory;
  }

  void measure_baseline(const options& current) {
    try {
      measure("the baseline", baseline_options(current, baseline_));
    } catch (const error& failure) {
      if (!does_not_fit(failure)) throw;
      baseline_ = baseline_kind::planned;
      measure("the baseline", baseline_options(current, baseline_));
    }
  }

  promotion_evidence weigh(tuning_candidate& candidate) {
    const trial& found = measure(candidate.name, candidate.options);
    const std::uint64_t chunk_bytes = candidate.options.chunk_bytes;
    const promotion_evidence evidence = weigh_promotion(
        {.states = found.states,
         .patterns = bench_.rules.rule_count(),
         .chunk_bytes = chunk_bytes == 0 ? sample_.size() : min(chunk_bytes, sample_.size()),
         .warp_lanes = lanes_,
         .word_bits = word_bits_,
         .registers = found.footprint.registers,
         .register_budget = bench_.traits.max_thread_registers,
         .shared_bytes = found.footprint.shared_bytes,
         .shared_budget = bench_.traits.max_shared_bytes},
        found.figures, trials_[0].figures, baseline_);
    candidate.evidence = evidence;
    candidate.reason = explain(evidence);
    if (found.name != candidate.name) candidate.reason += "; it is the same as " + found.name;
    return evidence;
  }

  // A plan that was met before keeps its figures, so that noise cannot promote it over itself.
  const trial& measure(const std::string& name, const options& choices) {
    trial result{name};
    const plan_facts& loaded = bench_.load(choices);
    lanes_ = loaded.lanes;
    word_bits_ = loaded.word_bits;
    note_plan(result, loaded.groups);
    for (const trial& earlier : trials_) {
      if (earlier.plan_digest == result.plan_digest) return earlier;
    }
    // Counting runs the engines and not the sort. It also loads their kernels and makes scratch.
    result.figures.matches = bench_.count(sample_);
    result.footprint = bench_.footprint;
    stable_hash digest;
    const double taken = fastest_run(sample_, &digest);
    result.figures.match_digest = digest.value();
    if (taken > 0) {
      result.figures.bytes_per_second =
          static_cast<std::uint64_t>(static_cast<double>(sample_.size()) / taken);
    }
    return trials_.emplace_back(std::move(result));
  }

  /// In seconds.
  double fastest_run(text_span text, stable_hash* digest) const {
    double fastest = 0;
    double spent = 0;
    for (unsigned run = 0; run < timed_runs && spent < enough_seconds; ++run) {
      const double taken = bench_.time(text, run == 0 ? digest : nullptr);
      fastest = run == 0 ? taken : min(fastest, taken);
      spent += taken;
    }
    return fastest;
  }

  // On a sample that leaves most of the device idle, a plan can win by its fewer launches and yet
  // be many times slower. So the winner must also keep up on enough copies to fill the device.
  [[nodiscard]] bool holds_at_scale(const options& winner, const options& current) const {
    const std::uint64_t filling_bytes =
        bytes_for_each_thread * bench_.traits.multiprocessors * bench_.traits.max_block_threads;
    if (2 * sample_.size() > filling_bytes) return true;
    try {
      const buffer<char> copies = bench_.repeat(sample_, filling_bytes);
      const auto seconds_with = [&](const options& choices) {
        bench_.load(choices);
        bench_.count(copies);
        return fastest_run(copies, nullptr);
      };
      return seconds_with(winner) <= seconds_with(current);
    } catch (const error& failure) {
      if (!does_not_fit(failure)) throw;
      return false;
    }
  }

  tuning_bench& bench_;
  text_span sample_;
  baseline_kind baseline_ = baseline_kind::tables;
  std::vector<trial> trials_;  // The baseline first.
  unsigned lanes_ = 0;
  unsigned word_bits_ = 0;
};

}  // namespace

tuning_report tune(tuning_bench&& bench, const options& current, text_span sample) {
  return tuner{bench, sample}.run(current);
}

}  // namespace vyre::scan::detail
