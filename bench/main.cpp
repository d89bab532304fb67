// Registers the benchmarks that this machine can run, and times them.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <string>

#include "harness.hpp"

namespace vyre::bench {
namespace {

std::optional<std::uint64_t> setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::optional{std::stoull(text)} : std::nullopt;
}

// The library calls a benchmark several times to size its loop. One trial is kept at a time, since
// each may hold gigabytes.
struct progress {
  std::string name;
  trial current;
  bool failed = false;
};

progress& so_far() {
  static progress instance;
  return instance;
}

void time_trial(benchmark::State& state, const std::string& name,
                const std::function<trial()>& prepare) {
  progress& kept = so_far();
  try {
    if (kept.name != name) {
      kept.name.clear();
      kept.current = {};
      kept.current = prepare();
      kept.name = name;
    }
    for ([[maybe_unused]] auto iteration : state) kept.current.run();
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(kept.current.bytes));
    state.SetLabel(kept.current.label);
  } catch (const std::exception& failure) {
    kept.failed = true;
    state.SkipWithError(failure.what());
  }
}

}  // namespace

std::uint64_t input_bytes() {
  return setting("VYRE_BENCH_BYTES").value_or(std::uint64_t{1} << 30);
}

void add_benchmark(const std::string& name, const std::function<trial()>& prepare) {
  auto* added = benchmark::RegisterBenchmark(name.c_str(), time_trial, name, prepare);
  added->UseRealTime()->Unit(benchmark::kMillisecond);
  if (const auto iterations = setting("VYRE_BENCH_ITERATIONS")) {
    added->Iterations(static_cast<benchmark::IterationCount>(*iterations));
  }
}

}  // namespace vyre::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
#ifdef VYRE_BENCH_CUDA
    if (vyre::bench::has_gpu()) vyre::bench::add_ceilings();
#endif
    vyre::bench::add_scan_benchmarks();
  } catch (const std::exception& failure) {
    std::cerr << "vyre_bench: " << failure.what() << '\n';
    return 2;
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  vyre::bench::so_far().current = {};  // While the GPU's runtime is still up.
  return vyre::bench::so_far().failed ? 1 : 0;
}
