// Where a backend gets its memory: an interface for plugging in the caller's allocator, and the
// account that holds a backend's allocations against its budget.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <vyre/core/error.hpp>

namespace vyre {

/// Every allocation is aligned to this many bytes.
inline constexpr std::size_t allocation_alignment = 256;

/// The default for budgets and caps.
inline constexpr std::uint64_t unlimited = UINT64_MAX;

/// A stream-ordered allocator of memory that the device can address. `stream` is the backend's own
/// stream handle as a pointer, or null on the CPU.
class memory_resource {
 public:
  memory_resource() = default;
  memory_resource(const memory_resource&) = delete;
  memory_resource& operator=(const memory_resource&) = delete;
  virtual ~memory_resource() = default;

  /// At least one byte, aligned to `allocation_alignment`, for work queued on `stream` from now on.
  /// Returns null when there is no room.
  [[nodiscard]] virtual void* allocate(std::size_t bytes, void* stream) = 0;

  /// Takes an allocation back once the work queued on `stream` so far is done.
  virtual void deallocate(void* pointer, std::size_t bytes, void* stream) noexcept = 0;
};

namespace detail {

/// Shared by a backend and its buffers, which lets a buffer outlive the backend.
class memory_account {
 public:
  memory_account(std::shared_ptr<memory_resource> resource, void* stream, std::uint64_t budget)
      : resource_{std::move(resource)}, stream_{stream}, budget_{budget} {}

  /// Throws errc::out_of_budget or errc::out_of_memory.
  [[nodiscard]] void* allocate(std::size_t bytes);

  void deallocate(void* pointer, std::size_t bytes) noexcept {
    resource_->deallocate(pointer, bytes, stream_);
    in_use_ -= bytes;
  }

  [[nodiscard]] const std::shared_ptr<memory_resource>& resource() const { return resource_; }
  [[nodiscard]] std::uint64_t budget() const noexcept { return budget_; }
  [[nodiscard]] std::uint64_t in_use() const noexcept { return in_use_; }
  [[nodiscard]] std::uint64_t peak() const noexcept { return peak_; }
  [[nodiscard]] std::uint64_t allocations() const noexcept { return allocations_; }
  void reset_peak() noexcept { peak_ = in_use(); }

 private:
  std::shared_ptr<memory_resource> resource_;
  void* stream_;
  std::uint64_t budget_;
  std::atomic<std::uint64_t> in_use_{0};
  std::atomic<std::uint64_t> peak_{0};
  std::atomic<std::uint64_t> allocations_{0};
};

}  // namespace detail
}  // namespace vyre
