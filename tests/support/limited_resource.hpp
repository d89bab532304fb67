// A memory resource that passes allocations on to another, keeps count of them, and can be told to
// refuse one. With it a test shows that a call uses the caller's allocator and leaks nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <vyre/core/memory_resource.hpp>

namespace vyre::test {

class limited_resource final : public memory_resource {
 public:
  explicit limited_resource(std::shared_ptr<memory_resource> upstream)
      : upstream_{std::move(upstream)} {}

  /// Refuses one allocation, after letting this many through.
  void fail_after(std::uint64_t allocations) { until_failure_ = allocations; }

  [[nodiscard]] std::size_t outstanding_bytes() const { return outstanding_bytes_; }

  void* allocate(std::size_t bytes, void* stream) override {
    if (until_failure_-- == 0) return nullptr;  // The count wraps, so only this one fails.
    void* pointer = upstream_->allocate(bytes, stream);
    if (pointer != nullptr) outstanding_bytes_ += bytes;
    return pointer;
  }

  void deallocate(void* pointer, std::size_t bytes, void* stream) noexcept override {
    outstanding_bytes_ -= bytes;
    upstream_->deallocate(pointer, bytes, stream);
  }

 private:
  std::shared_ptr<memory_resource> upstream_;
  std::uint64_t until_failure_ = unlimited;
  std::size_t outstanding_bytes_ = 0;
};

}  // namespace vyre::test
