// The scanner on the CUDA backend.
#include <vyre/backends/cuda.cuh>

#include "harness.hpp"
#include "scan/on_backend.hpp"

namespace vyre::bench {

contender_ptr on_cuda(const task& job) {
  return std::make_shared<on_backend<cuda_backend>>(job);
}

// Each id is planned alone, so that all the cores can share the work.
std::vector<std::uint32_t> ids_without_a_table(std::span<const scan::rule> rules) {
  const scan::program program = scan::compile(rules);
  const cuda_backend backend;
  std::mutex mutex;
  std::vector<std::uint32_t> ids;
  on_all_cores(program.ids().size(), [&](std::size_t rank) {
    std::vector<scan::rule> own;
    std::ranges::copy_if(rules, std::back_inserter(own),
                         [&](const scan::rule& each) { return each.id == program.ids()[rank]; });
    try {
      const scan::scanner alone{backend, scan::compile(own), {.engine = scan::engine::table}};
    } catch (const error& refusal) {
      if (refusal.code() != errc::limit_exceeded) throw;
      const std::lock_guard lock{mutex};
      ids.push_back(program.ids()[rank]);
    }
  });
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace vyre::bench
