// Evaluates a program on facts in device memory. It sorts, so the file that calls it also includes
// its backend's bulk header.
#pragma once

#include <vyre/core/backend.hpp>
#include <vyre/datalog/detail/run/evaluation.hpp>
#include <vyre/datalog/facts.hpp>
#include <vyre/datalog/model.hpp>
#include <vyre/datalog/options.hpp>
#include <vyre/datalog/program.hpp>

namespace vyre::datalog {

/// The least model, the same on every backend. It synchronises a few times for each stratum and
/// whenever a table grows, but not for each round, and last of all.
///
/// Throws errc::invalid_argument for facts that do not fit the program, and for a division by zero.
/// errc::out_of_budget, errc::out_of_memory and errc::limit_exceeded name the relation that grew.
template <class Policy = void, backend Backend>
[[nodiscard]] model evaluate(const Backend& backend, const program& rules, const facts& given = {},
                             const options& asked = {}) {
  using policy = detail::policy_or<Policy, default_policy<Backend>>;
  return detail::evaluation<Backend>{backend, rules, given, asked, detail::tuning_of<policy>}.run();
}

}  // namespace vyre::datalog
