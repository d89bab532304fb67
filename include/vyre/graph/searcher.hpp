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
/// `reserve`, `release` and `plan_cache` come from its base.
template <backend Backend, class Layout = layout<>, class Policy = default_policy<Backend>>
class searcher : public detail::traverser<Backend, Layout, Policy> {
  using base = detail::traverser<Backend, Layout, Policy>;
  using base::backend_, base::graph_, base::nodes, base::plan_in;
  using plan_type = detail::traversal_plan<Policy>;

 public:
  /// The graph's arrays must outlive this object, and must not change.
  searcher(const Backend& backend, const graph_view<Layout>& graph)
      : base{backend, graph, traversal::search} {}

  /// Synchronises once.
  [[nodiscard]] search_result search(source_list sources, const search_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::search");
    return search_owning(sources, options, /*with_parents=*/false);
  }

  /// The same, and one more pass over the reached nodes' edges.
  [[nodiscard]] search_result search_with_parents(source_list sources,
                                                  const search_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::search_with_parents");
    return search_owning(sources, options, /*with_parents=*/true);
  }

  /// Does not synchronise. After `reserve` it does not allocate, and can be captured in a graph.
  void search_async(source_list sources, const search_output& output,
                    const search_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::search_async");
    detail::require_array(backend_, output.depths, nodes(), "depths");
    if (!output.parents.empty())
      detail::require_array(backend_, output.parents, nodes(), "parents");
    if (output.summary != nullptr)
      backend_.require_reachable(output.summary, sizeof(search_summary), "summary");
    run(plan_for(options, 0), sources, output, options);
  }

  /// A node's depth is the length of the shortest matching path to it, so a source has one only if
  /// such a path ends there. Allocates its scratch memory for the call, and synchronises once.
  [[nodiscard]] search_result search(source_list sources, const path_query& query,
                                     const path_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::search");
    const detail::resident_automaton automaton{backend_, query.automaton()};
    const detail::product_space<Layout> space = automaton.times(graph_);
    plan_type plan = product_plan(space, std::uint64_t{space.vertices} + nodes());
    buffer<std::uint32_t> of_vertices{backend_, space.vertices};
    search_result result{{backend_, nodes()}, {}, {}};
    find_depths(plan, space, sources, {.max_depth = options.max_depth}, of_vertices.data(),
                plan.summary.data());
    backend_.launch(detail::striding_grid(backend_, nodes()),
                    detail::project_depths{of_vertices.data(), space.vertex_of(1), result.depths,
                                           plan.summary.data()});
    result.summary = this->read_summary(plan);
    return result;
  }

  /// The path along the parents from a source to `target`, if it is reached. Of parallel edges, a
  /// hop gives the least mask. Synchronises three times at most.
  [[nodiscard]] std::optional<std::vector<hop>> find_path(source_list sources, std::uint64_t target,
                                                          const search_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::find_path");
    return shortest_path(plan_for(options, 2), space_of(options), sources, target, options);
  }

  /// A shortest matching path. Going back from the target, each tie goes to the least node id.
  [[nodiscard]] std::optional<std::vector<hop>> find_path(source_list sources, std::uint64_t target,
                                                          const path_query& query,
                                                          const path_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::find_path");
    const detail::resident_automaton automaton{backend_, query.automaton()};
    const detail::product_space<Layout> space = automaton.times(graph_);
    plan_type plan = product_plan(space, 2 * std::uint64_t{space.vertices});
    return shortest_path(plan, space, sources, target, {.max_depth = options.max_depth});
  }

 private:
  [[nodiscard]] detail::graph_space<Layout> space_of(const search_options& options) const {
    return {graph_, options.kinds, options.direction};
  }

  plan_type& plan_for(const search_options& options, std::uint64_t output_arrays) {
    return plan_in(options.mode, options.direction,
                   output_arrays * nodes() * sizeof(std::uint32_t));
  }

  search_result search_owning(source_list sources, const search_options& options,
                              bool with_parents) {
    plan_type& plan = plan_for(options, with_parents ? 2 : 1);
    search_result result{{backend_, nodes()}, {backend_, with_parents ? nodes() : 0}, {}};
    run(plan, sources, {result.depths, result.parents}, options);
    result.summary = this->read_summary(plan);
    return result;
  }

  void run(plan_type& plan, source_list sources, const search_output& output,
           const search_options& options) {
    find_depths(plan, space_of(options), sources, options, output.depths.data(),
                output.summary != nullptr ? output.summary : plan.summary.data());
    if (output.parents.empty()) return;
    find_parents(plan, space_of(options), output.depths.data(), options.max_depth, output.parents);
  }

  [[nodiscard]] plan_type product_plan(const detail::product_space<Layout>& space,
                                       std::uint64_t output_words) const {
    return {backend_,
            traversal::search,
            {space.vertices, space.edges, false},
            mode::automatic,
            output_words * sizeof(std::uint32_t)};
  }

  template <class Space>
  void find_depths(plan_type& plan, const Space& space, source_list sources,
                   const search_options& options, std::uint32_t* depths, search_summary* summary) {
    this->require_sources(sources);
    plan.run(backend_,
             detail::search_machine<Space, detail::bit_labels, Policy>{
                 space, plan.bits(depths), plan.for_search(options.direction, Policy::pull_ratio),
                 sources, options.max_depth, summary});
  }

  template <class Job>
  void expand_all(plan_type& plan, const Job& job, std::uint64_t segments) {
    plan.run(backend_, detail::expand_all<detail::expansion<Policy::warp_degree>, Job>{
                           {plan.list.data()}, job, static_cast<std::uint32_t>(segments)});
  }

  template <class Space>
  void find_parents(plan_type& plan, const Space& space, const std::uint32_t* depths,
                    std::uint32_t max_depth, span<std::uint32_t> parents) {
    backend_.fill_bytes(parents, 0xFF);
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
    buffer<std::uint32_t> depths{backend_, space.vertices};
    find_depths(plan, space, sources, options, depths.data(), plan.summary.data());
    static_cast<void>(this->read_summary(plan));
    const std::uint32_t length = detail::read_element(backend_, depths.data() + end);
    if (length == unreached) return std::nullopt;

    buffer<std::uint32_t> parents{backend_, space.vertices};
    find_parents(plan, space, depths.data(), length, parents);
    depths = {};
    buffer<hop> hops{backend_, length};
    detail::for_each_index(backend_, 1,
                           detail::trace_hops<Space>{space, parents.data(), end, hops});
    expand_all(plan, detail::hop_kinds_job<Space>{space, hops.data()}, length);
    std::vector<hop> path = to_host(backend_, hops);
    for (hop& each : path)
      each = {space.node_of(each.from), space.node_of(each.to), each.kinds, each.inverse};
    return path;
  }
};

}  // namespace vyre::graph
