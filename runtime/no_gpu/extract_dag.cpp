// Stands in for cuda/extract_dag.cu, as no_gpu.cpp does for the other files there.
#include "extract_dag_calls.hpp"

namespace vyre::detail {

template <class Calls>
std::unique_ptr<Calls> calls_if_gpu(const any_backend& /*backend*/) {
  return nullptr;
}

template std::unique_ptr<extract_dag_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
