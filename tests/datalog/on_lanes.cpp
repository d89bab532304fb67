// The kernels for warps on the CPU, which the runtime does not have.
#include "datalog/engines.hpp"

#if VYRE_TEST_LANES >= 32
#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_lanes.hpp>
#include <vyre/datalog.hpp>
#endif

namespace vyre::test {

std::optional<any_backend> open_lanes([[maybe_unused]] std::string_view name,
                                      [[maybe_unused]] std::uint64_t budget) {
#if VYRE_TEST_LANES >= 32
  if (name == "cpu32") return cpu_lanes_backend<32>{{.budget = budget}};
#endif
#if VYRE_TEST_LANES >= 64
  if (name == "cpu64") return cpu_lanes_backend<64>{{.budget = budget}};
#endif
  return std::nullopt;
}

datalog::model evaluate_on_lanes(const any_backend& backend, const datalog::program& rules,
                                 const datalog::facts& given, const datalog::options& asked,
                                 const datalog::detail::tuning& tuned) {
#if VYRE_TEST_LANES >= 32
  if (const auto* lanes = backend.target<cpu_lanes_backend<32>>())
    return datalog::detail::evaluation{*lanes, rules, given, asked, tuned}.run();
#endif
#if VYRE_TEST_LANES >= 64
  if (const auto* lanes = backend.target<cpu_lanes_backend<64>>())
    return datalog::detail::evaluation{*lanes, rules, given, asked, tuned}.run();
#endif
  return datalog::detail::evaluate_tuned(backend, rules, given, asked, tuned);
}

}  // namespace vyre::test
