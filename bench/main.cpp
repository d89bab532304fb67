// Registers the benchmarks that this machine can run, and times them.
#include <benchmark/benchmark.h>
#include <regex.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <thread>
#include <vector>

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
  std::vector<std::function<void()>> ahead;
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
    if (kept.current.bytes != 0) {
      state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(kept.current.bytes));
    }
    state.SetLabel(kept.current.label);
  } catch (const std::exception& failure) {
    kept.failed = true;
    state.SkipWithError(failure.what());
  }
}

/// As the library decides it. A wrong answer would only cost time.
bool is_selected(const std::string& name) {
  std::string filter = benchmark::GetBenchmarkFilter();
  const bool negated = filter.starts_with('-');
  if (filter.empty() || filter == "all") return true;
  regex_t pattern;
  if (regcomp(&pattern, filter.c_str() + (negated ? 1 : 0), REG_EXTENDED | REG_NOSUB) != 0)
    return false;
  const bool found = regexec(&pattern, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&pattern);
  return found != negated;
}

void add_text_benchmarks([[maybe_unused]] bool with_gpu) {
  add_scan_benchmarks();
#ifdef VYRE_BENCH_PCRE2
  add_match_benchmarks(with_gpu);
#endif
}

void add_all_benchmarks() {
#ifdef VYRE_BENCH_CUDA
  if (has_gpu()) {
    add_ceilings();
    add_text_benchmarks(true);
    add_cuda_graph_benchmarks();
    add_datalog_benchmarks(true);
    add_cuda_egraph_benchmarks();
    add_dag_benchmarks(true);
    add_cuda_induce_benchmarks();
    return;
  }
#endif
  add_text_benchmarks(false);
  add_cpu_graph_benchmarks();
  add_datalog_benchmarks(false);
  add_cpu_egraph_benchmarks();
  add_dag_benchmarks(false);
  add_cpu_induce_benchmarks();
}

void set_up_ahead() {
  const std::vector<std::function<void()>> jobs = std::move(so_far().ahead);
  on_all_cores(jobs.size(), [&](std::size_t index) {
    try {
      jobs[index]();
    } catch (const std::exception&) {
      return;  // Its benchmark tries again, and reports it.
    }
  });
}

}  // namespace

void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> taken = 0;
  const auto work = [&] {
    for (std::size_t next = taken++; next < count; next = taken++) job(next);
  };
  std::vector<std::jthread> threads(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::jthread& thread : threads) thread = std::jthread{work};
}

std::uint64_t input_bytes() {
  return setting("VYRE_BENCH_BYTES").value_or(std::uint64_t{1} << 30);
}

void add_benchmark(const std::string& name, const std::function<trial()>& prepare,
                   const std::vector<std::function<void()>>& ahead) {
  if (is_selected(name + "/real_time"))
    so_far().ahead.insert(so_far().ahead.end(), ahead.begin(), ahead.end());
  auto* added = benchmark::RegisterBenchmark(name.c_str(), time_trial, name, prepare);
  added->UseRealTime()->Unit(benchmark::kMillisecond);
  if (const auto iterations = setting("VYRE_BENCH_ITERATIONS")) {
    added->Iterations(static_cast<benchmark::IterationCount>(*iterations));
  }
}

}  // namespace vyre::bench

int main(int argc, char** argv) {
  // A shorter default than the library's, which the command line still overrides.
  std::string min_time = "--benchmark_min_time=0.15";
  std::vector<char*> arguments{argv, argv + argc};
  arguments.insert(arguments.begin() + 1, min_time.data());
  int count = argc + 1;
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  try {
    vyre::bench::add_all_benchmarks();
  } catch (const std::exception& failure) {
    std::cerr << "vyre_bench: " << failure.what() << '\n';
    return 2;
  }
  vyre::bench::set_up_ahead();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  benchmark::Shutdown();
  vyre::bench::so_far().current = {};  // While the GPU's runtime is still up.
  return vyre::bench::so_far().failed ? 1 : 0;
}
