// Opens a GPU backend as the options ask for it, and finds out whether it works before any
// input has been read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <vyre/core/error.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/runtime/open_backend.hpp>

#include "budget.hpp"

namespace vyre::detail {

/// Compiled for the same architectures as every other kernel, so it loads where they do.
struct empty_kernel {
  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/) const {}
};

/// With less free than this, a job that the GPU would speed up is unlikely to fit.
inline constexpr std::uint64_t least_free_gpu_bytes = std::uint64_t{256} << 20U;

/// Nothing if the choice is ours and the GPU is absent, busy, full or cannot run the kernels.
template <class Backend>
std::optional<Backend> try_gpu(const backend_options& options) {
  using settings = typename Backend::options;
  const bool is_our_choice = options.choice == backend_choice::automatic;
  const int count = Backend::device_count();
  std::optional<int> device = options.device;
  if (!device && options.place_on_node && count != 0) device = *options.place_on_node % count;
  try {
    // A backend's budget is fixed when it is made, so another one asks how much is free.
    const Backend trial{settings{.device = device}};
    static_cast<void>(trial.template attributes<empty_kernel>(0, 0));
    const std::uint64_t free = trial.free_bytes();
    const std::uint64_t wanted = options.budget.value_or(least_free_gpu_bytes);
    if (is_our_choice && free < std::min(wanted, least_free_gpu_bytes)) return std::nullopt;
    return Backend{settings{.device = device, .budget = budget_for(options, free)}};
  } catch (const error& failure) {
    const bool is_wrong_number = failure.code() == errc::no_device && count != 0;
    if (!is_our_choice || is_wrong_number) throw;
    return std::nullopt;
  }
}

}  // namespace vyre::detail
