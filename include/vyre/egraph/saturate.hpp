// Equality saturation. An iteration finds every match in the e-graph as it stands, applies them
// all, and closes the result; that repeats until nothing changes or a limit is met.
#pragma once

#include <vyre/core/backend.hpp>
#include <vyre/egraph/detail/saturation/saturation.hpp>
#include <vyre/egraph/match.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/saturation_options.hpp>

namespace vyre::egraph {

/// `graph` need not be closed, and is left as it is. A match is applied only if `guard(match)`, a
/// VYRE_HOST_DEVICE function object that may be asked twice. Synchronises once for each wave.
template <class Policy = void, backend Backend, class Guard = unguarded>
[[nodiscard]] saturation_result saturate(const Backend& backend, const image_view& graph,
                                         span<const rewrite> rewrites,
                                         const saturation_options& options = {},
                                         const Guard& guard = {}) {
  const trace_range range = backend.trace("vyre::egraph::saturate");
  return detail::saturation<Backend, detail::policy_or_default<Policy, Backend>, Guard>{
      backend, rewrites, options, guard}
      .run(graph);
}

}  // namespace vyre::egraph
