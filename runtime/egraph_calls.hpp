// The calls of <vyre/runtime/egraph.hpp> as an interface, and over one backend.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/io/fetch_terms.hpp>
#include <vyre/runtime/egraph.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

class egraph_calls : public interface {
 public:
  virtual egraph::loaded_image load(const egraph::node_list& nodes) = 0;
  virtual egraph::closed_image close(const egraph::image_view& graph,
                                     span<const egraph::class_pair> unions) = 0;
  virtual egraph::closed_image extend(const egraph::image_view& graph,
                                      const egraph::node_list& nodes,
                                      span<const egraph::class_pair> unions,
                                      egraph::history* past) = 0;
  virtual egraph::saturation_result saturate(const egraph::image_view& graph,
                                             const egraph::ruleset& rules, name_table& operators,
                                             const egraph::saturation_options& options) = 0;
  virtual egraph::extraction extract(const egraph::image_view& graph,
                                     span<const egraph::class_id> roots) = 0;
  virtual egraph::extraction extract(const egraph::image_view& graph,
                                     span<const egraph::class_id> roots,
                                     span<const double> costs) = 0;
  virtual egraph::extraction extract_dag(const egraph::image_view& graph,
                                         span<const egraph::class_id> roots,
                                         span<const double> costs,
                                         const egraph::dag_options& options) = 0;
  virtual io::host_egraph fetch_terms(const egraph::image_view& graph,
                                      const egraph::extraction& best,
                                      std::span<const egraph::class_id> roots) = 0;
  virtual buffer<double> gather(const double* values, span<const std::uint32_t> ids) = 0;
  virtual buffer<std::uint32_t> gather(const std::uint32_t* values,
                                       span<const std::uint32_t> ids) = 0;
};

template <class Backend>
class calls_on<egraph_calls, Backend> final : public egraph_calls {
 public:
  explicit calls_on(const Backend& backend) : backend_{backend} {}

  egraph::loaded_image load(const egraph::node_list& nodes) override {
    return egraph::load(backend_, nodes);
  }

  egraph::closed_image close(const egraph::image_view& graph,
                             span<const egraph::class_pair> unions) override {
    return egraph::close(backend_, graph, unions);
  }

  egraph::closed_image extend(const egraph::image_view& graph, const egraph::node_list& nodes,
                              span<const egraph::class_pair> unions,
                              egraph::history* past) override {
    return egraph::extend(backend_, graph, nodes, unions, past);
  }

  egraph::saturation_result saturate(const egraph::image_view& graph, const egraph::ruleset& rules,
                                     name_table& operators,
                                     const egraph::saturation_options& options) override {
    return egraph::saturate(backend_, graph, rules, operators, options);
  }

  egraph::extraction extract(const egraph::image_view& graph,
                             span<const egraph::class_id> roots) override {
    return egraph::extract(backend_, graph, roots);
  }

  egraph::extraction extract(const egraph::image_view& graph, span<const egraph::class_id> roots,
                             span<const double> costs) override {
    return egraph::extract(backend_, graph, roots, costs);
  }

  egraph::extraction extract_dag(const egraph::image_view& graph,
                                 span<const egraph::class_id> roots, span<const double> costs,
                                 const egraph::dag_options& options) override {
    return egraph::extract_dag(backend_, graph, roots, costs, options);
  }

  io::host_egraph fetch_terms(const egraph::image_view& graph, const egraph::extraction& best,
                              std::span<const egraph::class_id> roots) override {
    return io::fetch_terms(backend_, graph, best, roots);
  }

  buffer<double> gather(const double* values, span<const std::uint32_t> ids) override {
    return io::detail::gather(backend_, values, ids);
  }

  buffer<std::uint32_t> gather(const std::uint32_t* values,
                               span<const std::uint32_t> ids) override {
    return io::detail::gather(backend_, values, ids);
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
