// The search of <vyre/runtime/extract_dag.hpp> as an interface, and over one backend. The least
// trees come from the e-graphs' own calls, so that their kernels are compiled once.
#pragma once

#include <utility>

#include <vyre/egraph/detail/annealing/search.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

class extract_dag_calls : public interface {
 public:
  virtual egraph::extraction improve(const egraph::image_view& graph,
                                     span<const egraph::class_id> roots, span<const double> costs,
                                     egraph::extraction least_trees,
                                     const egraph::dag_options& options) = 0;
};

template <class Backend>
class calls_on<extract_dag_calls, Backend> final : public extract_dag_calls {
 public:
  explicit calls_on(const Backend& backend) : backend_{backend} {}

  egraph::extraction improve(const egraph::image_view& graph, span<const egraph::class_id> roots,
                             span<const double> costs, egraph::extraction least_trees,
                             const egraph::dag_options& options) override {
    return egraph::detail::annealing::improve(backend_, graph, roots, costs, std::move(least_trees),
                                              options);
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
