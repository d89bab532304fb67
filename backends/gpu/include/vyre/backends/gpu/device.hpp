// A GPU as a device for basic_backend, over one small `Runtime` struct for each vendor. It queues
// work on the caller's stream, and remembers what it learns of each kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <vyre/backends/gpu/barrier_words.hpp>
#include <vyre/backends/gpu/calls.hpp>
#include <vyre/backends/gpu/copy_queue.hpp>
#include <vyre/backends/gpu/loop_kernel.hpp>
#include <vyre/backends/gpu/options.hpp>
#include <vyre/backends/gpu/pinned_resource.hpp>
#include <vyre/backends/gpu/pool_resource.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/trace_range.hpp>

namespace vyre::detail::gpu {

/// Tells this library from one that was unloaded, and whose kernels had the same addresses.
VYRE_DETAIL_THIS_LIBRARY inline std::int64_t load_stamp() {
  static const std::int64_t nanoseconds = [] {
    std::timespec now{};
    std::timespec_get(&now, TIME_UTC);
    return (now.tv_sec * 1'000'000'000) + now.tv_nsec;
  }();
  return nanoseconds;
}

template <class Runtime>
class device {
  using scope = device_scope<Runtime>;

 public:
  using context = typename Runtime::context;
  using options = gpu_options<typename Runtime::stream>;
  using copy_queue = gpu::copy_queue<Runtime>;
  static constexpr std::string_view name = Runtime::name;
  static constexpr bool is_host = false;

  /// How many devices there are: none if there is no driver.
  static int count() noexcept {
    int devices = 0;
    dismiss<Runtime>(Runtime::count_devices(&devices));
    return devices;
  }

  explicit device(const options& settings)
      : ordinal_{open(settings.device)},
        stream_{settings.stream},
        trace_{settings.trace},
        barriers_{ordinal_, stream_},
        staging_{nullptr, {ordinal_}} {
    check<Runtime>(Runtime::query_traits(&traits_, ordinal_), "reading the device's attributes");
    if (traits_.lanes != context::lanes) {
      throw error{errc::unsupported, name,
                  "the device's warps have " + std::to_string(traits_.lanes) + " lanes",
                  "use a device with " + std::to_string(context::lanes)};
    }
    traits_.max_wave_blocks = detail::min(traits_.max_wave_blocks, settings.max_wave_blocks);
  }

  [[nodiscard]] int ordinal() const noexcept { return ordinal_; }
  [[nodiscard]] const backend_traits& traits() const noexcept { return traits_; }
  [[nodiscard]] typename Runtime::stream stream() const noexcept { return stream_; }

  [[nodiscard]] std::shared_ptr<memory_resource> make_resource() const {
    return std::make_shared<pool_resource<Runtime>>(ordinal_);
  }

  [[nodiscard]] std::shared_ptr<memory_resource> make_pinned_resource() const {
    return std::make_shared<pinned_resource<Runtime>>(ordinal_);
  }

  template <class Kernel>
  kernel_attributes attributes(unsigned threads, std::size_t shared_bytes) {
    return prepare(Runtime::template entry<Kernel>(), threads, shared_bytes);
  }

  template <class Kernel>
  void launch(launch_config config, wave part, const Kernel& kernel) {
    const void* entry = Runtime::template entry<Kernel>();
    if (config.shared_bytes > Runtime::default_shared_bytes) {
      prepare(entry, config.threads, config.shared_bytes);
    }
    const scope selected{ordinal_};
    void* arguments[] = {const_cast<Kernel*>(&kernel), &part};
    check<Runtime>(Runtime::launch(entry, config, arguments, stream_), "launching a kernel");
  }

  template <class Body>
  void loop(loop_config config, const Body& body) {
    const void* entry = Runtime::template entry<loop_kernel<Body>>();
    const kernel_attributes needs = prepare(entry, config.threads, config.shared_bytes);
    loop_kernel<Body> kernel{body, barriers_.for_this_thread()};
    wave whole{.grid_blocks = detail::min(needs.resident_blocks, config.max_blocks)};
    const scope selected{ordinal_};
    // A lone block needs no promise from the runtime that the others are resident.
    const bool is_alone = !Runtime::takes_resident_launch(stream_);
    if (is_alone) whole.grid_blocks = 1;
    const launch_config grid{whole.grid_blocks, config.threads, config.shared_bytes};
    void* arguments[] = {&kernel, &whole};
    check<Runtime>(is_alone ? Runtime::launch(entry, grid, arguments, stream_)
                            : Runtime::launch_resident(entry, grid, arguments, stream_),
                   "launching a device-side loop");
  }

  void fill(void* memory, std::uint8_t byte, std::size_t bytes) const {
    const scope selected{ordinal_};
    check<Runtime>(Runtime::fill(memory, byte, bytes, stream_), "filling memory");
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    const scope selected{ordinal_};
    check<Runtime>(Runtime::copy(to, from, bytes, stream_), "copying");
  }

  /// Copies to the host and waits. Counts and flags come by way of pinned memory, which spares them
  /// the driver's slower path for pageable destinations.
  void read(void* to, const void* from, std::size_t bytes) {
    if (bytes > staging_bytes) {
      copy(to, from, bytes);
      return synchronize();
    }
    const std::lock_guard lock{staging_mutex_};
    if (staging_ == nullptr) {
      const scope selected{ordinal_};
      void* pinned = nullptr;
      check<Runtime>(Runtime::allocate_pinned(&pinned, staging_bytes), "pinning host memory");
      staging_.reset(pinned);
    }
    copy(staging_.get(), from, bytes);
    synchronize();
    std::memcpy(to, staging_.get(), bytes);
  }

  void synchronize() const {
    const scope selected{ordinal_};
    check<Runtime>(Runtime::synchronize(stream_), "waiting for the stream");
  }

  void synchronize_device() const {
    const scope selected{ordinal_};
    check<Runtime>(Runtime::synchronize_device(), "waiting for the device");
  }

  [[nodiscard]] bool reads_in_place(const void* host) const {
    const scope selected{ordinal_};
    return Runtime::reads_in_place(host, ordinal_);
  }

  [[nodiscard]] bool reaches(const void* address) const {
    const scope selected{ordinal_};
    return Runtime::reaches(address, ordinal_).value_or(traits_.reaches_host_memory);
  }

  [[nodiscard]] bool host_reaches(const void* address) const {
    const scope selected{ordinal_};
    return Runtime::host_reaches(address);
  }

  [[nodiscard]] std::size_t free_bytes() const {
    const scope selected{ordinal_};
    std::size_t free = 0;
    check<Runtime>(Runtime::query_free_bytes(&free), "asking for the free memory");
    return free;
  }

  trace_range trace(const char* label) const {
    return trace_ ? Runtime::trace(label) : trace_range{};
  }

 private:
  static constexpr std::size_t staging_bytes = std::size_t{16} << 10U;

  static int open(std::optional<int> wanted) {
    int devices = 0;
    const auto status = Runtime::count_devices(&devices);
    dismiss<Runtime>(status);
    if (devices == 0) {
      throw error{errc::no_device, name,
                  std::string{"no device was found ("} + Runtime::describe(status) + ")",
                  "check the driver, or use the CPU backend"};
    }
    int ordinal = wanted.value_or(0);
    if (!wanted) check<Runtime>(Runtime::get_device(&ordinal), "asking for the current device");
    if (ordinal < 0 || ordinal >= devices) {
      throw error{errc::no_device, name, "there is no device " + std::to_string(ordinal),
                  "choose one from 0 to " + std::to_string(devices - 1)};
    }
    check<Runtime>(scope{ordinal}.status(), "opening device " + std::to_string(ordinal));
    return ordinal;
  }

  /// Opens all of the shared memory to a kernel and measures its occupancy, once for each shape.
  VYRE_DETAIL_THIS_LIBRARY kernel_attributes prepare(const void* entry, unsigned threads,
                                                     std::size_t shared_bytes) {
    const std::lock_guard lock{kernels_mutex_};
    const std::tuple key{load_stamp(), entry, threads, shared_bytes};
    if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;

    const scope selected{ordinal_};
    kernel_attributes result;
    int blocks = 0;
    check<Runtime>(Runtime::prepare_kernel(&result, entry, traits_), "loading a kernel");
    check<Runtime>(Runtime::query_occupancy(&blocks, entry, threads, shared_bytes),
                   "measuring a kernel's occupancy");
    result.resident_blocks = static_cast<std::uint64_t>(blocks) * traits_.multiprocessors;
    return kernels_[key] = result;
  }

  int ordinal_;
  typename Runtime::stream stream_;
  bool trace_;
  backend_traits traits_;
  barrier_words<Runtime> barriers_;
  std::mutex staging_mutex_;
  std::unique_ptr<void, release_on<Runtime, Runtime::free_pinned>> staging_;
  std::mutex kernels_mutex_;
  std::map<std::tuple<std::int64_t, const void*, unsigned, std::size_t>, kernel_attributes>
      kernels_;
};

}  // namespace vyre::detail::gpu
