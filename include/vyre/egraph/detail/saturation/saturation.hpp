// The loop of iterations, and the goals and limits that end it.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/analysis/analyser.hpp>
#include <vyre/egraph/detail/saturation/goals.hpp>
#include <vyre/egraph/detail/saturation/iteration.hpp>
#include <vyre/egraph/detail/saturation/schedule.hpp>
#include <vyre/egraph/match.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/saturation_options.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::egraph::detail {

/// The candidates between two closures, at the least. It is part of the canonical order.
inline constexpr std::uint64_t least_epoch = std::uint64_t{1} << 22U;

struct saturation_task {
  image_view graph;
  span<const rewrite> rewrites;
  saturation_options options;
  bool prunes = false;
  std::uint64_t epoch = least_epoch;
};

/// Gives a guard the analysis's values too, unless it takes the match alone.
template <class Guard, class Value>
struct informed_guard {
  Guard guard;
  span<const Value> values;

  VYRE_HOST_DEVICE bool operator()(const match& found) const { return guard(found, values); }
};

template <class Guard, class Value>
auto informed(const Guard& guard, [[maybe_unused]] span<const Value> values) {
  if constexpr (std::is_invocable_v<const Guard&, const match&>) {
    return guard;
  } else {
    static_assert(!std::is_same_v<Value, no_analysis::value>,
                  "without an analysis, a guard takes the match alone");
    return informed_guard<Guard, Value>{guard, values};
  }
}

/// Throws errc::invalid_argument for options that no saturation can have.
void require_usable(const saturation_options& options);

template <class Backend, class Policy, class Guard, class Analyser = no_analyser>
class saturation {
  using clock = std::chrono::steady_clock;

 public:
  saturation(const Backend& backend, const saturation_task& task, const Guard& guard,
             Analyser analyses = {})
      : backend_{backend},
        task_{task},
        options_{task_.options},
        guard_{guard},
        analyser_{std::move(analyses)},
        closer_{backend, options_.history},
        program_{task.rewrites, task.prunes},
        resident_{backend, program_},
        goals_{backend, goal_program{options_.goals, task.graph.class_count()}},
        schedule_{task.rewrites.size(), options_.backoff} {
    require_usable(options_);
    require_columns(backend, task.graph);
  }

  saturation_result run() {
    begin();
    std::optional<stop_reason> stop = now_.cut;
    while (!stop && !has_proved()) stop = try_iteration();
    closer_.commit(now_.closed);
    if (history_records* const records = closer_.records())
      records->has_constants |= analyser_.constants().values != nullptr;
    return {std::move(now_.closed.graph), std::move(now_.closed.class_map),
            has_proved() ? stop_reason::proved : *stop, iterations_, std::move(now_.proved)};
  }

 private:
  /// A closed image after the analyses. Its class map starts from the input's classes.
  struct state {
    traced_image closed;
    graph_index index{};
    std::vector<bool> proved{};
    std::optional<stop_reason> cut{};  ///< The limit that stopped the analyses.
  };

  [[nodiscard]] bool has_time() const {
    if (options_.checkpoint != nullptr) options_.checkpoint();
    return std::chrono::duration<double>{clock::now() - start_}.count() < options_.seconds;
  }

  [[nodiscard]] bool has_proved() const {
    return !now_.proved.empty() && std::count(now_.proved.begin(), now_.proved.end(), false) == 0;
  }

  void begin() {
    loose_rows loose = loose_rows::of(backend_, task_.graph);
    analyser_.rename(loose);
    loose.operator_count = max(loose.operator_count, program_.operator_count);
    const ancestry& base = closer_.begin(task_.graph, loose);
    if (history_records* const records = closer_.records()) {
      first_rewrite_ = static_cast<std::uint32_t>(records->rewrites.size());
      records->rewrites.insert(records->rewrites.end(), task_.rewrites.begin(),
                               task_.rewrites.end());
    }
    now_ = settle(closer_.close(std::move(loose), base));
  }

  /// Makes the class map of `later`, which starts from the classes of `earlier`, start where that
  /// one's does.
  void follow(const traced_image& earlier, traced_image& later) const {
    buffer<class_id> composed{backend_, earlier.class_map.size()};
    for_each_index(backend_, composed.size(),
                   gather<>{later.class_map.data(), earlier.class_map.data(), composed.data()});
    later.class_map = std::move(composed);
  }

  /// Runs the analyses to a fixed point with closure, and tests the goals.
  state settle(traced_image closed) {
    const index_needs needs{program_.looks_up || Analyser::looks_up || !options_.goals.empty(),
                            program_.reads_leaves};
    state next{std::move(closed)};
    for (std::uint64_t batches = 0;; ++batches) {
      const image_view graph = next.closed.graph.view();
      next.index = {backend_, graph, needs, signature_mask(Policy::signature_bits),
                    analyser_.constants()};
      std::optional<traced_image> edited =
          analyser_.edit(closer_, next.index.view(), next.closed.nodes);
      if (!edited) break;
      if (edited->graph.view().rows() > max<std::uint64_t>(options_.nodes, graph.rows()))
        next.cut = stop_reason::node_limit;
      if (batches != 0 && !has_time()) next.cut = stop_reason::time_limit;
      if (next.cut) break;
      follow(next.closed, *edited);
      next.closed = std::move(*edited);
    }
    next.proved = goals_.test(backend_, next.index.view(), next.closed.class_map.data());
    return next;
  }

  /// An iteration that runs out of memory, or of ids, leaves the state as it found it.
  std::optional<stop_reason> try_iteration() {
    if (iterations_ == options_.iterations) return stop_reason::iteration_limit;
    if (now_.closed.graph.view().rows() > options_.nodes) return stop_reason::node_limit;
    if (!has_time()) return stop_reason::time_limit;
    try {
      return iterate(iterations_++);
    } catch (const error& failure) {
      const errc code = failure.code();
      if (code != errc::out_of_budget && code != errc::out_of_memory &&
          code != errc::limit_exceeded)
        throw;
      return stop_reason::memory_limit;
    }
  }

  std::optional<stop_reason> iterate(std::uint64_t number) {
    std::optional<stop_reason> cut;
    std::optional<traced_image> next = apply_matches(number, cut);
    if (next) {
      follow(now_.closed, *next);
      now_ = settle(std::move(*next));
      return cut ? cut : now_.cut;
    }
    if (cut || schedule_.skip_ahead(number)) return cut;
    return stop_reason::saturated;
  }

  /// Returns nothing if nothing changed. Sets `cut` if a limit left matches out.
  std::optional<traced_image> apply_matches(std::uint64_t number, std::optional<stop_reason>& cut) {
    const std::uint32_t keys_for_match = max(program_.most_instructions, 1U);
    const std::uint64_t wave = max<std::uint64_t>(wave_nodes() / keys_for_match, 1);
    join<Backend> matches{backend_, closer_.primitives(), resident_, now_.index.view(), wave};
    if (schedule_.needs_counts() && !ban_busy_rules(matches, number)) {
      cut = stop_reason::time_limit;
      return std::nullopt;
    }

    std::optional<match_log<Backend, Policy>> log;
    if (options_.history != nullptr) {
      log.emplace(backend_, matches.tables(), resident_.left_sides.data(), first_rewrite_,
                  now_.closed.nodes, keys_for_match);
    }
    const buffer<std::uint64_t> limits = to_device(backend_, schedule_.limits(number));
    iteration step{closer_,
                   matches.tables(),
                   now_.closed.nodes,
                   log ? &*log : nullptr,
                   informed(guard_, analyser_.values()),
                   {options_.nodes, wave, task_.epoch, keys_for_match, expects_repeats_}};
    bool fits = true;
    if (!matches.for_each_run(
            {limits.data(), nullptr}, [this] { return has_time(); },
            [&](const candidates& run) { return fits = step.apply(run); }))
      cut = fits ? stop_reason::time_limit : stop_reason::node_limit;
    std::optional<traced_image> next = step.finish();
    expects_repeats_ = step.met_repeats();
    return next;
  }

  /// A wave takes about 100 bytes for each node that it may add, and gets a quarter of what is
  /// free.
  [[nodiscard]] std::uint64_t wave_nodes() const {
    return min(min(options_.wave_nodes, std::uint64_t{1} << 28U),
               (backend_.budget() - backend_.bytes_in_use()) / 400);
  }

  /// Counts each rule's matches, as far as its limit. Returns false if time ran out.
  bool ban_busy_rules(join<Backend>& matches, std::uint64_t number) {
    const buffer<std::uint64_t> limits = to_device(backend_, schedule_.limits(number));
    auto counts = filled<std::uint64_t>(backend_, limits.size(), 0);
    const bool whole = matches.for_each_run(
        {limits.data(), counts.data()}, [this] { return has_time(); },
        [&](const candidates& run) {
          backend_.launch(striding_grid(backend_, run.count),
                          count_matches{matches.tables(), run, counts.data()});
          return true;
        });
    schedule_.ban_over_limit(number, to_host(backend_, counts));
    return whole;
  }

  clock::time_point start_ = clock::now();
  Backend backend_;
  saturation_task task_;
  const saturation_options& options_;
  Guard guard_;
  Analyser analyser_;
  recorder<Backend, Policy> closer_;
  program program_;
  resident_program resident_;
  resident_goals goals_;
  schedule schedule_;
  state now_{};
  std::uint64_t iterations_ = 0;
  bool expects_repeats_ = true;      ///< As the last iteration found.
  std::uint32_t first_rewrite_ = 0;  ///< In the history.
};

}  // namespace vyre::egraph::detail
