// Datalog on the CPU backend.
#include "cpu/prebuilt_cpu.hpp"
#include "datalog_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<datalog_calls> calls_if_cpu(const any_backend&);

}  // namespace vyre::detail
