// Where a backend gets its memory: an interface for plugging in the caller's allocator, and the
// account that holds a backend's allocations against its budget.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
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

  [[nodiscard]] void* allocate(std::size_t bytes) {
    const std::uint64_t total = charge(bytes);
    try {
      void* pointer = obtain(bytes);
      std::uint64_t peak = peak_;
      while (peak < total && !peak_.compare_exchange_weak(peak, total)) {
      }
      ++allocations_;
      return pointer;
    } catch (...) {
      in_use_ -= bytes;
      throw;
    }
  }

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
  /// Books `bytes` ahead of the allocation, so that two threads cannot both take the last of the
  /// budget. Returns the new total.
  std::uint64_t charge(std::size_t bytes) {
    std::uint64_t before = in_use_;
    do {
      if (bytes > budget_ - before) {
        throw error{errc::out_of_budget, place(bytes),
                    std::to_string(before) + " of the budget's " + std::to_string(budget_) +
                        " bytes are in use",
                    "raise the budget, or work on less at a time"};
      }
    } while (!in_use_.compare_exchange_weak(before, before + bytes));
    return before + bytes;
  }

  void* obtain(std::size_t bytes) {
    // No object is larger than this, and allocators that round a size up would wrap.
    void* pointer = bytes <= PTRDIFF_MAX ? resource_->allocate(bytes, stream_) : nullptr;
    if (pointer == nullptr) {
      throw error{errc::out_of_memory, place(bytes), "the memory resource has no room",
                  "free other memory, or work on less at a time"};
    }
    if (reinterpret_cast<std::uintptr_t>(pointer) % allocation_alignment != 0) {
      resource_->deallocate(pointer, bytes, stream_);
      throw error{errc::invalid_argument, place(bytes),
                  "the memory resource returned a misaligned address",
                  "align its allocations to vyre::allocation_alignment"};
    }
    return pointer;
  }

  static std::string place(std::size_t bytes) {
    return "allocating " + std::to_string(bytes) + " bytes";
  }

  std::shared_ptr<memory_resource> resource_;
  void* stream_;
  std::uint64_t budget_;
  std::atomic<std::uint64_t> in_use_{0};
  std::atomic<std::uint64_t> peak_{0};
  std::atomic<std::uint64_t> allocations_{0};
};

}  // namespace detail
}  // namespace vyre
