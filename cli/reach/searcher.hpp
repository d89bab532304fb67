// A graph and its searcher, in one process or over several ranks, with host memory on both sides.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <vyre/graph/options.hpp>
#include <vyre/graph/path_query.hpp>
#include <vyre/graph/view.hpp>

#include "common_options.hpp"

namespace vyre::cli {

/// The edges that a search may take.
struct host_graph {
  graph::node_id nodes = 0;
  std::vector<graph::node_id> sources;
  std::vector<graph::node_id> targets;
  std::vector<std::uint64_t> masks;  ///< Only for a path query.
  bool needs_reverse = false;
};

struct reach_question {
  std::vector<graph::node_id> sources;
  const graph::path_query* query = nullptr;
  std::uint32_t max_depth = graph::unreached;
};

class reach_searcher {
 public:
  reach_searcher() = default;
  reach_searcher(const reach_searcher&) = delete;
  reach_searcher& operator=(const reach_searcher&) = delete;
  virtual ~reach_searcher() = default;

  /// Before any search.
  virtual void build(const host_graph& edges) = 0;

  /// The depths cross to the host only if `depths` is given.
  virtual graph::search_summary search(const reach_question& question,
                                       std::vector<std::uint32_t>* depths) = 0;

  virtual std::optional<std::vector<graph::hop>> find_path(const reach_question& question,
                                                           graph::node_id target) = 0;
};

std::unique_ptr<reach_searcher> make_searcher(const any_backend& backend, int ranks);

}  // namespace vyre::cli
