// HIP's runtime under the names that gpu::device uses, and the one __global__ function, through
// which every kernel enters. Each call acts on the current device and returns HIP's status.
#pragma once

#include <hip/hip_runtime.h>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <vyre/backends/gpu/calls.hpp>
#include <vyre/backends/gpu/context.hpp>
#include <vyre/backends/hip/isa.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/trace_range.hpp>

namespace vyre::detail::hip {

/// HIP's second launch bound counts wavefronts on each of a compute unit's four SIMD units.
template <class Kernel>
inline constexpr unsigned min_wavefronts_of = detail::max(
    ceil_div(min_resident_blocks_of<Kernel> * max_block_threads_of<Kernel>, 4 * isa::lanes), 1U);

template <class Kernel>
__global__ void __launch_bounds__(max_block_threads_of<Kernel>, min_wavefronts_of<Kernel>)
    enter(const Kernel kernel, const wave part) {
  gpu::context<isa> ctx{part};
  kernel(ctx);
}

struct runtime {
  using context = gpu::context<isa>;
  using status = hipError_t;
  using stream = hipStream_t;
  using pool = hipMemPool_t;

  static constexpr std::string_view name = "hip";
  static constexpr status success = hipSuccess;
  static constexpr status out_of_memory = hipErrorOutOfMemory;
  /// A kernel can use all of the shared memory without being prepared.
  static constexpr std::size_t default_shared_bytes = SIZE_MAX;

  VYRE_DETAIL_THIS_LIBRARY static void clear_error() { static_cast<void>(hipGetLastError()); }
  static const char* describe(status failure) { return hipGetErrorString(failure); }

  static const char* remedy(status failure) {
    switch (failure) {
      case hipErrorNoBinaryForGpu:
      case hipErrorInvalidDeviceFunction:
        return "compile for this device's architecture (hipcc's --offload-arch)";
      case hipErrorStreamCaptureUnsupported:
      case hipErrorStreamCaptureInvalidated:
        return gpu::capture_remedy;
      default:
        return "the fault may lie in earlier work on the device; run with AMD_LOG_LEVEL=3";
    }
  }

  static status count_devices(int* count) { return hipGetDeviceCount(count); }
  static status get_device(int* device) { return hipGetDevice(device); }
  static status enter_device(int device) { return hipSetDevice(device); }
  static status return_to_device(int previous) { return hipSetDevice(previous); }

  static status query_traits(backend_traits* traits, int device) {
    hipDeviceProp_t found{};
    if (const status got = hipGetDeviceProperties(&found, device); got != success) return got;
    const auto block_threads = static_cast<unsigned>(found.maxThreadsPerBlock);
    *traits = {.lanes = static_cast<unsigned>(found.warpSize),
               .multiprocessors = static_cast<unsigned>(found.multiProcessorCount),
               .max_block_threads = block_threads,
               .max_shared_bytes = found.sharedMemPerBlock - isa::reserved_shared_bytes,
               // The hardware counts a launch's threads, not its blocks, in 32 bits.
               .max_wave_blocks = UINT32_MAX / block_threads,
               .reaches_host_memory = found.pageableMemoryAccess != 0,
               .max_thread_registers = 512};  // On gfx90a, the accumulators included.
    return success;
  }

  static status query_free_bytes(std::size_t* free) {
    std::size_t total = 0;
    return hipMemGetInfo(free, &total);
  }

  /// Inlined, so that the address is from the same library as the calls that take it.
  template <class Kernel>
  [[gnu::always_inline]] static const void* entry() {
    return reinterpret_cast<const void*>(&enter<Kernel>);
  }

  VYRE_DETAIL_THIS_LIBRARY static status prepare_kernel(kernel_attributes* result,
                                                        const void* entry,
                                                        const backend_traits& /*traits*/) {
    hipFuncAttributes found{};
    const status got = hipFuncGetAttributes(&found, entry);
    result->registers = static_cast<unsigned>(found.numRegs);
    result->local_bytes = found.localSizeBytes;
    return got;
  }

  VYRE_DETAIL_THIS_LIBRARY static status query_occupancy(int* blocks, const void* entry,
                                                         unsigned threads,
                                                         std::size_t shared_bytes) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, entry, static_cast<int>(threads),
                                                        shared_bytes);
  }

  VYRE_DETAIL_THIS_LIBRARY static status launch(const void* entry, launch_config config,
                                                void** arguments, stream on) {
    return hipLaunchKernel(entry, static_cast<unsigned>(config.blocks), config.threads, arguments,
                           config.shared_bytes, on);
  }

  /// A launch whose blocks are all on the device at once.
  VYRE_DETAIL_THIS_LIBRARY static status launch_resident(const void* entry, launch_config config,
                                                         void** arguments, stream on) {
    return hipLaunchCooperativeKernel(entry, static_cast<unsigned>(config.blocks), config.threads,
                                      arguments, static_cast<unsigned>(config.shared_bytes), on);
  }

  /// Under capture, ROCm 6.2 runs a cooperative launch at once and leaves it out of the graph.
  /// ROCm 7.1 is known to record it.
  static bool takes_resident_launch(stream on) {
    if constexpr (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= 701) return true;
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    if (hipStreamIsCapturing(on, &capture) != success) clear_error();
    return capture == hipStreamCaptureStatusNone;
  }

  /// What the null stream means is up to the flags of each file that uses it.
  static bool may_differ_by_thread(stream on) { return on == nullptr || on == hipStreamPerThread; }

  /// One that does not wait for the default stream.
  static status create_stream(stream* created) {
    return hipStreamCreateWithFlags(created, hipStreamNonBlocking);
  }

  static status destroy_stream(stream unused) { return hipStreamDestroy(unused); }
  static status synchronize(stream on) { return hipStreamSynchronize(on); }
  static status synchronize_device() { return hipDeviceSynchronize(); }

  static status fill(void* memory, std::uint8_t byte, std::size_t bytes, stream on) {
    return hipMemsetAsync(memory, byte, bytes, on);
  }

  static status copy(void* to, const void* from, std::size_t bytes, stream on) {
    return hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, on);
  }

  static status allocate(void** memory, std::size_t bytes) { return hipMalloc(memory, bytes); }
  static status free(void* memory) { return hipFree(memory); }
  static status free_pinned(void* memory) { return hipHostFree(memory); }
  static status free_async(void* memory, stream on) { return hipFreeAsync(memory, on); }
  static status destroy_pool(pool unused) { return hipMemPoolDestroy(unused); }

  static status allocate_pinned(void** memory, std::size_t bytes) {
    return hipHostMalloc(memory, bytes, hipHostMallocDefault);
  }

  static status allocate_async(void** memory, std::size_t bytes, pool from, stream on) {
    return hipMallocFromPoolAsync(memory, bytes, from, on);
  }

  static bool has_pools(int device) {
    int supported = 0;
    const status got =
        hipDeviceGetAttribute(&supported, hipDeviceAttributeMemoryPoolsSupported, device);
    if (got != success) clear_error();
    return supported != 0;
  }

  /// A pool that never gives memory back of its own accord.
  static status create_pool(pool* created, int device) {
    hipMemPoolProps properties{};
    properties.allocType = hipMemAllocationTypePinned;
    properties.location = {hipMemLocationTypeDevice, device};
    if (const status made = hipMemPoolCreate(created, &properties); made != success) return made;
    std::uint64_t threshold = UINT64_MAX;
    return hipMemPoolSetAttribute(*created, hipMemPoolAttrReleaseThreshold, &threshold);
  }

  /// Whether kernels on `device` can use `address`; no answer for memory that HIP does not know.
  static std::optional<bool> reaches(const void* address, int device) {
    hipPointerAttribute_t found{};
    if (hipPointerGetAttributes(&found, address) != success) clear_error();
    if (found.devicePointer == nullptr) return std::nullopt;
    return found.isManaged != 0 || found.hostPointer != nullptr || found.device == device;
  }

  static bool host_reaches(const void* address) {
    hipPointerAttribute_t found{};
    if (hipPointerGetAttributes(&found, address) != success) clear_error();
    return found.devicePointer == nullptr || found.isManaged != 0 || found.hostPointer != nullptr;
  }

  /// HIP finishes with pageable memory before it returns.
  static bool reads_in_place(const void* host, int device) {
    return reaches(host, device).has_value();
  }

  /// HIP's marker library, rocTX, is not part of its runtime.
  static trace_range trace(const char* /*label*/) { return trace_range{}; }
};

}  // namespace vyre::detail::hip
