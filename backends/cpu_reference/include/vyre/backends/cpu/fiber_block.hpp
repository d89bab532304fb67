// A block of warps made of fibers. It gives a kernel no more than the contract promises, and turns
// what would be undefined on a GPU into errc::kernel_fault where it can.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/backends/cpu/collective.hpp>
#include <vyre/backends/cpu/fiber_scheduler.hpp>
#include <vyre/backends/cpu/memory.hpp>
#include <vyre/core/context.hpp>
#include <vyre/core/error.hpp>

namespace vyre::detail::cpu {

// The members that kernels call are not inlined: each costs a fiber switch anyway, and a copy at
// every call site would only slow the compiler.
template <unsigned Lanes>
class fiber_block {
 public:
  static constexpr std::string_view name = Lanes == 32 ? "cpu32" : "cpu64";
  static constexpr unsigned lanes = Lanes;
  static constexpr unsigned max_threads = 1024;

  template <class Body>
  void run(unsigned threads, std::size_t shared_bytes, std::uint64_t seed, const Body& body) {
    reset(threads, shared_bytes);
    const bool finished = scheduler_.run(threads, seed, [&](unsigned thread) {
      body(thread);
      leave();
    });
    if (!finished) throw_stranded();
  }

  [[nodiscard]] std::byte* shared() const noexcept { return shared_.data(); }

  /// Every lane's `value`, combined.
  [[gnu::noinline]] std::uint64_t fold(const collective& call, std::uint64_t value,
                                       std::uint64_t (*combine)(std::uint64_t, std::uint64_t)) {
    warp& mine = current_warp();
    std::uint64_t& total = mine.slots()[0];
    total = mine.arrived == 0 ? value : combine(total, value);
    meet_warp(call);
    return total;
  }

  /// The `value` of the lane `source`.
  [[gnu::noinline]] std::uint64_t exchange(const collective& call, std::uint64_t value,
                                           unsigned source) {
    auto& slots = current_warp().slots();
    slots[scheduler_.current() % Lanes] = value;
    meet_warp(call);
    return slots[source];
  }

  /// Waits for every warp that has not returned, and tells whether any thread passed true.
  [[gnu::noinline]] bool barrier(const collective& call, bool predicate) {
    votes_ = votes_ || predicate;
    if (arrive(call)) {
      if (warps_at_barrier_++ == 0) barrier_call_ = call;
      require_same(barrier_call_, call, "warps of a block");
      release_barrier_if_full();
    }
    scheduler_.wait();
    return verdict_;  // It stands until the next barrier, which this thread must reach first.
  }

  [[gnu::noinline]] void yield() {
    scheduler_.wake(scheduler_.current());
    scheduler_.wait();
  }

  static void require_aligned(const void* address, std::size_t alignment) {
    if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) throw_misaligned(alignment);
  }

  [[gnu::noinline]] void copy_async(void* to, const void* from) {
    require_aligned(to, sizeof(vector16));
    require_aligned(from, sizeof(vector16));
    if (!shared_.holds(to, sizeof(vector16))) {
      throw error{errc::kernel_fault, "copy_async",
                  "the destination is outside the block's shared memory",
                  "check the index, and the launch's shared_bytes"};
    }
    copy_queue& queue = copies_[scheduler_.current()];
    queue.in_flight.push_back({copy_bits<vector16>(from), to, queue.committed});
    poison(to, sizeof(vector16));
  }

  void commit_copies() { ++copies_[scheduler_.current()].committed; }

  [[gnu::noinline]] void wait_copies(unsigned pending) {
    copy_queue& queue = copies_[scheduler_.current()];
    auto next = queue.in_flight.begin();
    for (; next != queue.in_flight.end() && next->group + pending < queue.committed; ++next) {
      std::memcpy(next->to, &next->value, sizeof(vector16));
    }
    queue.in_flight.erase(queue.in_flight.begin(), next);
  }

 private:
  struct warp {
    collective call;  // Where the lanes that have arrived are waiting.
    unsigned arrived = 0;
    unsigned returned = 0;
    unsigned round = 0;
    // Two sets, since a lane can reach the next collective before the others have read this one.
    std::array<std::array<std::uint64_t, Lanes>, 2> values{};

    auto& slots() { return values[round % 2]; }
  };

  struct copy_queue {
    struct copy {
      vector16 value;
      void* to;
      std::uint64_t group;
    };

    std::vector<copy> in_flight;
    std::uint64_t committed = 0;
  };

  void reset(unsigned threads, std::size_t shared_bytes) {
    shared_.resize(shared_bytes);
    poison(shared_.data(), shared_bytes);
    warps_.assign(threads / Lanes, warp{});
    if (copies_.size() < threads) copies_.resize(threads);
    for (unsigned thread = 0; thread < threads; ++thread) copies_[thread].in_flight.clear();
    live_warps_ = threads / Lanes;
    warps_at_barrier_ = 0;
    votes_ = false;
  }

  warp& current_warp() { return warps_[scheduler_.current() / Lanes]; }

  /// Counts the running lane in, and returns whether it completes its warp.
  bool arrive(const collective& call) {
    warp& mine = current_warp();
    if (mine.arrived == 0) mine.call = call;
    require_same(mine.call, call, "lanes of a warp");
    if (++mine.arrived < Lanes) return false;
    mine.arrived = 0;
    ++mine.round;
    return true;
  }

  void meet_warp(const collective& call) {
    if (arrive(call)) wake_warp(scheduler_.current() / Lanes);
    scheduler_.wait();
  }

  void wake_warp(unsigned index) {
    for (unsigned lane = 0; lane < Lanes; ++lane) scheduler_.wake(index * Lanes + lane);
  }

  void release_barrier_if_full() {
    if (warps_at_barrier_ != live_warps_) return;
    warps_at_barrier_ = 0;
    verdict_ = std::exchange(votes_, false);
    for (unsigned index = 0; index < warps_.size(); ++index) {
      if (warps_[index].returned == 0) wake_warp(index);
    }
  }

  [[gnu::noinline]] void leave() {
    if (++current_warp().returned < Lanes) return;
    --live_warps_;
    release_barrier_if_full();
  }

  static void require_same(const collective& first, const collective& call, const char* who) {
    if (!first.same_as(call)) throw_divergent(first, call, who);
  }

  [[noreturn]] static void throw_divergent(const collective& first, const collective& call,
                                           const char* who) {
    throw error{errc::kernel_fault, call.place(),
                std::string{who} + " wait at different collectives, here and at " + first.place(),
                "move the calls out of the branch that divides the threads"};
  }

  /// With no thread left to run, some warp must be split between a collective and its return.
  [[noreturn]] void throw_stranded() const {
    std::size_t index = 0;
    while (warps_[index].arrived == 0) ++index;
    throw error{errc::kernel_fault, warps_[index].call.place(),
                std::to_string(warps_[index].returned) + " lanes of warp " + std::to_string(index) +
                    " returned while the others wait at this collective",
                "return with the whole warp, or keep idle lanes in step with the rest"};
  }

  [[noreturn]] static void throw_misaligned(std::size_t alignment) {
    throw error{errc::kernel_fault, "load_readonly or copy_async",
                "the address is not a multiple of " + std::to_string(alignment),
                "read the unaligned head and tail in smaller units"};
  }

  fiber_scheduler scheduler_;
  shared_memory shared_;
  std::vector<warp> warps_;
  std::vector<copy_queue> copies_;
  collective barrier_call_;
  unsigned live_warps_ = 0;
  unsigned warps_at_barrier_ = 0;
  bool votes_ = false;
  bool verdict_ = false;
};

}  // namespace vyre::detail::cpu
