// The GPU backends' default memory resource: a stream-ordered pool of their own. The device's
// default pool gives memory back at each synchronisation, and its settings belong to the user.
#pragma once

#include <cstddef>

#include <vyre/backends/gpu/calls.hpp>
#include <vyre/core/memory_resource.hpp>

namespace vyre::detail::gpu {

/// On a device without pools, such as some virtual GPUs, it allocates directly, which is slower.
template <class Runtime>
class pool_resource final : public memory_resource {
  using stream_type = typename Runtime::stream;

 public:
  explicit pool_resource(int device) : device_{device} {
    if (!Runtime::has_pools(device)) return;
    const device_scope<Runtime> scope{device_};
    check<Runtime>(Runtime::create_pool(&pool_, device), "creating a memory pool");
  }

  // Destroying a pool with frees still queued is documented to work, but on a busy device CUDA 13.0
  // then hangs or crashes. The frees may be on any stream, so this waits for the device.
  ~pool_resource() override {
    if (pool_ == nullptr) return;
    const device_scope<Runtime> scope{device_};
    dismiss<Runtime>(Runtime::synchronize_device());
    dismiss<Runtime>(Runtime::destroy_pool(pool_));
  }

  void* allocate(std::size_t bytes, void* stream) override {
    const device_scope<Runtime> scope{device_};
    void* pointer = nullptr;
    const auto status = pool_ != nullptr ? Runtime::allocate_async(&pointer, bytes, pool_,
                                                                   static_cast<stream_type>(stream))
                                         : Runtime::allocate(&pointer, bytes);
    if (status == Runtime::out_of_memory) {
      dismiss<Runtime>(status);
      return nullptr;
    }
    check<Runtime>(status, "allocating");
    return pointer;
  }

  void deallocate(void* pointer, std::size_t /*bytes*/, void* stream) noexcept override {
    const device_scope<Runtime> scope{device_};
    dismiss<Runtime>(pool_ != nullptr
                         ? Runtime::free_async(pointer, static_cast<stream_type>(stream))
                         : Runtime::free(pointer));
  }

 private:
  int device_;
  typename Runtime::pool pool_ = nullptr;
};

}  // namespace vyre::detail::gpu
