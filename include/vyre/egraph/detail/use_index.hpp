// The way from a class to its parents, by which closure and extraction revisit only the rows that a
// change concerns.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>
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

}  // namespace vyre::egraph::detail
