// The calls of <vyre/runtime/graph.hpp> as interfaces, and over one backend.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <vyre/runtime/graph.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

class erased_searcher : public interface {
 public:
  virtual graph::search_result search(graph::source_list sources,
                                      const graph::search_options& options) = 0;
  virtual graph::search_result search_with_parents(graph::source_list sources,
                                                   const graph::search_options& options) = 0;
  virtual graph::search_result search(graph::source_list sources, const graph::path_query& query,
                                      const graph::path_options& options) = 0;
  virtual std::optional<std::vector<graph::hop>> find_path(
      graph::source_list sources, std::uint64_t target, const graph::search_options& options) = 0;
  virtual std::optional<std::vector<graph::hop>> find_path(graph::source_list sources,
                                                           std::uint64_t target,
                                                           const graph::path_query& query,
                                                           const graph::path_options& options) = 0;
};

template <class Backend>
class searcher_on final : public erased_searcher {
 public:
  searcher_on(const Backend& backend, const graph::graph_view<graph::runtime_layout>& view)
      : searcher_{backend, view} {}

  graph::search_result search(graph::source_list sources,
                              const graph::search_options& options) override {
    return searcher_.search(sources, options);
  }

  graph::search_result search_with_parents(graph::source_list sources,
                                           const graph::search_options& options) override {
    return searcher_.search_with_parents(sources, options);
  }

  graph::search_result search(graph::source_list sources, const graph::path_query& query,
                              const graph::path_options& options) override {
    return searcher_.search(sources, query, options);
  }

  std::optional<std::vector<graph::hop>> find_path(graph::source_list sources, std::uint64_t target,
                                                   const graph::search_options& options) override {
    return searcher_.find_path(sources, target, options);
  }

  std::optional<std::vector<graph::hop>> find_path(graph::source_list sources, std::uint64_t target,
                                                   const graph::path_query& query,
                                                   const graph::path_options& options) override {
    return searcher_.find_path(sources, target, query, options);
  }

 private:
  graph::searcher<Backend, graph::runtime_layout> searcher_;
};

class graph_calls : public interface {
 public:
  virtual graph::resident_graph<graph::runtime_layout> build(
      const graph::edge_list<graph::runtime_layout>& edges, graph::build_options options) = 0;
  virtual std::unique_ptr<erased_searcher> make_searcher(
      const graph::graph_view<graph::runtime_layout>& view) = 0;
};

template <class Backend>
class calls_on<graph_calls, Backend> final : public graph_calls {
 public:
  explicit calls_on(const Backend& backend) : backend_{backend} {}

  graph::resident_graph<graph::runtime_layout> build(
      const graph::edge_list<graph::runtime_layout>& edges, graph::build_options options) override {
    return {backend_, edges, options};
  }

  std::unique_ptr<erased_searcher> make_searcher(
      const graph::graph_view<graph::runtime_layout>& view) override {
    return std::make_unique<searcher_on<Backend>>(backend_, view);
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
