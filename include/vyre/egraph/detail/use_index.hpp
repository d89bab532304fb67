// The way from a class to its parents, by which closure, analyses and extraction revisit only the
// rows that a change concerns.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// For each class, the rows that have it as a child: once for each time that they do.
struct use_index {
  enum class pass : std::uint8_t { count, list };

  std::uint32_t* offsets;  ///< Counts at first, then ends, and starts once `rows` is filled.
  row_id* rows;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t count(class_id child) const {
    return offsets[child + 1] - offsets[child];
  }

  /// Each use is entered in both passes. Between them, a prefix sum turns the counts into ends.
  template <class Context>
  VYRE_HOST_DEVICE void enter(Context& ctx, pass now, class_id child, row_id row) const {
    if (now == pass::count) {
      relaxed::add(ctx, offsets + child, 1);
    } else {
      rows[relaxed::add(ctx, offsets + child, ~0U) - 1] = row;
    }
  }
};

struct index_uses {
  image_view graph;
  use_index uses;
  use_index::pass now;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const auto row = static_cast<row_id>(index);
    for (const class_id child : graph.children_of(row)) uses.enter(ctx, now, child, row);
  }
};

/// The owner of an image's index.
class use_lists {
 public:
  template <class Backend>
  use_lists(const Backend& backend, bulk<Backend>& primitives, const image_view& graph)
      : offsets_{filled<std::uint32_t>(backend, std::uint64_t{graph.class_count()} + 2, 0)},
        rows_{backend, graph.children.size()} {
    for_each_index(backend, graph.rows(),
                   index_uses{graph, {offsets_.data(), nullptr}, use_index::pass::count});
    primitives.exclusive_scan(offsets_, offsets_.view());
    for_each_index(backend, graph.rows(), index_uses{graph, view(), use_index::pass::list});
  }

  /// One place further on, an exclusive sum of the counts holds their ends.
  [[nodiscard]] use_index view() { return {offsets_.data() + 1, rows_.data()}; }

 private:
  buffer<std::uint32_t> offsets_;
  buffer<row_id> rows_;
};

}  // namespace vyre::egraph::detail
