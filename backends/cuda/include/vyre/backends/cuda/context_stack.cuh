// Switches a thread to a device and back, on the driver's stack of contexts. Going back with
// cudaSetDevice would create a context on device 0 for a thread that had none.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <vyre/backends/gpu/calls.hpp>

namespace vyre::detail::cuda {

class context_stack {
 public:
  static cudaError_t push(int ordinal) {
    if (const cudaError_t opened = cudaInitDevice(ordinal, 0, 0); opened != cudaSuccess)
      return opened;
    const driver& calls = loaded_driver();
    CUdevice device = 0;
    CUcontext primary = nullptr;
    CUresult result = calls.get_device(&device, ordinal);
    if (result == CUDA_SUCCESS) result = calls.retain(&primary, device);
    if (result == CUDA_SUCCESS) result = calls.release(device);  // The runtime keeps it alive.
    if (result == CUDA_SUCCESS) result = calls.push(primary);
    return static_cast<cudaError_t>(result);  // The two number their errors alike.
  }

  static cudaError_t pop() {
    CUcontext popped = nullptr;
    return static_cast<cudaError_t>(loaded_driver().pop(&popped));
  }

 private:
  /// Looked up and not linked, so that a program still starts on a machine with no driver.
  struct driver {
    void* library = dlopen("libcuda.so.1", RTLD_LAZY);

    template <class Function>
    Function* find(const char* symbol) const {
      return reinterpret_cast<Function*>(dlsym(library, symbol));
    }

    decltype(&cuDeviceGet) get_device = find<decltype(cuDeviceGet)>("cuDeviceGet");
    decltype(&cuDevicePrimaryCtxRetain) retain =
        find<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
    decltype(&cuDevicePrimaryCtxRelease) release =
        find<decltype(cuDevicePrimaryCtxRelease)>("cuDevicePrimaryCtxRelease_v2");
    decltype(&cuCtxPushCurrent) push = find<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
    decltype(&cuCtxPopCurrent) pop = find<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
  };

  /// Only once the runtime has opened a device. Hidden, since a shared library with a static that
  /// others can see is never unloaded.
  VYRE_DETAIL_THIS_LIBRARY static const driver& loaded_driver() {
    static const driver calls;
    return calls;
  }
};

}  // namespace vyre::detail::cuda
