// The plans of one traversal over one graph. Each requested mode keeps its own, so that a captured
// graph's addresses stay valid whatever is asked later.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/detail/traverse/traversal_plan.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::graph::detail {

template <class Offset>
struct find_nonempty_rows {
  const Offset* offsets;
  node_id nodes;
  std::uint32_t* set;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t word) const {
    std::uint32_t bits = 0;
    const std::uint64_t first = word * bits_in_word;
    for (std::uint64_t node = first; node < first + bits_in_word && node < nodes; ++node) {
      if (offsets[node + 1] != offsets[node]) bits |= bit_of(static_cast<std::uint32_t>(node));
    }
    set[word] = bits;
  }
};

/// A backend, a graph, and the plans made for them.
template <class Backend, class Layout, class Policy>
class plan_cache {
 public:
  plan_cache(const Backend& backend, const graph_view<Layout>& graph, traversal kind)
      : backend_{backend}, graph_{graph}, kind_{kind} {
    const adjacency<Layout> sides[] = {graph.forward, graph.reverse};
    for (const adjacency<Layout>& rows : sides) {
      require_on_device(backend, rows.offsets, "offsets");
      require_on_device(backend, rows.targets, "targets");
      require_on_device(backend, rows.kinds, "kinds");
    }
  }

  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] const graph_view<Layout>& graph() const { return graph_; }
  [[nodiscard]] plan_cache_stats stats() const { return stats_; }

  /// A graph of no nodes is its own reverse.
  [[nodiscard]] bool has_reverse() const { return graph_.has_reverse() || graph_.nodes() == 0; }

  /// `output_bytes` are what the caller is about to allocate besides.
  traversal_plan<Policy>& get(mode wanted, direction towards, std::uint64_t output_bytes) {
    if (wanted > mode::dense_pull || wanted < mode::automatic) {
      throw error{errc::invalid_argument, "mode", "it is not one of graph::mode's values",
                  "pass one"};
    }
    if (!has_reverse() && towards == direction::backward)
      throw_needs_reverse("direction::backward");
    if (!has_reverse() && wanted == mode::dense_pull) throw_needs_reverse("mode::dense_pull");

    std::optional<traversal_plan<Policy>>& plan = plans_[static_cast<unsigned>(wanted)];
    backend_.count_plan(plan.has_value());
    ++(plan ? stats_.hits : stats_.misses);
    if (!plan) {
      plan = make(wanted, output_bytes);
      ++stats_.entries;
    }
    return *plan;
  }

  void clear() {
    for (auto& plan : plans_) plan.reset();
    stats_.entries = 0;
  }

  void require_sources(const source_list& sources) const {
    if (sources.data() != nullptr) {
      backend_.require_reachable(sources.data(), sources.size() * sizeof(node_id), "sources");
    }
  }

  /// Reads a search's summary, which is its one synchronisation, and throws for a bad source.
  [[nodiscard]] search_summary read_summary(const traversal_plan<Policy>& plan,
                                            bool has_owners = false) const {
    search_summary summary;
    backend_.copy_to_host(plan.summary.view(), {&summary, 1});
    if (summary.first_bad_source == no_bad_source) return summary;
    throw_bad_source(summary.first_bad_source, graph_.nodes(), has_owners);
  }

 private:
  [[nodiscard]] traversal_plan<Policy> make(mode wanted, std::uint64_t output_bytes) const {
    traversal_plan<Policy> plan{
        backend_, kind_, {graph_.nodes(), graph_.edges(), has_reverse()}, wanted, output_bytes};
    const std::uint64_t words = plan.entered.size() / 2;
    using finder = find_nonempty_rows<typename Layout::offset_type>;
    for_each_index(backend_, words,
                   finder{graph_.reverse.offsets.data(), graph_.nodes(), plan.entered.data()});
    for_each_index(
        backend_, words,
        finder{graph_.forward.offsets.data(), graph_.nodes(), plan.entered.data() + words});
    return plan;
  }

  Backend backend_;
  graph_view<Layout> graph_;
  traversal kind_;
  std::optional<traversal_plan<Policy>> plans_[static_cast<unsigned>(mode::dense_pull) + 1];
  plan_cache_stats stats_;
};

}  // namespace vyre::graph::detail
