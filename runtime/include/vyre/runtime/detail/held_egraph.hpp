// An e-graph on the device and its roots, with host memory on both sides of each call.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/saturation_options.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {

struct egraph_size {
  std::uint32_t classes = 0;
  std::uint32_t nodes = 0;
};

/// From the classes and nodes that were loaded to those of `fetch`.
struct closure_maps {
  std::vector<egraph::class_id> classes;
  std::vector<egraph::row_id> nodes;
};

struct saturation_end {
  egraph::stop_reason stop{};
  std::uint64_t iterations = 0;
};

struct best_terms {
  double tree_cost = 0;
  double dag_cost = 0;
  std::vector<double> root_costs{};
  io::host_egraph dag{};  ///< As from `io::fetch_terms`.
  /// For each node of `dag`, the one that was loaded; none if the graph has changed since.
  std::vector<std::uint32_t> sources{};
};

class held_egraph {
 public:
  explicit held_egraph(const any_backend& backend) : backend_{backend} {}

  void load(const io::host_egraph& graph);

  /// Straight after `load`. The maps cross to the host only if `maps` is given.
  void close(closure_maps* maps);

  saturation_end saturate(std::span<const egraph::rewrite> rewrites,
                          const egraph::saturation_options& options);

  /// `costs` are for the nodes just loaded, or after a change for those of `fetch`. With none, each
  /// node costs 1. Without `with_terms`, only the two sums are given.
  best_terms extract(std::span<const double> costs, bool with_terms);

  [[nodiscard]] io::host_egraph fetch() const;
  [[nodiscard]] egraph_size size() const;
  [[nodiscard]] const std::vector<egraph::class_id>& roots() const { return roots_; }
  [[nodiscard]] const any_backend& backend() const { return backend_; }

 private:
  [[nodiscard]] egraph::image_view view() const { return held_.graph.view(); }
  void replace(egraph::image graph, const buffer<egraph::class_id>& class_map);

  any_backend backend_;
  egraph::loaded_image held_;
  std::vector<egraph::class_id> roots_;
};

}  // namespace vyre::detail
