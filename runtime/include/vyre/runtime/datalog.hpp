// Datalog on a backend that is chosen at run time.
#pragma once

#include <vyre/datalog/facts.hpp>
#include <vyre/datalog/model.hpp>
#include <vyre/datalog/options.hpp>
#include <vyre/datalog/program.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::datalog {

/// That of <vyre/datalog.hpp> with the default policy, for `cpu_backend` or the GPU's backend.
/// Throws errc::unsupported for another.
[[nodiscard]] model evaluate(const any_backend& backend, const program& rules,
                             const facts& given = {}, const options& asked = {});

namespace detail {

[[nodiscard]] model evaluate_tuned(const any_backend& backend, const program& rules,
                                   const facts& given, const options& asked, const tuning& tuned);

}  // namespace detail
}  // namespace vyre::datalog
