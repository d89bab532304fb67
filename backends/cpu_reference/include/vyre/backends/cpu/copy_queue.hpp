// Copies that do not wait their turn behind kernels. With 32 or 64 lanes, one spoils its
// destination at once and lands only at the wait, which shows a caller that uses either side too
// early.
#pragma once

#include <cstddef>
#include <cstring>
#include <mutex>
#include <vector>

#include <vyre/backends/cpu/memory.hpp>

namespace vyre::detail::cpu {

class copy_queue {
 public:
  template <class Device>
  explicit copy_queue(const Device& /*device*/) : lands_late_{!Device::is_host} {}

  copy_queue(const copy_queue&) = delete;
  copy_queue& operator=(const copy_queue&) = delete;
  ~copy_queue() { wait(); }

  void copy(void* to, const void* from, std::size_t bytes) {
    if (!lands_late_) {
      std::memcpy(to, from, bytes);
      return;
    }
    const std::lock_guard lock{mutex_};
    poison(to, bytes);
    pending_.push_back({to, from, bytes});
  }

  void wait() {
    const std::lock_guard lock{mutex_};
    for (const transfer& each : pending_) std::memcpy(each.to, each.from, each.bytes);
    pending_.clear();
  }

 private:
  struct transfer {
    void* to;
    const void* from;
    std::size_t bytes;
  };

  bool lands_late_;
  std::mutex mutex_;
  std::vector<transfer> pending_;
};

}  // namespace vyre::detail::cpu
