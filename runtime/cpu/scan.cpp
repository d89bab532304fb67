// The scan on the CPU backend, with the default policy.
#include <vyre/backends/cpu_reference.hpp>
#include <vyre/runtime/detail/scan_executors.hpp>

namespace vyre::scan::detail {

template std::unique_ptr<executor_base> make_prebuilt(executor_kind, const cpu_backend&,
                                                      const program&, const options&);

}  // namespace vyre::scan::detail
