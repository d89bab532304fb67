// Congruence closure: after a batch of unions, merges every two classes that hold nodes with one
// operator and the same children, and drops the repeated nodes.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/egraph/detail/closure/rebuild.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {

/// Two classes to be merged.
struct class_pair {
  class_id one;
  class_id other;
};

namespace detail {

struct check_unions {
  span<const class_pair> unions;
  std::uint32_t classes;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    found.require(unions[index].one < classes && unions[index].other < classes, index);
  }
};

struct apply_unions {
  const class_pair* unions;
  union_find classes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    classes.unite(ctx, unions[index].one, unions[index].other);
  }
};

}  // namespace detail

/// `unions` is in device memory, and `graph` is left as it is. Of congruent rows the first stays.
/// Synchronises once, and once more to check any unions, whatever the depth of the closure.
template <class Policy = void, backend Backend>
[[nodiscard]] closed_image close(const Backend& backend, const image_view& graph,
                                 span<const class_pair> unions = {}) {
  const trace_range range = backend.trace("vyre::egraph::close");
  detail::require_columns(backend, graph);
  detail::require_on_device(backend, unions, "unions");
  const detail::inspection found =
      detail::inspect(backend, unions.size(), detail::check_unions{unions, graph.class_count()});
  if (found.any_bad()) detail::throw_no_such_class("unions", found.first_bad, graph.class_count());

  detail::loose_rows loose = detail::loose_rows::of(backend, graph);
  detail::for_each_index(backend, unions.size(),
                         detail::apply_unions{unions.data(), {loose.parents.data()}});
  bulk primitives{backend};
  return detail::rebuild<detail::policy_or_default<Policy, Backend>>(
      backend, primitives, std::move(loose), /*with_row_map=*/true);
}

}  // namespace vyre::egraph
