#include "reach/searcher.hpp"

#include <vyre/core/buffer.hpp>
#include <vyre/runtime/graph.hpp>

#include "mpi/divided.hpp"

namespace vyre::cli {
namespace {

class local_searcher final : public reach_searcher {
 public:
  explicit local_searcher(const any_backend& backend) : backend_{backend} {}

  void build(const host_graph& edges) override {
    const auto sources = to_device(backend_, edges.sources);
    const auto targets = to_device(backend_, edges.targets);
    const auto masks = to_device(backend_, edges.masks);
    graph_ = graph::build(backend_, {edges.nodes, sources, targets, masks},
                          {.reverse = edges.needs_reverse});
  }

  graph::search_summary search(const reach_question& question,
                               std::vector<std::uint32_t>* depths) override {
    graph::any_searcher searcher{backend_, graph_.view()};
    const auto sources = to_device(backend_, question.sources);
    const graph::search_result found =
        question.query != nullptr
            ? searcher.search(sources.view(), *question.query, {.max_depth = question.max_depth})
            : searcher.search(sources.view(), {.max_depth = question.max_depth});
    if (depths != nullptr) *depths = to_host(backend_, found.depths);
    return found.summary;
  }

  std::optional<std::vector<graph::hop>> find_path(const reach_question& question,
                                                   graph::node_id target) override {
    graph::any_searcher searcher{backend_, graph_.view()};
    const auto sources = to_device(backend_, question.sources);
    if (question.query == nullptr) {
      return searcher.find_path(sources.view(), target, {.max_depth = question.max_depth});
    }
    return searcher.find_path(sources.view(), target, *question.query,
                              {.max_depth = question.max_depth});
  }

 private:
  any_backend backend_;
  graph::resident_graph<graph::runtime_layout> graph_;
};

}  // namespace

std::unique_ptr<reach_searcher> make_searcher(const any_backend& backend, int ranks) {
  return ranks > 1 ? make_divided_searcher(backend) : std::make_unique<local_searcher>(backend);
}

}  // namespace vyre::cli
