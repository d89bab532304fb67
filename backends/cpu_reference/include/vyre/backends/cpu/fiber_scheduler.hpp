// Runs the threads of one block as fibers on the calling thread. Whenever one stops, the next is
// drawn at random from those that can run, so a kernel that relies on their order soon fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include <vyre/backends/cpu/fiber.hpp>

namespace vyre::detail::cpu {

class fiber_scheduler {
 public:
  /// Calls `body(thread)` for each thread, and returns false if some were left waiting for ever.
  /// The first exception abandons the other threads and is rethrown here.
  template <class Body>
  [[nodiscard]] bool run(unsigned threads, std::uint64_t seed, const Body& body) {
    body_ = &body;
    call_body_ = [](const void* erased, unsigned thread) {
      (*static_cast<const Body*>(erased))(thread);
    };
    return run_threads(threads, seed);
  }

  /// The thread that is running.
  [[nodiscard]] unsigned current() const noexcept { return current_; }

  /// Lets a waiting thread run again. The running one may wake itself ahead of its `wait`.
  void wake(unsigned thread) { ready_.push_back(thread); }

  /// Suspends the running thread until it has been woken and its turn comes.
  void wait() {
    fiber& running = *fibers_[current_];
    fiber& next = ready_.empty() ? caller_ : draw();
    if (&next != &running) running.switch_to(next);
  }

 private:
  bool run_threads(unsigned threads, std::uint64_t seed) {
    while (fibers_.size() < threads) {
      fibers_.push_back(
          std::make_unique<fiber>(serve, this, static_cast<unsigned>(fibers_.size())));
    }
    random_ = seed;
    unfinished_ = threads;
    ready_.clear();
    for (unsigned thread = 0; thread < threads; ++thread) wake(thread);
    caller_.switch_to(draw());

    if (unfinished_ != 0) fibers_.clear();  // They stopped midway, and cannot serve again.
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return unfinished_ == 0;
  }

  /// A fiber serves the same thread index in block after block, so it is set up only once.
  [[noreturn]] static void serve(void* scheduler) {
    auto& self = *static_cast<fiber_scheduler*>(scheduler);
    while (true) {
      try {
        self.call_body_(self.body_, self.current_);
        --self.unfinished_;
      } catch (...) {
        self.failure_ = std::current_exception();
        self.ready_.clear();
      }
      self.wait();
    }
  }

  fiber& draw() {
    // Knuth's 64-bit linear congruence, whose high half is the good one.
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    const std::size_t index = ((random_ >> 32U) * ready_.size()) >> 32U;
    current_ = std::exchange(ready_[index], ready_.back());
    ready_.pop_back();
    return *fibers_[current_];
  }

  fiber caller_;
  std::vector<std::unique_ptr<fiber>> fibers_;
  std::vector<unsigned> ready_;
  const void* body_ = nullptr;
  void (*call_body_)(const void* body, unsigned thread) = nullptr;
  std::uint64_t random_ = 0;
  unsigned current_ = 0;
  unsigned unfinished_ = 0;
  std::exception_ptr failure_;
};

}  // namespace vyre::detail::cpu
