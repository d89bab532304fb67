// The loop of iterations, and the limits that end it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/saturation/iteration.hpp>
#include <vyre/egraph/detail/saturation/schedule.hpp>
#include <vyre/egraph/match.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/saturation_options.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::egraph::detail {

/// The candidates between two closures, at the least. It is part of the canonical order.
inline constexpr std::uint64_t least_epoch = std::uint64_t{1} << 22U;

template <class Backend, class Policy, class Guard>
class saturation {
  using clock = std::chrono::steady_clock;

 public:
  saturation(const Backend& backend, span<const rewrite> rewrites,
             const saturation_options& options, const Guard& guard,
             std::uint64_t epoch = least_epoch)
      : backend_{backend},
        primitives_{backend},
        options_{options},
        guard_{guard},
        epoch_{epoch},
        program_{rewrites},
        resident_{backend, program_},
        schedule_{rewrites.size(), options.backoff} {
    if (options.wave_nodes == 0 || !(options.seconds >= 0)) {
      throw error{errc::invalid_argument, "saturation_options",
                  "wave_nodes is 0, or seconds is not a time",
                  "leave the default, or pass a positive number"};
    }
  }

  saturation_result run(image_view graph) {
    require_columns(backend_, graph);
    graph.operator_count = max(graph.operator_count, program_.operator_count);
    closed_image closed = rebuild<Policy>(backend_, primitives_, loose_rows::of(backend_, graph),
                                          /*with_row_map=*/false);
    saturation_result result{std::move(closed.graph), std::move(closed.class_map)};
    std::optional<stop_reason> stop;
    while (!stop) stop = try_iteration(result);
    result.stop = *stop;
    return result;
  }

 private:
  [[nodiscard]] bool has_time() const {
    if (options_.checkpoint != nullptr) options_.checkpoint();
    return std::chrono::duration<double>{clock::now() - start_}.count() < options_.seconds;
  }

  /// An iteration that runs out of memory, or of ids, leaves `result` as it found it.
  std::optional<stop_reason> try_iteration(saturation_result& result) {
    if (result.iterations == options_.iterations) return stop_reason::iteration_limit;
    if (result.graph.view().rows() > options_.nodes) return stop_reason::node_limit;
    if (!has_time()) return stop_reason::time_limit;
    try {
      return iterate(result, result.iterations++);
    } catch (const error& failure) {
      const errc code = failure.code();
      if (code != errc::out_of_budget && code != errc::out_of_memory &&
          code != errc::limit_exceeded)
        throw;
      return stop_reason::memory_limit;
    }
  }

  std::optional<stop_reason> iterate(saturation_result& result, std::uint64_t number) {
    const std::uint32_t keys_for_match = max(program_.most_instructions, 1U);
    const std::uint64_t wave = max<std::uint64_t>(wave_nodes() / keys_for_match, 1);
    join<Backend> matches{backend_, primitives_, resident_, result.graph.view(), wave};
    const auto in_time = [this] { return has_time(); };
    if (schedule_.needs_counts() && !ban_busy_rules(matches, number))
      return stop_reason::time_limit;

    const buffer<std::uint64_t> limits = to_device(backend_, schedule_.limits(number));
    iteration<Backend, Policy, Guard> step{backend_,
                                           primitives_,
                                           matches.tables(),
                                           guard_,
                                           {options_.nodes, wave, epoch_, keys_for_match}};
    bool fits = true;
    const bool whole =
        matches.for_each_run({limits.data(), nullptr}, in_time,
                             [&](const candidates& run) { return fits = step.apply(run); });
    std::optional<closed_image> next = step.finish();
    if (next) {
      for_each_index(
          backend_, result.class_map.size(),
          gather<>{next->class_map.data(), result.class_map.data(), result.class_map.data()});
      result.graph = std::move(next->graph);
    }
    if (!whole) return fits ? stop_reason::time_limit : stop_reason::node_limit;
    if (!next && !schedule_.skip_ahead(number)) return stop_reason::saturated;
    return std::nullopt;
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
  bulk<Backend> primitives_;
  saturation_options options_;
  Guard guard_;
  std::uint64_t epoch_;
  program program_;
  resident_program resident_;
  schedule schedule_;
};

}  // namespace vyre::egraph::detail
