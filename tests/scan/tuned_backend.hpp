// An `any_backend` with a policy, whose kernels executors.cpp compiles once for all test programs.
#pragma once

#include <cstdint>
#include <memory>

#include <vyre/runtime/any_backend.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>

#include "support/effort.hpp"

namespace vyre::test {

enum class tuning : std::uint8_t {
  standard,
  /// Rows of 16 bytes, small blocks and the other lane word, so that small inputs reach every path.
  tiny,
};

/// At 64 lanes one policy has to do, to keep the build short.
template <class Backend>
constexpr bool is_tiny(tuning policy) {
  return policy == tuning::tiny || Backend::lanes == 64;
}

/// Records double a scanner's kernels, so a backend with many of those gets them for one policy.
template <class Backend>
constexpr bool has_record_kernels(bool tiny) {
  return Backend::lanes == 1 || tiny == is_simulated<Backend>;
}

template <class Backend>
std::unique_ptr<scan::detail::executor_base> make_tuned(scan::detail::executor_kind kind,
                                                        const any_backend& backend, bool tiny,
                                                        const scan::program& rules,
                                                        const scan::options& choices);

struct tuned_backend : any_backend {
  bool tiny;
  bool scans_records;
  decltype(&make_tuned<void>) make;

  template <class Backend>
  tuned_backend(const Backend& backend, tuning policy)
      : any_backend{backend},
        tiny{is_tiny<Backend>(policy)},
        scans_records{has_record_kernels<Backend>(tiny)},
        make{make_tuned<Backend>} {}
};

}  // namespace vyre::test

template <>
inline constexpr bool vyre::is_prebuilt<vyre::test::tuned_backend> = true;

template <>
inline std::unique_ptr<vyre::scan::detail::executor_base> vyre::scan::detail::make_prebuilt(
    executor_kind kind, const test::tuned_backend& backend, const program& rules,
    const options& choices) {
  return backend.make(kind, backend, backend.tiny, rules, choices);
}
