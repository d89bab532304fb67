// CUDA's runtime under the names that gpu::device uses, and the one __global__ function, through
// which every kernel enters. Each call acts on the current device and returns CUDA's status.
#pragma once

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <vyre/backends/cuda/context_stack.cuh>
#include <vyre/backends/cuda/isa.cuh>
#include <vyre/backends/gpu/calls.hpp>
#include <vyre/backends/gpu/context.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/trace_range.hpp>

namespace vyre::detail::cuda {

// __grid_constant__ lets a kernel index its own members without first copying them to the stack.
template <class Kernel>
__global__ void __launch_bounds__(max_block_threads_of<Kernel>, min_resident_blocks_of<Kernel>)
    enter(const __grid_constant__ Kernel kernel, const wave part) {
  gpu::context<isa> ctx{part};
  kernel(ctx);
}

struct runtime {
  using context = gpu::context<isa>;
  using status = cudaError_t;
  using stream = cudaStream_t;
  using pool = cudaMemPool_t;

  static constexpr std::string_view name = "cuda";
  static constexpr status success = cudaSuccess;
  static constexpr status out_of_memory = cudaErrorMemoryAllocation;
  /// A kernel that wants more has to be prepared first.
  static constexpr std::size_t default_shared_bytes = std::size_t{48} << 10U;

  VYRE_DETAIL_THIS_LIBRARY static void clear_error() { static_cast<void>(cudaGetLastError()); }
  static const char* describe(status failure) { return cudaGetErrorString(failure); }

  static const char* remedy(status failure) {
    switch (failure) {
      case cudaErrorNoKernelImageForDevice:
      case cudaErrorInvalidDeviceFunction:
      case cudaErrorJitCompilerNotFound:
      case cudaErrorJitCompilationDisabled:
        return "compile for this device's architecture (CMAKE_CUDA_ARCHITECTURES, or nvcc's -arch)";
      case cudaErrorUnsupportedPtxVersion:
        return "update the driver, or compile for this device's architecture";
      case cudaErrorDevicesUnavailable:
        return "wait for the process that holds the device, or choose another";
      case cudaErrorStreamCaptureUnsupported:
      case cudaErrorStreamCaptureInvalidated:
        return gpu::capture_remedy;
      default:
        return "the fault may lie in earlier work on the device; run under compute-sanitizer";
    }
  }

  static status count_devices(int* count) { return cudaGetDeviceCount(count); }
  static status get_device(int* device) { return cudaGetDevice(device); }
  static status enter_device(int device) { return context_stack::push(device); }
  static status return_to_device(int /*previous*/) { return context_stack::pop(); }

  static status query_traits(backend_traits* traits, int device) {
    status result = success;
    const auto get = [&](cudaDeviceAttr attribute) {
      int value = 0;
      if (result == success) result = cudaDeviceGetAttribute(&value, attribute, device);
      return static_cast<unsigned>(value);
    };
    *traits = {.lanes = get(cudaDevAttrWarpSize),
               .multiprocessors = get(cudaDevAttrMultiProcessorCount),
               .max_block_threads = get(cudaDevAttrMaxThreadsPerBlock),
               .max_shared_bytes = get(cudaDevAttrMaxSharedMemoryPerBlockOptin),
               .max_wave_blocks = get(cudaDevAttrMaxGridDimX),
               .reaches_host_memory = get(cudaDevAttrPageableMemoryAccess) != 0,
               .max_thread_registers = 255};
    return result;
  }

  static status query_free_bytes(std::size_t* free) {
    std::size_t total = 0;
    return cudaMemGetInfo(free, &total);
  }

  /// Inlined, so that the address is from the same library as the calls that take it.
  template <class Kernel>
  [[gnu::always_inline]] static const void* entry() {
    return reinterpret_cast<const void*>(&enter<Kernel>);
  }

  /// Always opts in to the maximum: the setting is the process's, so backends must agree on it.
  VYRE_DETAIL_THIS_LIBRARY static status prepare_kernel(kernel_attributes* result,
                                                        const void* entry,
                                                        const backend_traits& traits) {
    cudaFuncAttributes found{};
    if (const status got = cudaFuncGetAttributes(&found, entry); got != success) return got;
    result->registers = static_cast<unsigned>(found.numRegs);
    result->local_bytes = found.localSizeBytes;
    return cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(traits.max_shared_bytes - found.sharedSizeBytes));
  }

  VYRE_DETAIL_THIS_LIBRARY static status query_occupancy(int* blocks, const void* entry,
                                                         unsigned threads,
                                                         std::size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, entry, static_cast<int>(threads),
                                                         shared_bytes);
  }

  VYRE_DETAIL_THIS_LIBRARY static status launch(const void* entry, launch_config config,
                                                void** arguments, stream on) {
    return cudaLaunchKernel(entry, static_cast<unsigned>(config.blocks), config.threads, arguments,
                            config.shared_bytes, on);
  }

  /// A launch whose blocks are all on the device at once.
  VYRE_DETAIL_THIS_LIBRARY static status launch_resident(const void* entry, launch_config config,
                                                         void** arguments, stream on) {
    return cudaLaunchCooperativeKernel(entry, static_cast<unsigned>(config.blocks), config.threads,
                                       arguments, config.shared_bytes, on);
  }

  static constexpr bool takes_resident_launch(stream /*on*/) { return true; }

  /// What the null stream means is up to the flags of each file that uses it.
  static bool may_differ_by_thread(stream on) { return on == nullptr || on == cudaStreamPerThread; }

  /// One that does not wait for the default stream.
  static status create_stream(stream* created) {
    return cudaStreamCreateWithFlags(created, cudaStreamNonBlocking);
  }

  static status destroy_stream(stream unused) { return cudaStreamDestroy(unused); }
  static status synchronize(stream on) { return cudaStreamSynchronize(on); }
  static status synchronize_device() { return cudaDeviceSynchronize(); }

  static status fill(void* memory, std::uint8_t byte, std::size_t bytes, stream on) {
    return cudaMemsetAsync(memory, byte, bytes, on);
  }

  static status copy(void* to, const void* from, std::size_t bytes, stream on) {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, on);
  }

  static status allocate(void** memory, std::size_t bytes) { return cudaMalloc(memory, bytes); }
  static status free(void* memory) { return cudaFree(memory); }
  static status free_pinned(void* memory) { return cudaFreeHost(memory); }
  static status free_async(void* memory, stream on) { return cudaFreeAsync(memory, on); }
  static status destroy_pool(pool unused) { return cudaMemPoolDestroy(unused); }
  static bool has_pools(int device) { return has(cudaDevAttrMemoryPoolsSupported, device); }

  static status allocate_pinned(void** memory, std::size_t bytes) {
    return cudaMallocHost(memory, bytes);
  }

  static status allocate_async(void** memory, std::size_t bytes, pool from, stream on) {
    return cudaMallocFromPoolAsync(memory, bytes, from, on);
  }

  /// A pool that never gives memory back of its own accord.
  static status create_pool(pool* created, int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    if (const status made = cudaMemPoolCreate(created, &properties); made != success) return made;
    std::uint64_t threshold = UINT64_MAX;
    return cudaMemPoolSetAttribute(*created, cudaMemPoolAttrReleaseThreshold, &threshold);
  }

  /// Whether kernels on `device` can use `address`; no answer for memory that CUDA does not know.
  static std::optional<bool> reaches(const void* address, int device) {
    const cudaPointerAttributes found = locate(address);
    if (found.type == cudaMemoryTypeUnregistered) return std::nullopt;
    if (found.type == cudaMemoryTypeManaged) return true;
    if (found.type == cudaMemoryTypeDevice && found.device == device) return true;
    return found.devicePointer == address;
  }

  static bool host_reaches(const void* address) {
    return locate(address).type != cudaMemoryTypeDevice;
  }

  /// The driver takes a copy of pageable memory before it returns, unless the device shares the
  /// host's page tables.
  static bool reads_in_place(const void* host, int device) {
    return locate(host).type != cudaMemoryTypeUnregistered ||
           has(cudaDevAttrPageableMemoryAccessUsesHostPageTables, device);
  }

  static trace_range trace([[maybe_unused]] const char* label) {
    static_cast<void>(nvtxRangePushA(label));
    return trace_range{[] { static_cast<void>(nvtxRangePop()); }};
  }

 private:
  static bool has(cudaDeviceAttr feature, int device) {
    int value = 0;
    if (cudaDeviceGetAttribute(&value, feature, device) != success) clear_error();
    return value != 0;
  }

  static cudaPointerAttributes locate(const void* address) {
    cudaPointerAttributes found{};
    if (cudaPointerGetAttributes(&found, address) == success) return found;
    clear_error();
    return {};
  }
};

}  // namespace vyre::detail::cuda
