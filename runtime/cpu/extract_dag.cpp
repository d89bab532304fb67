// DAG extraction on the CPU backend.
#include "cpu/prebuilt_cpu.hpp"
#include "extract_dag_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<extract_dag_calls> calls_if_cpu(const any_backend&);

}  // namespace vyre::detail
