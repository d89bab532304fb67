// An e-graph on the device with its roots and goals, and host memory on both sides of each call. A
// call that throws leaves it as it was.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <vyre/egraph/dag_options.hpp>
#include <vyre/egraph/explain.hpp>
#include <vyre/egraph/ruleset.hpp>
#include <vyre/egraph/saturation_options.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {

struct egraph_size {
  std::uint32_t classes = 0;
  std::uint32_t nodes = 0;
};

/// From the classes and nodes that it had, and then those that were added, to those of `fetch`.
struct closure_maps {
  std::vector<egraph::class_id> classes;
  std::vector<egraph::row_id> nodes;
};

struct saturation_end {
  egraph::stop_reason stop{};
  std::uint64_t iterations = 0;
};

struct held_goal {
  io::stated_goal stated;
  egraph::goal goal;
  bool is_proved = false;
};

struct spelled_step {
  std::string rule;  ///< `-` for the term that a proof starts from.
  std::string term;
};

/// With no costs of either kind, each node costs 1.
struct extraction_request {
  /// For the nodes just loaded, or after a change for those of `fetch`.
  std::span<const double> node_costs{};
  std::span<const double> operator_costs{};
  std::optional<egraph::dag_options> dag{};  ///< It needs costs.
  bool with_terms = true;                    ///< Or else only the two sums.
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
  /// One that keeps a history is only ever added to, and never loaded.
  explicit held_egraph(const any_backend& backend, bool keeps_history = false) : backend_{backend} {
    if (keeps_history) history_.emplace();
  }

  void load(const io::host_egraph& graph);

  /// Also closes the e-graph. The maps cross to the host only if `maps` is given.
  void add(const io::problem& more, closure_maps* maps = nullptr);

  /// The goals are those that are not proved yet.
  saturation_end saturate(const egraph::ruleset& rules, name_table& operators,
                          egraph::saturation_options options);

  best_terms extract(const extraction_request& request);

  /// Empty, unless the two terms are present in one class. It needs a history.
  std::vector<spelled_step> explain(const egraph::term& left, const egraph::term& right,
                                    name_table& operators);

  [[nodiscard]] io::host_egraph fetch() const;
  [[nodiscard]] egraph_size size() const;
  [[nodiscard]] const std::vector<egraph::class_id>& roots() const { return roots_; }
  [[nodiscard]] const std::vector<held_goal>& goals() const { return goals_; }
  [[nodiscard]] bool keeps_history() const { return history_.has_value(); }
  [[nodiscard]] const any_backend& backend() const { return backend_; }

 private:
  [[nodiscard]] egraph::image_view view() const { return held_.graph.view(); }
  [[nodiscard]] egraph::history* history() { return history_ ? &*history_ : nullptr; }
  [[nodiscard]] buffer<double> row_costs(const extraction_request& request) const;
  void replace(egraph::image graph, std::span<const egraph::class_id> class_map);

  any_backend backend_;
  egraph::loaded_image held_;
  std::vector<egraph::class_id> roots_;
  std::vector<held_goal> goals_;
  std::optional<egraph::history> history_;
  std::optional<egraph::explainer> explainer_;  ///< Of the history as it is.
};

}  // namespace vyre::detail
