// What the benchmarks share: their settings, and how one is registered and timed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace vyre::bench {

/// 1 GiB, or VYRE_BENCH_BYTES.
std::uint64_t input_bytes();

/// A checked, warm piece of work. `run` does it once and waits for it.
struct trial {
  std::uint64_t bytes;  ///< 0 where only the time counts.
  std::function<void()> run;
  std::string label;
};

/// Times the trial by the wall clock. `prepare` runs only if the benchmark is selected; if it
/// throws, the benchmark reports that and no time, and the program fails. `ahead` is for slow
/// set-up that takes little memory: those of all the selected benchmarks run side by side before
/// any timing.
void add_benchmark(const std::string& name, const std::function<trial()>& prepare,
                   const std::vector<std::function<void()>>& ahead = {});

/// Calls `job` for each index below `count`. It must not throw.
void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& job);

/// A value that is made when it is first asked for, by any thread. Copies share it.
template <class T>
class lazy {
 public:
  lazy() = default;
  explicit lazy(std::function<T()> make) : state_{std::make_shared<state>()} {
    state_->make = std::move(make);
  }

  /// Whether there is a way to make it.
  explicit operator bool() const { return state_ != nullptr; }

  T& get() const {
    const std::lock_guard lock{state_->mutex};
    if (!state_->value) state_->value.emplace(state_->make());
    return *state_->value;
  }

  /// Gives the value away; another `get` would make it again.
  T take() const {
    T value = std::move(get());
    state_->value.reset();
    return value;
  }

 private:
  struct state {
    std::mutex mutex;
    std::function<T()> make;
    std::optional<T> value;
  };

  std::shared_ptr<state> state_;
};

void add_ceilings();
void add_scan_benchmarks();
void add_match_benchmarks(bool with_gpu);
void add_datalog_benchmarks(bool with_gpu);
void add_dag_benchmarks(bool with_gpu);
void add_cpu_graph_benchmarks();
void add_cpu_induce_benchmarks();
void add_cuda_graph_benchmarks();
void add_cpu_egraph_benchmarks();
void add_cuda_egraph_benchmarks();
void add_cuda_induce_benchmarks();
bool has_gpu();

}  // namespace vyre::bench
