// Equality saturation. An iteration finds every match in the e-graph as it stands, applies them
// all, and closes the result; that repeats until nothing changes, or the goals or a limit are met.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/name_table.hpp>
#include <vyre/egraph/analysis.hpp>
#include <vyre/egraph/class_editor.hpp>
#include <vyre/egraph/detail/saturation/saturation.hpp>
#include <vyre/egraph/match.hpp>
#include <vyre/egraph/ruleset.hpp>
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
      backend, {graph, rewrites, options}, guard}
      .run();
}

/// The same with folding, and with an analysis. With either, leaves are constants by their names in
/// `operators`, which gets those of new ones, and two constants in one class are
/// errc::invalid_argument. A guard may take the analysis's value of each class as a second
/// argument.
template <class Policy = void, backend Backend, class Guard = unguarded,
          class Analysis = no_analysis>
  requires std::is_same_v<Analysis, no_analysis> || analysis<Analysis>
[[nodiscard]] saturation_result saturate(const Backend& backend, const image_view& graph,
                                         const ruleset& rules, name_table& operators,
                                         saturation_options options = {}, const Guard& guard = {},
                                         const Analysis& analysis = {}) {
  using policy = detail::policy_or_default<Policy, Backend>;
  using analyser = detail::analyser<Backend, policy, Analysis>;
  const trace_range range = backend.trace("vyre::egraph::saturate");
  analyser analyses{backend, rules, operators, analysis};
  std::vector<rewrite> rewrites = rules.rewrites;
  std::vector<goal> goals(options.goals.begin(), options.goals.end());
  if (const detail::constant_table* const constants = analyses.table()) {
    for (rewrite& each : rewrites) constants->rename(each);
    for (goal& each : goals) constants->rename(each.right);
  }
  options.goals = goals;
  return detail::saturation<Backend, policy, Guard, analyser>{
      backend, {graph, rewrites, options, rules.prunes}, guard, std::move(analyses)}
      .run();
}

}  // namespace vyre::egraph
