// Stands in for cuda/ where there is no compiler or runtime library for it.
#include <vyre/core/error.hpp>
#include <vyre/runtime/detail/gpu_sharing.hpp>

#include "datalog_calls.hpp"
#include "egraph_calls.hpp"
#include "element_calls.hpp"
#include "gpu.hpp"
#include "graph_calls.hpp"
#include "induce_calls.hpp"
#include "prebuilt.hpp"
#include "scan_calls.hpp"

namespace vyre {

bool has_gpu_kernels() noexcept {
  return false;
}

std::optional<any_backend> detail::open_gpu(const backend_options& options) {
  if (options.choice == backend_choice::automatic) return std::nullopt;
  throw error{errc::no_device, "open_backend", "vyre was built without a GPU's backend",
              "choose the CPU, or build vyre where nvcc is installed"};
}

namespace detail {

std::optional<int> gpu_ordinal(const any_backend& /*backend*/) {
  return std::nullopt;
}

void wait_for_every_stream(const any_backend& /*backend*/) {}

template <class Calls>
std::unique_ptr<Calls> calls_if_gpu(const any_backend& /*backend*/) {
  return nullptr;
}

template std::unique_ptr<datalog_calls> calls_if_gpu(const any_backend&);
template std::unique_ptr<egraph_calls> calls_if_gpu(const any_backend&);
template std::unique_ptr<element_calls> calls_if_gpu(const any_backend&);
template std::unique_ptr<graph_calls> calls_if_gpu(const any_backend&);
template std::unique_ptr<induce_calls> calls_if_gpu(const any_backend&);
template std::unique_ptr<scan_calls> calls_if_gpu(const any_backend&);

}  // namespace detail
}  // namespace vyre
