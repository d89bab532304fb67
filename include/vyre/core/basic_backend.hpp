// The part of a backend that is the same on every machine: argument checks, waves, the budget and
// the telemetry. A backend is this class over a `Device` that does the unchecked work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>

namespace vyre::detail {

/// Checks a block's shape against the device and the kernel, and returns its thread count.
[[gnu::noinline]] inline unsigned checked_block_threads(const backend_traits& traits,
                                                        unsigned kernel_limit, unsigned threads,
                                                        std::size_t shared_bytes) {
  const unsigned limit = min(traits.max_block_threads, kernel_limit);
  if (threads == 0) threads = max(limit - limit % traits.lanes, traits.lanes);
  if (threads > limit || threads % traits.lanes != 0) {
    throw error{errc::invalid_argument, "launch",
                "a block cannot have " + std::to_string(threads) + " threads",
                "ask for a multiple of " + std::to_string(traits.lanes) +
                    " within the device's max_block_threads (" +
                    std::to_string(traits.max_block_threads) + ") and the kernel's (" +
                    std::to_string(kernel_limit) + ")"};
  }
  if (shared_bytes > traits.max_shared_bytes) {
    throw error{errc::limit_exceeded, "launch",
                "a block cannot have " + std::to_string(shared_bytes) + " bytes of shared memory",
                "ask for no more than " + std::to_string(traits.max_shared_bytes)};
  }
  return threads;
}

inline bool nothing_to_copy(std::size_t from, std::size_t to) {
  if (from != to) {
    throw error{errc::invalid_argument, "copy",
                "the source has " + std::to_string(from) + " elements and the destination " +
                    std::to_string(to),
                "cut the longer span with first()"};
  }
  return from == 0;
}

/// Work is queued on the backend's stream, and a member waits for it only where it says so. Any
/// thread may call any member.
template <class Device>
class basic_backend {
  using totals = vyre::telemetry;
  struct state;

  // The device side of a copy fixes the element type, and the other side converts to it.
  template <class T>
  using source = std::type_identity_t<span<const T>>;
  template <class T>
  using destination = span<std::remove_const_t<T>>;

 public:
  using context = typename Device::context;
  using options = typename Device::options;
  static constexpr unsigned lanes = context::lanes;
  static constexpr std::string_view name = Device::name;
  /// Whether buffers are host memory, so that the host and kernels can share one without a copy.
  static constexpr bool is_host = Device::is_host;

  /// Copies to the device that run beside the backend's stream, in no order with it: the stream
  /// must be done with a destination, its allocation included, before a copy to it is queued. Any
  /// thread may call any member. The destructor waits.
  class copy_queue {
   public:
    explicit copy_queue(const basic_backend& backend)
        : state_{backend.state_}, queue_{state_->device} {}

    /// `to` is filled, and `from` may be reused, after the next `wait`.
    template <class T>
    void copy_to_device_async(source<T> from, span<T> to) {
      if (nothing_to_copy(from.size(), to.size())) return;
      queue_.copy(to.data(), from.data(), from.size_bytes());
      state_->counters.add(&totals::transfers_to_device);
      state_->counters.add(&totals::bytes_to_device, from.size_bytes());
    }

    void wait() {
      queue_.wait();
      state_->counters.add(&totals::synchronisations);
    }

   private:
    std::shared_ptr<state> state_;
    typename Device::copy_queue queue_;
  };

  // Copies only: a handle that had been moved from would be null.
  basic_backend(const basic_backend&) = default;
  basic_backend& operator=(const basic_backend&) = default;

  [[nodiscard]] const backend_traits& traits() const noexcept { return device().traits(); }

  /// What `Kernel` takes up when launched with this block shape. The answer is cached.
  template <class Kernel>
  [[nodiscard]] kernel_attributes attributes(unsigned threads, std::size_t shared_bytes) const {
    return device().template attributes<Kernel>(block_threads<Kernel>(threads, shared_bytes),
                                                shared_bytes);
  }

  /// Calls `kernel(ctx)` in every thread of the grid. Blocks run in any order.
  template <class Kernel>
  void launch(launch_config config, const Kernel& kernel) const {
    const unsigned threads = block_threads<Kernel>(config.threads, config.shared_bytes);
    static_cast<void>(checked_mul(config.blocks, threads, "threads in the grid"));
    if (footprint_ != nullptr) {
      const kernel_attributes needs = attributes<Kernel>(threads, config.shared_bytes);
      *footprint_ = {max(footprint_->registers, needs.registers),
                     max(footprint_->shared_bytes, config.shared_bytes)};
    }
    for (wave next{.grid_blocks = config.blocks}; next.first_block < config.blocks;) {
      const std::uint64_t blocks = min(config.blocks - next.first_block, traits().max_wave_blocks);
      device().launch({blocks, threads, config.shared_bytes}, next, kernel);
      count(&totals::launches);
      next.first_block += blocks;
    }
  }

  /// Calls `body(ctx, step)` in every thread for step = 0, 1, 2... until it returns false, which it
  /// must do in all threads at once. A grid-wide barrier separates the steps, and shared memory
  /// does not survive it. A warp may return from a step early only if no `sync_block` follows.
  template <class Body>
  void loop(loop_config config, const Body& body) const {
    config.threads = block_threads<Body>(config.threads, config.shared_bytes);
    if (config.max_blocks == 0) {
      throw error{errc::invalid_argument, "loop", "max_blocks is 0",
                  "allow at least one block, or leave the default"};
    }
    device().loop(config, body);
    count(&totals::launches);
  }

  /// Waits for all the work queued so far.
  void synchronize() const {
    device().synchronize();
    count(&totals::synchronisations);
  }

  template <class T>
  void fill_bytes(span<T> memory, std::uint8_t byte) const {
    if (memory.empty()) return;
    device().fill(memory.data(), byte, memory.size_bytes());
    count(&totals::fills);
  }

  /// `from` may be reused on return. That costs a synchronisation only if the device reads it in
  /// place, as it does pinned memory. In every copy the two sides have the same size.
  template <class T>
  void copy_to_device(source<T> from, span<T> to) const {
    copy_to_device_async(from, to);
    if (!from.empty() && reads_in_place(from.data())) synchronize();
  }

  /// `from` must stay as it is until the next synchronisation.
  template <class T>
  void copy_to_device_async(source<T> from, span<T> to) const {
    if (nothing_to_copy(from.size(), to.size())) return;
    device().copy(to.data(), from.data(), from.size_bytes());
    count_upload(from.size_bytes());
  }

  /// `to` is filled on return. Synchronises once, unless the spans are empty.
  template <class T>
  void copy_to_host(span<T> from, destination<T> to) const {
    if (nothing_to_copy(from.size(), to.size())) return;
    require_on_host(to.data(), to.size_bytes(), "the destination of a copy to the host");
    device().read(to.data(), from.data(), from.size_bytes());
    count_download(from.size_bytes());
    count(&totals::synchronisations);
  }

  /// `to` is filled by the next synchronisation.
  template <class T>
  void copy_to_host_async(span<T> from, destination<T> to) const {
    if (nothing_to_copy(from.size(), to.size())) return;
    device().copy(to.data(), from.data(), from.size_bytes());
    count_download(from.size_bytes());
  }

  /// The two spans must not overlap.
  template <class T>
  void copy_on_device(source<T> from, span<T> to) const {
    if (nothing_to_copy(from.size(), to.size())) return;
    device().copy(to.data(), from.data(), from.size_bytes());
    count(&totals::copies_on_device);
  }

  /// Whether a copy to the device takes these bytes from where they are, as it does pinned memory,
  /// and not by way of the driver's own buffers.
  [[nodiscard]] bool reads_in_place(const void* host) const {
    return device().reads_in_place(host);
  }

  /// Throws errc::unreachable_memory, with `what` as its place, unless kernels can address the
  /// first and the last of these bytes. Queues nothing, so it is legal during graph capture.
  void require_reachable(const void* data, std::size_t bytes, std::string_view what) const {
    if (bytes == 0) return;
    if (data != nullptr && device().reaches(data) &&
        device().reaches(static_cast<const std::byte*>(data) + (bytes - 1))) {
      return;
    }
    throw error{errc::unreachable_memory, what,
                "the " + std::string{name} + " backend cannot address this memory",
                "pass memory of the backend's device, such as a copy made by vyre::to_device"};
  }

  /// The same for bytes that the host will read or write, and so must not be the device's alone.
  void require_on_host(const void* data, std::size_t bytes, std::string_view what) const {
    if (bytes == 0 || (data != nullptr && device().host_reaches(data))) return;
    throw error{errc::unreachable_memory, what, "the host cannot address this memory",
                "pass host memory, such as a copy made by vyre::to_host"};
  }

  /// The resource in use: the caller's, or the backend's own.
  [[nodiscard]] std::shared_ptr<memory_resource> resource() const { return account()->resource(); }

  /// The most bytes that this backend's buffers may hold at once, or `unlimited`.
  [[nodiscard]] std::uint64_t budget() const noexcept { return account()->budget(); }
  [[nodiscard]] std::uint64_t bytes_in_use() const noexcept { return account()->in_use(); }

  /// The most bytes in use since construction or the last reset.
  [[nodiscard]] std::uint64_t peak_bytes() const noexcept { return account()->peak(); }
  void reset_peak_bytes() const noexcept { account()->reset_peak(); }

  [[nodiscard]] totals telemetry() const noexcept {
    totals snapshot = state_->counters.snapshot();
    snapshot.allocations = account()->allocations();
    snapshot.pinned_allocations = pinned_account()->allocations();
    return snapshot;
  }

  /// For an algorithm that caches its plans, to record a lookup.
  void count_plan(bool hit) const noexcept {
    count(hit ? &totals::plan_hits : &totals::plan_misses);
  }

  /// For a kernel that reads and writes pinned memory in place of a copy each way.
  void count_exchange(std::size_t bytes_to_device, std::size_t bytes_to_host) const noexcept {
    count_upload(bytes_to_device);
    count_download(bytes_to_host);
  }

  /// Opens a range on the profiler's timeline, if the backend has one and it is switched on.
  trace_range trace(const char* label) const { return device().trace(label); }

  // The rest is for the library, not for users.

  [[nodiscard]] const std::shared_ptr<memory_account>& account() const noexcept {
    return state_->account;
  }

  [[nodiscard]] const std::shared_ptr<memory_account>& pinned_account() const noexcept {
    return state_->pinned_account;
  }

  [[nodiscard]] Device& device() const noexcept { return state_->device; }

  void count(telemetry_field field, std::uint64_t amount = 1) const noexcept {
    state_->counters.add(field, amount);
  }

  /// Launches through this handle and its later copies, one thread at a time, raise `*footprint`.
  void report_launches_to(kernel_footprint* footprint) noexcept { footprint_ = footprint; }

 protected:
  explicit basic_backend(const options& settings) : state_{std::make_shared<state>(settings)} {}

  ~basic_backend() = default;

 private:
  struct state {
    explicit state(const options& settings)
        : device{settings},
          account{std::make_shared<memory_account>(
              settings.resource ? settings.resource : device.make_resource(), device.stream(),
              settings.budget)},
          pinned_account{
              std::make_shared<memory_account>(device.make_pinned_resource(), nullptr, unlimited)} {
      if (settings.max_wave_blocks == 0) {
        throw error{errc::invalid_argument, name, "max_wave_blocks is 0",
                    "allow at least one block, or leave the default"};
      }
    }

    Device device;
    std::shared_ptr<memory_account> account;
    std::shared_ptr<memory_account> pinned_account;
    telemetry_counters counters;
  };

  template <class Kernel>
  [[nodiscard]] unsigned block_threads(unsigned threads, std::size_t shared_bytes) const {
    static_assert(std::is_trivially_copyable_v<Kernel>, "a kernel is sent to the device as bytes");
    return checked_block_threads(traits(), max_block_threads_of<Kernel>, threads, shared_bytes);
  }

  void count_upload(std::size_t bytes) const noexcept {
    count(&totals::transfers_to_device);
    count(&totals::bytes_to_device, bytes);
  }

  void count_download(std::size_t bytes) const noexcept {
    count(&totals::transfers_to_host);
    count(&totals::bytes_to_host, bytes);
  }

  std::shared_ptr<state> state_;
  kernel_footprint* footprint_ = nullptr;
};

}  // namespace vyre::detail
