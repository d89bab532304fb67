// Differential testing: runs one generic callable on two backends, seed after seed, and reports the
// first difference. It needs no test framework, and serves for users' kernels as for the library's.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <ostream>
#include <string>
#include <type_traits>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/error.hpp>
#include <vyre/testing/detail/first_difference.hpp>

namespace vyre::testing {

struct cross_check_options {
  std::uint64_t first_seed = 0;
  std::uint64_t runs = 100;  ///< At least 1.
};

/// True if the backends agreed on every seed.
struct [[nodiscard]] cross_check_result {
  std::optional<std::uint64_t> failed_seed;
  /// Such as "seed 7: result[12] is 5 on cuda and 4 on cpu".
  std::string message;

  explicit operator bool() const noexcept { return !failed_seed.has_value(); }

  friend std::ostream& operator<<(std::ostream& out, const cross_check_result& result) {
    return out << result.message;
  }
};

/// Compares `run(first, seed)` with `run(second, seed)`. `run` makes its input from the seed alone,
/// and returns host data: a value, or ranges, tuples and optionals of values.
///
/// An exception fails the check even if both backends would throw it, so that a test cannot pass by
/// doing nothing. To compare errors, catch them in `run` and return their code.
template <backend First, backend Second, class Run>
cross_check_result cross_check(const First& first, const Second& second, Run&& run,
                               cross_check_options options = {}) {
  static_assert(std::is_same_v<std::invoke_result_t<Run&, const First&, std::uint64_t>,
                               std::invoke_result_t<Run&, const Second&, std::uint64_t>>,
                "the result's type must not depend on the backend");
  if (options.runs == 0) {
    throw error{errc::invalid_argument, "cross_check", "runs is 0", "ask for at least one run"};
  }
  const std::string first_name{First::name};
  const std::string second_name{Second::name};
  for (std::uint64_t i = 0; i < options.runs; ++i) {
    const std::uint64_t seed = options.first_seed + i;
    const auto failure = [seed](const std::string& what) {
      return cross_check_result{seed, "seed " + std::to_string(seed) + ": " + what};
    };
    const std::string* running = &first_name;
    try {
      const auto first_result = run(first, seed);
      running = &second_name;
      if (const auto found = detail::first_difference(first_result, run(second, seed))) {
        return failure("result" + found->path + " is " + found->first + " on " + first_name +
                       " and " + found->second + " on " + second_name);
      }
    } catch (const std::exception& thrown) {
      return failure(*running + " threw: " + thrown.what());
    }
  }
  return {std::nullopt, first_name + " and " + second_name + " agree on " +
                            std::to_string(options.runs) + " seeds"};
}

}  // namespace vyre::testing
