// Brings the terms of an extraction to the host, without the rest of the e-graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/extract.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::io {
namespace detail {

template <class T>
struct gather_values {
  const T* values;
  const std::uint32_t* indices;
  T* gathered;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    gathered[index] = values[indices[index]];
  }
};

template <class Backend, class T>
buffer<T> gather(const Backend& backend, const T* values, const buffer<std::uint32_t>& indices) {
  buffer<T> gathered{backend, indices.size()};
  vyre::detail::for_each_index(backend, indices.size(),
                               gather_values<T>{values, indices.data(), gathered.data()});
  return gathered;
}

}  // namespace detail

/// Node n, alone in class n, is the row chosen for `best.dag[n]`, so `classes` can serve a
/// `term_writer` as its choice. `roots`, in host memory, are those that `best` was extracted for.
template <backend Backend>
[[nodiscard]] host_egraph fetch_terms(const Backend& backend, const egraph::image_view& image,
                                      const egraph::extraction& best,
                                      std::span<const egraph::class_id> roots) {
  backend.require_on_host(roots.data(), roots.size_bytes(), "roots");
  const auto rows = detail::gather(backend, best.rows.data(), best.dag);
  const auto of_rows = [&](span<const std::uint32_t> column) {
    return to_host(backend, detail::gather(backend, column.data(), rows));
  };
  host_egraph terms;
  terms.class_count = static_cast<std::uint32_t>(rows.size());
  terms.classes.resize(rows.size());
  std::iota(terms.classes.begin(), terms.classes.end(), 0U);
  terms.operators = of_rows(image.operators);
  const auto offsets = of_rows(image.child_offsets);
  const auto counts = of_rows(image.child_counts);
  std::vector<std::uint32_t> places;
  for (const std::uint32_t node : terms.classes) {
    for (std::uint32_t child = 0; child < counts[node]; ++child) {
      places.push_back(offsets[node] + child);
    }
    terms.child_offsets.push_back(static_cast<std::uint32_t>(places.size()));
  }
  terms.children =
      to_host(backend, detail::gather(backend, image.children.data(), to_device(backend, places)));
  terms.roots.assign(roots.begin(), roots.end());

  const auto dag = to_host(backend, best.dag);
  std::vector<std::uint32_t> by_class = terms.classes;
  const auto class_of = [&](std::uint32_t node) { return dag[node]; };
  std::ranges::sort(by_class, {}, class_of);
  const auto renumber = [&](egraph::class_id& id) {
    const auto found = std::ranges::lower_bound(by_class, id, {}, class_of);
    if (found == by_class.end() || dag[*found] != id) {
      throw error{errc::invalid_argument, "class " + std::to_string(id),
                  "it is not in the extracted DAG", "pass the image and roots of that extraction"};
    }
    id = *found;
  };
  std::ranges::for_each(terms.children, renumber);
  std::ranges::for_each(terms.roots, renumber);
  return terms;
}

}  // namespace vyre::io
