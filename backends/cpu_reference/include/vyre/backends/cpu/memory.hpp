// The CPU backends' stand-ins for global and shared memory. Both come from the heap at their exact
// size, so that ASan sees a kernel step past the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

#include <vyre/core/detail/huge_pages.hpp>
#include <vyre/core/memory_resource.hpp>

namespace vyre::detail::cpu {

inline constexpr std::align_val_t heap_alignment{allocation_alignment};

/// Fills memory that a kernel must not read yet with a value that is no plausible count or index.
inline void poison(void* memory, std::size_t bytes) {
  if (bytes != 0) std::memset(memory, 0xCD, bytes);
}

class heap_resource final : public memory_resource {
 public:
  explicit heap_resource(bool poisoned) : poisoned_{poisoned} {}

  void* allocate(std::size_t bytes, void* /*stream*/) override {
    void* pointer = ::operator new(bytes, heap_alignment, std::nothrow);
    if (pointer == nullptr) return nullptr;
    advise_huge(pointer, bytes);
    if (poisoned_) poison(pointer, bytes);
    return pointer;
  }

  void deallocate(void* pointer, std::size_t /*bytes*/, void* /*stream*/) noexcept override {
    ::operator delete(pointer, heap_alignment);
  }

 private:
  bool poisoned_;
};

/// One worker's shared memory, which its blocks use in turn.
class shared_memory {
 public:
  void resize(std::size_t bytes) {
    if (bytes == size_) return;
    data_.reset(static_cast<std::byte*>(::operator new(bytes, heap_alignment)));
    size_ = bytes;
  }

  [[nodiscard]] std::byte* data() const noexcept { return data_.get(); }

  [[nodiscard]] bool holds(const void* address, std::size_t bytes) const noexcept {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data());
    return offset <= size_ && bytes <= size_ - offset;
  }

 private:
  struct release {
    void operator()(std::byte* data) const noexcept { ::operator delete(data, heap_alignment); }
  };

  std::unique_ptr<std::byte, release> data_;
  std::size_t size_ = 0;
};

}  // namespace vyre::detail::cpu
