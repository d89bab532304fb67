// Tuning: times other plans for a program on a sample, weighs each against the table-driven
// baseline, and picks the options to go on with.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/promotion.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {

struct tuning_candidate {
  std::string name;
  scan::options options;
  std::optional<promotion_evidence> evidence;  ///< None if it was not measured.
  std::string reason;                          ///< For people; its wording may change.
};

struct tuning_report {
  std::vector<tuning_candidate> candidates;  ///< The first is the plan in use before tuning.
  bool changed = false;
  scan::options adopted;  ///< Unless `changed`, the options as they were.
  std::string reason;     ///< For people; its wording may change.
};

namespace detail {

/// A plan has to be this fast, in basis points of the one in use, to replace it. Less is noise.
inline constexpr std::uint64_t worth_a_change = 10'500;

inline options with_engine(options choices, engine family, filter use) {
  choices.engine = family;
  choices.filter = use;
  return choices;
}

inline std::vector<tuning_candidate> candidates_for(const options& current) {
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

inline options baseline_options(const options& current, baseline_kind kind) {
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

inline void note_plan(trial& result, std::span<const group_summary> groups) {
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

inline std::string explain(const promotion_evidence& evidence) {
  if (evidence.refused) return std::string{"refused: "}.append(name(*evidence.refused));
  if (evidence.promoted) return "promoted: faster than the baseline, with the same matches";
  return evidence.baseline.matches == 0 ? "not promoted: the sample has no match to check it by"
                                        : "not promoted: no faster than the baseline";
}

/// Adopts the fastest of the baseline and the promoted candidates, if it beats the plan in use.
inline void decide(tuning_report& report, const promotion_evidence& in_use) {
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

/// Builds one `Scanner` at a time, so tuning needs room for one more than the caller has.
template <class Scanner, class Policy, class Backend, class Clock>
class tuner {
 public:
  tuner(const Backend& backend, const program& rules, text_span sample)
      : backend_{backend}, rules_{rules}, sample_{sample} {}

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
  using seconds = std::chrono::duration<double>;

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
         .patterns = rules_.rule_count(),
         .chunk_bytes =
             chunk_bytes == 0 ? sample_.size() : vyre::detail::min(chunk_bytes, sample_.size()),
         .warp_lanes = Backend::lanes,
         .word_bits = 8 * sizeof(typename Policy::word),
         .registers = found.footprint.registers,
         .register_budget = backend_.traits().max_thread_registers,
         .shared_bytes = found.footprint.shared_bytes,
         .shared_budget = backend_.traits().max_shared_bytes},
        found.figures, trials_[0].figures, baseline_);
    candidate.evidence = evidence;
    candidate.reason = explain(evidence);
    if (found.name != candidate.name) candidate.reason += "; it is the same as " + found.name;
    return evidence;
  }

  // A plan that was met before keeps its figures, so that noise cannot promote it over itself.
  const trial& measure(const std::string& name, const options& choices) {
    trial result{name};
    Backend watched = backend_;
    watched.report_launches_to(&result.footprint);
    Scanner scanner{watched, rules_, choices};
    note_plan(result, scanner.plan());
    for (const trial& earlier : trials_) {
      if (earlier.plan_digest == result.plan_digest) return earlier;
    }
    // Counting runs the engines and not the sort. It also loads their kernels and makes scratch.
    result.figures.matches = scanner.count(sample_);
    const vyre::detail::kernel_footprint engines = result.footprint;
    const double taken = fastest_run(scanner, sample_, &result.figures);
    if (taken > 0) {
      result.figures.bytes_per_second =
          static_cast<std::uint64_t>(static_cast<double>(sample_.size()) / taken);
    }
    result.footprint = engines;
    return trials_.emplace_back(std::move(result));
  }

  /// In seconds. Gives `figures`, unless that is null, the list's digest.
  double fastest_run(Scanner& scanner, text_span text, measurement* figures = nullptr) const {
    double fastest = 0;
    double spent = 0;
    for (unsigned run = 0; run < timed_runs && spent < enough_seconds; ++run) {
      const auto start = Clock::now();
      const buffer<match> list = scanner.find_all(text);
      backend_.synchronize();
      const double taken = seconds{Clock::now() - start}.count();
      fastest = run == 0 ? taken : vyre::detail::min(fastest, taken);
      spent += taken;
      if (run == 0 && figures != nullptr) figures->match_digest = digest_of(list.view());
    }
    return fastest;
  }

  // On a sample that leaves most of the device idle, a plan can win by its fewer launches and yet
  // be many times slower. So the winner must also keep up on enough copies to fill the device.
  [[nodiscard]] bool holds_at_scale(const options& winner, const options& current) const {
    const std::uint64_t filling_bytes = bytes_for_each_thread * backend_.traits().multiprocessors *
                                        backend_.traits().max_block_threads;
    if (2 * sample_.size() > filling_bytes) return true;
    try {
      buffer<char> copies{backend_, filling_bytes};
      span<const char> filled{static_cast<const char*>(sample_.data()), sample_.size()};
      for (std::size_t size = 0; size < copies.size(); filled = copies.view().first(size)) {
        const std::size_t more = vyre::detail::min(filled.size(), copies.size() - size);
        backend_.copy_on_device(filled.first(more), copies.view().subspan(size, more));
        size += more;
      }
      const auto seconds_with = [&](const options& choices) {
        Scanner scanner{backend_, rules_, choices};
        static_cast<void>(scanner.count(copies));
        return fastest_run(scanner, copies);
      };
      return seconds_with(winner) <= seconds_with(current);
    } catch (const error& failure) {
      if (!does_not_fit(failure)) throw;
      return false;
    }
  }

  [[nodiscard]] std::uint64_t digest_of(span<const match> list) const {
    constexpr std::size_t piece_matches = std::size_t{1} << 16U;
    stable_hash hash;
    for (lean_vector<match> piece; !list.empty(); list = list.subspan(piece.size())) {
      piece.resize(vyre::detail::min(list.size(), piece_matches));
      backend_.copy_to_host(list.first(piece.size()), piece);
      for (const match& found : piece) hash.add({found.end, found.id});
    }
    return hash.value();
  }

  Backend backend_;
  program rules_;
  text_span sample_;
  baseline_kind baseline_ = baseline_kind::tables;
  lean_vector<trial> trials_;  // The baseline first.
};

/// `Scanner` is `scanner<Backend, Policy>`, which includes this header. `sample` is in device
/// memory.
template <class Scanner, class Policy, class Clock = std::chrono::steady_clock, class Backend>
[[nodiscard]] tuning_report tune(const Backend& backend, const program& rules,
                                 const options& current, text_span sample) {
  const auto range = backend.trace("vyre::scan::tune");
  backend.require_reachable(sample.data(), sample.size(), "the sample");
  return tuner<Scanner, Policy, Backend, Clock>{backend, rules, sample}.run(current);
}

}  // namespace detail
}  // namespace vyre::scan
