// A vendor's runtime for a machine that is made up: two devices, either of which can be busy, full
// or of another architecture. It runs no kernel, and keeps a record of what was asked of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string_view>
#include <vector>

#include <vyre/backends/cuda.cuh>

namespace vyre::test {

struct fake_launch {
  bool is_resident;
  std::uint64_t blocks;
  std::uint64_t grid_blocks;  ///< As the kernel is told.
  const std::uint32_t* barrier;
};

struct fake_machine {
  int devices = 2;
  std::set<int> busy;
  std::size_t free_bytes = std::size_t{8} << 30U;
  bool has_kernel_images = true;
  bool drops_resident_launches = false;  ///< As some runtimes do under capture.

  int current = 0;
  std::set<int> contexts;  ///< The devices on which a call has needed one.
  cudaError_t last_error = cudaSuccess;
  std::vector<fake_launch> launches;
};

/// For one thread at a time.
inline fake_machine machine;

/// A loop's body, and the only kind of kernel that may be launched.
struct no_steps {
  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& /*ctx*/, std::uint64_t /*step*/) const {
    return false;
  }
};

/// It keeps CUDA's types and words, and replaces each call that the tests reach.
struct fake_runtime : detail::cuda::runtime {
  static void clear_error() { machine.last_error = success; }

  static status count_devices(int* count) {
    *count = machine.devices;
    return machine.devices == 0 ? cudaErrorInsufficientDriver : success;
  }

  static status get_device(int* device) {
    *device = machine.current;
    return success;
  }

  static status enter_device(int device) {
    if (machine.busy.contains(device)) return cudaErrorDevicesUnavailable;
    machine.current = device;
    return use_context();
  }

  static status return_to_device(int previous) {
    machine.current = previous;
    return success;
  }

  static status query_traits(backend_traits* traits, int /*device*/) {
    *traits = {.lanes = 32,
               .multiprocessors = 4,
               .max_block_threads = 1024,
               .max_shared_bytes = default_shared_bytes,
               .max_wave_blocks = INT32_MAX};
    return success;
  }

  static status query_free_bytes(std::size_t* free) {
    *free = machine.free_bytes;
    return use_context();
  }

  static status prepare_kernel(kernel_attributes* /*result*/, const void* /*entry*/,
                               const backend_traits& /*traits*/) {
    return machine.has_kernel_images ? use_context() : cudaErrorNoKernelImageForDevice;
  }

  static status query_occupancy(int* blocks, const void* /*entry*/, unsigned /*threads*/,
                                std::size_t /*shared_bytes*/) {
    *blocks = 2;
    return use_context();
  }

  static bool takes_resident_launch(stream /*on*/) { return !machine.drops_resident_launches; }

  static status launch(const void* /*entry*/, launch_config config, void** arguments,
                       stream /*on*/) {
    return record(false, config, arguments);
  }

  static status launch_resident(const void* /*entry*/, launch_config config, void** arguments,
                                stream /*on*/) {
    return machine.drops_resident_launches ? success : record(true, config, arguments);
  }

  static status synchronize(stream /*on*/) { return use_context(); }

  static status fill(void* memory, std::uint8_t byte, std::size_t bytes, stream /*on*/) {
    std::memset(memory, byte, bytes);
    return use_context();
  }

  static status copy(void* to, const void* from, std::size_t bytes, stream /*on*/) {
    std::memcpy(to, from, bytes);
    return use_context();
  }

  static status allocate(void** memory, std::size_t bytes) {
    if (const status opened = use_context(); opened != success) return opened;
    if (bytes > machine.free_bytes) return out_of_memory;
    // As a caching allocator does, it succeeds only at its second try.
    machine.last_error = out_of_memory;
    if (posix_memalign(memory, 256, bytes) != 0) return out_of_memory;
    std::memset(*memory, 0xCD, bytes);
    return success;
  }

  static status free(void* memory) {
    std::free(memory);
    return use_context();
  }

  static status allocate_pinned(void** memory, std::size_t bytes) {
    return allocate(memory, bytes);
  }

  static status free_pinned(void* memory) { return free(memory); }
  static bool has_pools(int /*device*/) { return false; }
  static bool host_reaches(const void* /*address*/) { return true; }

 private:
  static status use_context() {
    if (machine.busy.contains(machine.current)) return cudaErrorDevicesUnavailable;
    machine.contexts.insert(machine.current);
    return success;
  }

  static status record(bool is_resident, launch_config config, void** arguments) {
    machine.launches.push_back(
        {is_resident, config.blocks, static_cast<detail::wave*>(arguments[1])->grid_blocks,
         static_cast<detail::gpu::loop_kernel<no_steps>*>(arguments[0])->barrier});
    return use_context();
  }
};

using fake_backend = detail::gpu::backend<fake_runtime>;

}  // namespace vyre::test
