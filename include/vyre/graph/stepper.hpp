// One step of a frontier: from a set of nodes to the set that their allowed edges lead to.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/traverse/plan_cache.hpp>
#include <vyre/graph/detail/traverse/step_machine.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/policy.hpp>

namespace vyre::graph {

/// Sets have `set_words(nodes)` words. A frontier's bits past the last node are ignored, and a
/// result's are 0. A step is one launch. An object serves one thread at a time.
/// `reserve` and `plan_cache` come from its base.
template <backend Backend, class Layout = layout<>, class Policy = default_policy<Backend>>
class stepper : public detail::traverser<Backend, Layout, Policy> {
  using base = detail::traverser<Backend, Layout, Policy>;
  using base::backend_, base::graph_, base::nodes, base::plan_in;

 public:
  /// The graph's arrays must outlive this object, and must not change.
  stepper(const Backend& backend, const graph_view<Layout>& graph)
      : base{backend, graph, traversal::step} {}

  /// Device memory in and out. Does not synchronise.
  [[nodiscard]] buffer<set_word> step(span<const set_word> frontier,
                                      const step_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::step");
    detail::require_array(backend_, frontier, words(), "frontier");
    auto& plan = plan_in(options.mode, options.direction, words() * sizeof(set_word));
    buffer<set_word> targets{backend_, words()};
    run(plan, frontier.data(), targets.data(), options);
    return targets;
  }

  /// Into the caller's set, which must not overlap the frontier. After `reserve` it does not
  /// allocate, and can be captured in a graph.
  void step_async(span<const set_word> frontier, span<set_word> targets,
                  const step_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::step_async");
    detail::require_array(backend_, frontier, words(), "frontier");
    detail::require_array(backend_, targets, words(), "targets");
    const std::less<const set_word*> before;
    if (before(frontier.begin(), targets.end()) && before(targets.begin(), frontier.end())) {
      throw error{errc::invalid_argument, "targets", "it overlaps the frontier",
                  "pass two sets, and swap them after each step"};
    }
    run(plan_in(options.mode, options.direction, 0), frontier.data(), targets.data(), options);
  }

  /// Both sets are in memory that the host can address, and may be the same. Synchronises once.
  void step_from_host(span<const set_word> frontier, span<set_word> targets,
                      const step_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::step_from_host");
    detail::require_size(frontier.size(), words(), "frontier");
    detail::require_size(targets.size(), words(), "targets");
    detail::require_on_host(backend_, frontier, "frontier");
    detail::require_on_host(backend_, targets, "targets");
    auto& plan =
        plan_in(options.mode, options.direction, (words() - staged_.size()) * sizeof(set_word));
    const span<set_word> staged = detail::grow(backend_, staged_, words());
    if (words() == 0 || words() > pinned_words) {
      backend_.copy_to_device_async(frontier, plan.frontier.view());
      run(plan, plan.frontier.data(), staged.data(), options);
      return backend_.copy_to_host(staged, targets);
    }
    if (pinned_.empty()) pinned_ = {backend_, words(), pinned_host};
    std::memcpy(pinned_.data(), frontier.data(), frontier.size_bytes());
    run(plan, plan.frontier.data(), staged.data(), options, pinned_.data());
    backend_.count_exchange(frontier.size_bytes(), targets.size_bytes());
    backend_.synchronize();
    std::memcpy(targets.data(), pinned_.data(), targets.size_bytes());
  }

  /// Frees the plans. Graphs captured from them must not be replayed.
  void release() {
    base::release();
    staged_ = {};
    pinned_ = {};
  }

 private:
  /// The kernel itself fetches and returns a set up to this size, which is quicker than two copies.
  static constexpr std::uint64_t pinned_words = 4096;

  [[nodiscard]] std::uint64_t words() const { return set_words(nodes()); }

  void run(detail::traversal_plan<Policy>& plan, const set_word* frontier, set_word* targets,
           const step_options& options, set_word* pinned = nullptr) {
    const detail::step_thresholds thresholds{
        .forced = plan.way,
        .pull_edges = plan.entered.empty() ? UINT64_MAX : pull_edges(),
        .queue_room = plan.shape.queue_room,
        .queue_mode =
            nodes() <= Policy::atomic_fill_nodes ? mode::queue_by_atomics : mode::queue_by_scan};
    plan.run(backend_,
             detail::step_machine<Layout, Policy>{{graph_, options.kinds, options.direction},
                                                  const_cast<set_word*>(frontier),
                                                  targets,
                                                  thresholds,
                                                  {plan.list.data()},
                                                  plan.queues.data(),
                                                  plan.entered_when(options.direction),
                                                  plan.wide.data(),
                                                  pinned});
  }

  /// Pushing f of m edges costs f. A node that pulls meets the frontier after about m / f edges,
  /// and reads about twice that, so n nodes cost 2 n m / f.
  [[nodiscard]] std::uint64_t pull_edges() const {
    return static_cast<std::uint64_t>(
        std::sqrt(2.0 * nodes() * static_cast<double>(graph_.edges())));
  }

  buffer<set_word> staged_;
  buffer<set_word> pinned_;
};

}  // namespace vyre::graph
