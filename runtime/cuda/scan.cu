// The scan on the CUDA backend, with the default policy.
#include <vyre/backends/cuda.cuh>
#include <vyre/runtime/detail/scan_executors.hpp>

namespace vyre::scan::detail {

template std::unique_ptr<executor_base> make_prebuilt(executor_kind, const cuda_backend&,
                                                      const program&, const options&);

}  // namespace vyre::scan::detail
