// What the benchmarks share: their settings, and how one is registered and timed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace vyre::bench {

/// 1 GiB, or VYRE_BENCH_BYTES.
std::uint64_t input_bytes();

/// A checked, warm piece of work. `run` does it once and waits for it.
struct trial {
  std::uint64_t bytes;
  std::function<void()> run;
  std::string label;
};

/// Times the trial by the wall clock. `prepare` runs only if the benchmark is selected; if it
/// throws, the benchmark reports that and no time, and the program fails.
void add_benchmark(const std::string& name, const std::function<trial()>& prepare);

void add_ceilings();
void add_scan_benchmarks();
bool has_gpu();

}  // namespace vyre::bench
