// Brings the terms of an extraction to the host, without the rest of the e-graph.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/extract.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::io {
namespace detail {

template <class Backend, class T>
buffer<T> gather(const Backend& backend, const T* values, span<const std::uint32_t> indices) {
  buffer<T> gathered{backend, indices.size()};
  vyre::detail::for_each_index(backend, indices.size(),
                               vyre::detail::gather<T>{values, indices.data(), gathered.data()});
  return gathered;
}

/// Replaces each child and root by its place in `dag`.
void renumber_classes(host_egraph& terms, std::span<const egraph::class_id> dag);

}  // namespace detail

/// Node n, alone in class n, is the row chosen for `best.dag[n]`, so `classes` can serve a
/// `term_writer` as its choice. `roots`, in host memory, are those that `best` was extracted for.
template <backend Backend>
[[nodiscard]] host_egraph fetch_terms(const Backend& backend, const egraph::image_view& image,
                                      const egraph::extraction& best,
                                      std::span<const egraph::class_id> roots) {
  vyre::detail::require_on_host(backend, roots, "roots");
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

  detail::renumber_classes(terms, to_host(backend, best.dag));
  return terms;
}

}  // namespace vyre::io
