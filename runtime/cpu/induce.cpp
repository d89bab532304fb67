// Rule induction on the CPU backend.
#include "cpu/prebuilt_cpu.hpp"
#include "induce_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<induce_calls> calls_if_cpu(const any_backend&);

}  // namespace vyre::detail
