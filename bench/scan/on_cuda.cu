// The scanner on the CUDA backend.
#include <vyre/backends/cuda.cuh>

#include "scan/on_backend.hpp"

namespace vyre::bench {

contender_ptr on_cuda(const task& job) {
  return std::make_shared<on_backend<cuda_backend>>(job);
}

std::vector<std::uint32_t> ids_without_a_table(std::span<const scan::rule> rules) {
  const scan::program program = scan::compile(rules);
  const scan::detail::plan tables{
      scan::detail::units_of(program),
      scan::detail::limits_of<scan::default_policy<cuda_backend>>(cuda_backend{}),
      {.engine = scan::engine::table}};
  std::vector<std::uint32_t> ids;
  for (const auto* rule : tables.unfit()) ids.push_back(program.ids()[rule->found.rank()]);
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace vyre::bench
