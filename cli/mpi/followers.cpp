#include <optional>

#include "mpi/divided.hpp"
#include "mpi/roles.hpp"
#include "reach/kind_choice.hpp"

namespace vyre::cli {

void follow_reach(const reach_request& request, const common_options& options) {
  const auto searcher = make_divided_searcher(options.open());
  searcher->build({});
  std::optional<graph::path_query> query;
  if (request.path) query = kind_choice::query_for(*request.path);
  const reach_question question{
      {}, query ? &*query : nullptr, request.max_depth.value_or(graph::unreached)};

  if (request.to) {
    searcher->find_path(question, 0);
  } else {
    searcher->search(question, nullptr);
  }
}

void follow_induce(const common_options& options) {
  const auto share = make_divided_inducer(options.open());
  share->index({});
  share->rank({}, {}, 1);
}

}  // namespace vyre::cli
