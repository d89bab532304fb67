// cross_check as a test assertion, against the one-lane CPU backend. VYRE_SEED sets the first seed,
// to repeat a failure.
#pragma once

#include <gtest/gtest.h>
#include <cstdint>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/testing/cross_check.hpp>

#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {

/// Whether `run(backend, seed)` equals `run(cpu_backend, seed)` for `runs` seeds.
template <class Backend, class Run>
::testing::AssertionResult agrees_with_cpu(const Backend& backend, std::uint64_t runs,
                                           const Run& run) {
  const auto result = testing::cross_check(backend, cpu_backend{}, run,
                                           {.first_seed = number_from_environment("VYRE_SEED", 0),
                                            .runs = number_from_environment("VYRE_RUNS", runs)});
  return ::testing::AssertionResult{static_cast<bool>(result)} << result;
}

}  // namespace vyre::test
