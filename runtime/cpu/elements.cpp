// Arrays of any type on the CPU backend.
#include "cpu/prebuilt_cpu.hpp"
#include "element_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<element_calls> calls_if_cpu(const any_backend&);

}  // namespace vyre::detail
