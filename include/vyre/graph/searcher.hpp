// Breadth-first searches of a resident graph: depths, parents and shortest paths, over the edges of
// some kinds or over the paths that match an expression.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/graph/detail/traverse/parents.hpp>
#include <vyre/graph/detail/traverse/plan_cache.hpp>
#include <vyre/graph/detail/traverse/product.hpp>
#include <vyre/graph/detail/traverse/search_machine.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/path_query.hpp>
#include <vyre/graph/policy.hpp>

namespace vyre::graph {

/// Arrays have an element for each node.
struct search_result {
  buffer<std::uint32_t> depths;  ///< The fewest edges from any source, or `unreached`.
  buffer<node_id> parents;  ///< If asked for: the least id one level up, or `no_node` if none is.
  search_summary summary;
};

/// The caller's device memory for a `search_result`.
struct search_output {
  span<std::uint32_t> depths;
  span<node_id> parents{};            ///< May be empty.
  search_summary* summary = nullptr;  ///< May be null.
};

/// A whole search is one launch, whatever its depth. An object serves one thread at a time.
template <backend Backend, class Layout = layout<>, class Policy = default_policy<Backend>>
class searcher {
  using plan_type = detail::traversal_plan<Policy>;

 public:
  /// The graph's arrays must outlive this object, and must not change.
  searcher(const Backend& backend, const graph_view<Layout>& graph)
      : plans_{backend, graph, traversal::search} {}

  /// Makes the plan for a mode. Returns the mode that the budget allows.
  mode reserve(mode wanted = mode::automatic) {
    return plans_.get(wanted, direction::forward, 0).way;
  }

  /// Synchronises once.
  [[nodiscard]] search_result search(source_list sources, const search_options& options = {}) {
    const trace_range range = backend().trace("vyre::graph::search");
    plan_type& plan = plan_for(options, 1);
    search_result result{{backend(), nodes()}, {}, {}};
    find_depths(plan, space_of(options), sources, options, result.depths.data(),
                plan.summary.data());
    result.summary = plans_.read_summary(plan);
    return result;
  }

  /// The same, and one more pass over the reached nodes' edges.
  [[nodiscard]] search_result search_with_parents(source_list sources,
                                                  const search_options& options = {}) {
    const trace_range range = backend().trace("vyre::graph::search_with_parents");
    plan_type& plan = plan_for(options, 2);
    search_result result{{backend(), nodes()}, {backend(), nodes()}, {}};
    find_depths(plan, space_of(options), sources, options, result.depths.data(),
                plan.summary.data());
    find_parents(plan, space_of(options), result.depths.data(), options.max_depth, result.parents);
    result.summary = plans_.read_summary(plan);
    return result;
  }

  /// Does not synchronise. After `reserve` it does not allocate, and can be captured in a graph.
  void search_async(source_list sources, const search_output& output,
                    const search_options& options = {}) {
    const trace_range range = backend().trace("vyre::graph::search_async");
    detail::require_array(backend(), output.depths, nodes(), "depths");
    if (!output.parents.empty())
      detail::require_array(backend(), output.parents, nodes(), "parents");
    if (output.summary != nullptr)
      backend().require_reachable(output.summary, sizeof(search_summary), "summary");
    plan_type& plan = plan_for(options, 0);
    find_depths(plan, space_of(options), sources, options, output.depths.data(),
                output.summary != nullptr ? output.summary : plan.summary.data());
    if (!output.parents.empty())
      find_parents(plan, space_of(options), output.depths.data(), options.max_depth,
                   output.parents);
  }

  /// A node's depth is the length of the shortest matching path to it, so a source has one only if
  /// such a path ends there. Allocates its scratch memory for the call, and synchronises once.
  [[nodiscard]] search_result search(source_list sources, const path_query& query,
                                     const path_options& options = {}) {
    const trace_range range = backend().trace("vyre::graph::search");
    const detail::resident_automaton automaton{backend(), query.automaton()};
    const detail::product_space<Layout> space = automaton.times(plans_.graph());
    plan_type plan = product_plan(space, std::uint64_t{space.vertices} + nodes());
    buffer<std::uint32_t> of_vertices{backend(), space.vertices};
    search_result result{{backend(), nodes()}, {}, {}};
    find_depths(plan, space, sources, {.max_depth = options.max_depth}, of_vertices.data(),
                plan.summary.data());
    backend().launch(detail::striding_grid(backend(), nodes()),
                     detail::project_depths{of_vertices.data(), space.vertex_of(1), result.depths,
                                            plan.summary.data()});
    result.summary = plans_.read_summary(plan);
    return result;
  }

  /// The path along the parents from a source to `target`, if it is reached. Of parallel edges, a
  /// hop gives the least mask. Synchronises three times at most.
  [[nodiscard]] std::optional<std::vector<hop>> find_path(source_list sources, std::uint64_t target,
                                                          const search_options& options = {}) {
    const trace_range range = backend().trace("vyre::graph::find_path");
    return shortest_path(plan_for(options, 2), space_of(options), sources, target, options);
  }

  /// A shortest matching path. Going back from the target, each tie goes to the least node id.
  [[nodiscard]] std::optional<std::vector<hop>> find_path(source_list sources, std::uint64_t target,
                                                          const path_query& query,
                                                          const path_options& options = {}) {
    const trace_range range = backend().trace("vyre::graph::find_path");
    const detail::resident_automaton automaton{backend(), query.automaton()};
    const detail::product_space<Layout> space = automaton.times(plans_.graph());
    plan_type plan = product_plan(space, 2 * std::uint64_t{space.vertices});
    return shortest_path(plan, space, sources, target, {.max_depth = options.max_depth});
  }

  [[nodiscard]] plan_cache_stats plan_cache() const { return plans_.stats(); }

  /// Frees the plans. Graphs captured from them must not be replayed.
  void release() { plans_.clear(); }

 private:
  [[nodiscard]] const Backend& backend() const { return plans_.backend(); }
  [[nodiscard]] node_id nodes() const { return plans_.graph().nodes(); }

  [[nodiscard]] detail::graph_space<Layout> space_of(const search_options& options) const {
    return {plans_.graph(), options.kinds, options.direction};
  }

  plan_type& plan_for(const search_options& options, std::uint64_t output_arrays) {
    return plans_.get(options.mode, options.direction,
                      output_arrays * nodes() * sizeof(std::uint32_t));
  }

  [[nodiscard]] plan_type product_plan(const detail::product_space<Layout>& space,
                                       std::uint64_t output_words) const {
    return {backend(),
            traversal::search,
            {space.vertices, space.edges, false},
            mode::automatic,
            output_words * sizeof(std::uint32_t)};
  }

  template <class Space>
  void find_depths(plan_type& plan, const Space& space, source_list sources,
                   const search_options& options, std::uint32_t* depths, search_summary* summary) {
    plans_.require_sources(sources);
    plan.run(backend(),
             detail::search_machine<Space, detail::bit_labels, Policy>{
                 space, plan.bits(depths), plan.for_search(options.direction, Policy::pull_ratio),
                 sources, options.max_depth, summary});
  }

  template <class Job>
  void expand_all(plan_type& plan, const Job& job, std::uint64_t segments) {
    plan.run(backend(), detail::expand_all<detail::expansion<Policy::warp_degree>, Job>{
                            {plan.list.data()}, job, static_cast<std::uint32_t>(segments)});
  }

  template <class Space>
  void find_parents(plan_type& plan, const Space& space, const std::uint32_t* depths,
                    std::uint32_t max_depth, span<std::uint32_t> parents) {
    backend().fill_bytes(parents, 0xFF);
    expand_all(plan,
               detail::parent_job<Space, Policy::unroll>{space, depths, max_depth, parents.data()},
               space.vertices);
  }

  template <class Space>
  std::optional<std::vector<hop>> shortest_path(plan_type& plan, const Space& space,
                                                source_list sources, std::uint64_t target,
                                                const search_options& options) {
    detail::require_target(target, nodes());
    const std::uint32_t end = space.vertex_of(static_cast<node_id>(target));
    buffer<std::uint32_t> depths{backend(), space.vertices};
    find_depths(plan, space, sources, options, depths.data(), plan.summary.data());
    static_cast<void>(plans_.read_summary(plan));
    std::uint32_t length = 0;
    backend().copy_to_host(depths.view().subspan(end, 1), {&length, 1});
    if (length == unreached) return std::nullopt;

    buffer<std::uint32_t> parents{backend(), space.vertices};
    find_parents(plan, space, depths.data(), length, parents);
    depths = {};
    buffer<hop> hops{backend(), length};
    detail::for_each_index(backend(), 1,
                           detail::trace_hops<Space>{space, parents.data(), end, hops});
    expand_all(plan, detail::hop_kinds_job<Space>{space, hops.data()}, length);
    std::vector<hop> path = to_host(backend(), hops);
    for (hop& each : path)
      each = {space.node_of(each.from), space.node_of(each.to), each.kinds, each.inverse};
    return path;
  }

  detail::plan_cache<Backend, Layout, Policy> plans_;
};

}  // namespace vyre::graph
