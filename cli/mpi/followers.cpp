#include <optional>

#include "backends/choose.hpp"
#include "induce/any_inducer.hpp"
#include "mpi/roles.hpp"
#include "reach/any_searcher.hpp"
#include "reach/kind_choice.hpp"

namespace vyre::cli {

void follow_reach(const reach_request& request, const common_options& options) {
  const auto searcher = make_on_chosen_backend<any_searcher>(options);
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
  const auto inducer = make_on_chosen_backend<any_inducer>(options);
  inducer->index({});
  inducer->rank({}, {}, 1);
}

}  // namespace vyre::cli
