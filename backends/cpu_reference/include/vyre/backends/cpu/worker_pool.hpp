// Threads that outlive a launch and share out its blocks. The caller works too, and never waits for
// a thread that woke too late to help, so a small launch costs little more than a loop.
#pragma once

#include <unistd.h>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

#include <vyre/core/detail/checked.hpp>

namespace vyre::detail::cpu {

/// The cores that this process may run on, which a job scheduler often makes fewer than there are.
inline unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }
#endif
  return max(std::thread::hardware_concurrency(), 1U);
}

class worker_pool {
 public:
  /// Threads start when there is first work for them.
  explicit worker_pool(unsigned workers) : workers_{workers} {}

  worker_pool(const worker_pool&) = delete;
  worker_pool& operator=(const worker_pool&) = delete;

  ~worker_pool() {
    forget_threads_after_fork();
    {
      const std::lock_guard lock{mutex_};
      closing_ = true;
    }
    opened_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  /// Calls `task(worker, index)` for each index below `count`, one job at a time. The first
  /// exception cancels the indices not yet handed out, and is rethrown here.
  template <class Task>
  void for_each(std::uint64_t count, const Task& task) {
    const auto run_range = [](const void* erased, unsigned worker, std::uint64_t first,
                              std::uint64_t last) {
      for (; first < last; ++first) (*static_cast<const Task*>(erased))(worker, first);
    };
    job next{.task = &task, .run_range = run_range, .count = count};
    run(next);
  }

 private:
  struct job {
    const void* task;
    void (*run_range)(const void* task, unsigned worker, std::uint64_t first, std::uint64_t last);
    std::uint64_t count;
    std::atomic<std::uint64_t> handed_out{0};
    std::exception_ptr failure = nullptr;
  };

  // Enough pieces to even out irregular blocks, and few enough that tiny ones do not contend.
  static constexpr std::uint64_t pieces_per_worker = 64;

  void run(job& next) {
    if (next.count <= 1 || workers_ <= 1) return next.run_range(next.task, 0, 0, next.count);

    forget_threads_after_fork();
    std::unique_lock lock{mutex_};
    if (threads_.empty()) add_thread_(*this);
    open_job_ = &next;
    lock.unlock();
    opened_.notify_all();
    drain(next, 0);
    lock.lock();
    open_job_ = nullptr;
    left_.wait(lock, [this] { return helping_ == 0; });
    if (next.failure) std::rethrow_exception(next.failure);
  }

  /// A child of `fork` has none of them, and would wait for ever to join them or to destroy what
  /// they wait on.
  void forget_threads_after_fork() {
    const pid_t process = getpid();
    if (std::exchange(process_, process) == process) return;
    std::construct_at(&mutex_);
    std::construct_at(&threads_);
    std::construct_at(&opened_);
    std::construct_at(&left_);
  }

  static void add_thread(worker_pool& pool) {
    const auto worker = static_cast<unsigned>(pool.threads_.size()) + 1;
    pool.threads_.emplace_back([&pool, worker] { pool.serve(worker); });
  }

  /// Helpers start each other while there is work left, so a job that is over in a moment does not
  /// pay for a thread on every core.
  void recruit(const job& current) noexcept {
    try {
      const std::uint64_t wanted = min<std::uint64_t>(workers_, current.count) - 1;
      for (int added = 0; added < 3 && threads_.size() < wanted; ++added) {
        if (current.handed_out < current.count) add_thread_(*this);
      }
    } catch (const std::exception&) {
      return;  // The threads that there are can do it all.
    }
  }

  void serve(unsigned worker) {
    std::unique_lock lock{mutex_};
    while (true) {
      opened_.wait(lock, [this] { return closing_ || open_job_ != nullptr; });
      if (closing_) return;
      job& current = *open_job_;
      ++helping_;
      recruit(current);
      lock.unlock();
      drain(current, worker);
      lock.lock();
      open_job_ = nullptr;  // It has nothing left to hand out.
      if (--helping_ == 0) left_.notify_one();
    }
  }

  void drain(job& current, unsigned worker) noexcept {
    const std::uint64_t piece = ceil_div(current.count, workers_ * pieces_per_worker);
    try {
      std::uint64_t first = current.handed_out;
      while (first < current.count) {
        const std::uint64_t last = first + min(piece, current.count - first);
        if (!current.handed_out.compare_exchange_weak(first, last)) continue;
        current.run_range(current.task, worker, first, last);
        first = current.handed_out;
      }
    } catch (...) {
      current.handed_out = current.count;
      const std::lock_guard lock{mutex_};
      if (!current.failure) current.failure = std::current_exception();
    }
  }

  unsigned workers_;
  pid_t process_ = getpid();
  // Threads run the code of the library that made the pool. One that only uses it may be unloaded.
  void (*add_thread_)(worker_pool&) = add_thread;
  std::mutex mutex_;  // Guards all that follows.
  std::vector<std::thread> threads_;
  std::condition_variable opened_;
  std::condition_variable left_;
  job* open_job_ = nullptr;
  unsigned helping_ = 0;
  bool closing_ = false;
};

}  // namespace vyre::detail::cpu
