// An analysis's values for an e-graph as it is. `saturate` takes an analysis too, and also runs its
// `modify`.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/name_table.hpp>
#include <vyre/egraph/analysis.hpp>
#include <vyre/egraph/detail/analysis/fixed_point.hpp>
#include <vyre/egraph/image.hpp>

namespace vyre::egraph {
namespace detail {

/// For each operator below `count`, the constant that it names.
[[nodiscard]] std::vector<constant> constants_named(const name_table& operators,
                                                    std::uint32_t count);

}  // namespace detail

/// The least fixed point, with a value for each class, in device memory. `operators` says which
/// leaves are constants. Throws errc::invalid_argument if the values do not settle. Synchronises
/// once.
template <class Policy = void, backend Backend, analysis Analysis>
[[nodiscard]] buffer<typename Analysis::value> analyse(const Backend& backend,
                                                       const image_view& graph,
                                                       const name_table& operators,
                                                       const Analysis& analysis) {
  const trace_range range = backend.trace("vyre::egraph::analyse");
  detail::require_columns(backend, graph);
  const auto constants =
      to_device(backend, detail::constants_named(operators, graph.operator_count));
  bulk primitives{backend};
  detail::use_lists uses{backend, primitives, graph};
  return detail::find_values<detail::policy_or_default<Policy, Backend>>(
             backend, graph, uses.view(), constants.data(), analysis)
      .values;
}

}  // namespace vyre::egraph
