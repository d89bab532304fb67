// A worker on the CPU, whose calls are timed, and a second on a GPU that is started in the
// background once it would save more than it costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <string_view>
#include <utility>

#include "backend_report.hpp"
#include "scan/pace.hpp"
#include "stopwatch.hpp"

namespace vyre::cli {

/// What a GPU costs besides planning: a driver, a context, pinned memory, and ending those.
inline constexpr seconds gpu_start_up{0.6};

/// A `Worker` has a `report()`. The destructor waits for a second one that is starting.
template <class Worker>
class takeover {
 public:
  using maker = std::function<std::unique_ptr<Worker>()>;

  /// `make_second` runs on another thread. If it is null, gives null or throws, the first worker
  /// does the whole job.
  takeover(const maker& make_first, maker make_second, seconds start_up = gpu_start_up)
      : make_second_{std::move(make_second)}, was_started_{!make_second_} {
    const stopwatch planning;
    first_ = make_first();
    // The second has to plan too.
    start_up_ = start_up + planning.elapsed();
  }

  [[nodiscard]] Worker& current() const { return second_ ? *second_ : *first_; }
  [[nodiscard]] cli::pace& pace() { return pace_; }
  [[nodiscard]] bool has_second() const { return second_ != nullptr; }

  /// Whether the second worker has come, or never will.
  [[nodiscard]] bool is_settled() const { return was_started_ && !starting_.valid(); }

  /// Whether the first worker would be through `bytes` before a second could start.
  [[nodiscard]] bool outruns_start(std::uint64_t bytes) const {
    return !was_started_ && pace_.time_for(bytes) < start_up_;
  }

  void wait_for_second() {
    start_second();
    if (starting_.valid()) second_ = starting_.get();
  }

  /// Between calls. `again` is what a change of worker would have to read once more.
  Worker& choose(std::uint64_t again = 0) {
    if (pace_.saving(again) > start_up_) start_second();
    const bool is_ready =
        starting_.valid() && starting_.wait_for(seconds{}) == std::future_status::ready;
    // Its first call still has to load kernels and pin memory.
    if (is_ready && pace_.saving(again) > start_up_ / 4) wait_for_second();
    return current();
  }

  /// Calls `work(worker)`, which reads that many `bytes`.
  template <class Work>
  void timed(std::uint64_t bytes, const Work& work) {
    Worker& worker = choose();
    const stopwatch call;
    work(worker);
    if (!second_) pace_.add(bytes, call.elapsed());
  }

  /// Before a large text goes to one call: times `work(worker, head)`, to choose for the whole.
  template <class Work>
  void try_head(std::string_view text, const Work& work) {
    if (is_settled()) return;
    const std::size_t head = std::size_t{64} * 1024 * first_->report().traits.multiprocessors;
    if (text.size() < 8 * head) return;
    const stopwatch trial;
    work(*first_, text.substr(0, head));
    const double heads = static_cast<double>(text.size()) / static_cast<double>(head);
    if (trial.elapsed() * heads > 2 * start_up_) wait_for_second();
  }

  [[nodiscard]] backend_report report() const {
    backend_report all = current().report();
    if (second_) all.taken_over_at = pace_.done();
    return all;
  }

 private:
  void start_second() {
    if (std::exchange(was_started_, true)) return;
    starting_ = std::async(std::launch::async, [make = make_second_] {
      try {
        return make();
      } catch (const std::exception&) {
        return std::unique_ptr<Worker>{};
      }
    });
  }

  maker make_second_;
  bool was_started_;
  seconds start_up_{};
  cli::pace pace_;
  std::unique_ptr<Worker> first_;
  std::unique_ptr<Worker> second_;
  std::future<std::unique_ptr<Worker>> starting_;
};

}  // namespace vyre::cli
