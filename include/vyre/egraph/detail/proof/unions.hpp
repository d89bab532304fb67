// Unions that no rewrite made: the caller's, or an analysis's.
#pragma once

#include <cstdint>

#include <vyre/egraph/detail/proof/recorder.hpp>

namespace vyre::egraph::detail {

struct apply_unions {
  const class_pair* unions;
  union_find classes;
  reason why;
  node_numbering numbering;
  axiom* links;  ///< Or null.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const class_pair own = unions[index];
    classes.unite(ctx, own.one, own.other);
    if (links != nullptr)
      links[index] = {why, numbering.of_class(own.one), numbering.of_class(own.other), {}};
  }
};

/// Returns their links, if there is a history.
template <class Backend, class Policy>
stage_links unite_classes(recorder<Backend, Policy>& closer, loose_rows& loose,
                          const ancestry& base, span<const class_pair> unions, reason why) {
  stage_links links{.axioms = {closer.backend(), closer.records() != nullptr ? unions.size() : 0}};
  for_each_index(closer.backend(), unions.size(),
                 apply_unions{unions.data(),
                              {loose.parents.data()},
                              why,
                              node_numbering::after(base),
                              links.axioms.data()});
  return links;
}

}  // namespace vyre::egraph::detail
