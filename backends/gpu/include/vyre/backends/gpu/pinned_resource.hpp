// Page-locked host memory, straight from the driver.
#pragma once

#include <cstddef>

#include <vyre/backends/gpu/calls.hpp>
#include <vyre/core/memory_resource.hpp>

namespace vyre::detail::gpu {

template <class Runtime>
class pinned_resource final : public memory_resource {
 public:
  explicit pinned_resource(int device) : device_{device} {}

  void* allocate(std::size_t bytes, void* /*stream*/) override {
    const device_scope<Runtime> scope{device_};
    void* pointer = nullptr;
    const auto status = Runtime::allocate_pinned(&pointer, bytes);
    dismiss<Runtime>(status);
    if (status == Runtime::out_of_memory) return nullptr;
    check<Runtime>(status, "pinning host memory");
    return pointer;
  }

  void deallocate(void* pointer, std::size_t /*bytes*/, void* /*stream*/) noexcept override {
    release_on<Runtime, Runtime::free_pinned>{device_}(pointer);
  }

 private:
  int device_;
};

}  // namespace vyre::detail::gpu
