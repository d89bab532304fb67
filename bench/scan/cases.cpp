// scan/NAME/CONTENDER, for each workload and each contender that this machine can run.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness.hpp"
#include "scan/contenders.hpp"
#include "scan/workloads.hpp"

namespace vyre::bench {
namespace {

/// Loads `bytes` of the text, and refuses to go on unless the matches are the expected ones.
trial checked_trial(const workload& work, const std::shared_ptr<contender>& scanner,
                    std::uint64_t bytes, const std::vector<std::uint32_t>& left_out = {}) {
  digest expected;
  work.expected(bytes, [&](std::uint64_t end, std::uint32_t id) {
    if (!std::binary_search(left_out.begin(), left_out.end(), id)) expected.add(end, id);
  });
  digest found;
  scanner->load(work.text(bytes));
  scanner->visit([&](std::uint64_t end, std::uint32_t id) { found.add(end, id); });
  if (found != expected) {
    throw std::runtime_error{"wrong digest, of " + std::to_string(found.count) +
                             " matches against " + std::to_string(expected.count)};
  }
  scanner->scan();
  return {bytes, [scanner] { scanner->scan(); },
          std::to_string(bytes >> 20U) + " MiB, " + std::to_string(found.count) + " matches, " +
              scanner->label()};
}

/// A CPU may need minutes for the whole text, so it gets as much as it scans in about a second.
trial host_trial(const workload& work, const std::shared_ptr<contender>& scanner) {
  std::uint64_t bytes = std::min(input_bytes(), std::uint64_t{4} << 20U);
  scanner->load(work.text(bytes));
  const auto start = std::chrono::steady_clock::now();
  scanner->scan();
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  for (; time.count() < 1 && bytes < input_bytes(); time *= 2)
    bytes = std::min(2 * bytes, input_bytes());
  return checked_trial(work, scanner, bytes);
}

#ifdef VYRE_BENCH_CUDA
trial table_trial(const workload& work) {
  const std::vector<std::uint32_t> left_out = ids_without_a_table(work.rules);
  std::vector<scan::rule> rules = work.rules;
  std::erase_if(rules, [&](const scan::rule& rule) {
    return std::binary_search(left_out.begin(), left_out.end(), rule.id);
  });
  trial result = checked_trial(work, on_cuda(rules, scan::engine::table), input_bytes(), left_out);
  if (!left_out.empty())
    result.label += "; " + std::to_string(left_out.size()) + " rules fit no DFA:";
  for (const std::uint32_t id : left_out) result.label += ' ' + std::to_string(id);
  return result;
}
#endif

}  // namespace

void add_scan_benchmarks() {
  for (const workload& work : scan_workloads()) {
    const std::string prefix = "scan/" + work.name + '/';
#ifdef VYRE_BENCH_CUDA
    if (has_gpu()) {
      add_benchmark(prefix + "cuda", [work] {
        return checked_trial(work, on_cuda(work.rules, work.engine), input_bytes());
      });
      add_benchmark(prefix + "table_dfa", [work] { return table_trial(work); });
    }
#endif
#ifdef VYRE_BENCH_HYPERSCAN
    add_benchmark(prefix + "hyperscan",
                  [work] { return host_trial(work, on_hyperscan(work.rules, work.divisible)); });
#endif
    add_benchmark(prefix + "cpu",
                  [work] { return host_trial(work, on_cpu(work.rules, work.engine)); });
  }
}

}  // namespace vyre::bench
