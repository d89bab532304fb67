// The backend concept: all that an algorithm may ask of the machine it runs on. The contract of
// each member is written beside its one implementation, in basic_backend.hpp.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <vyre/core/context.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/memory_resource.hpp>
#include <vyre/core/span.hpp>
#include <vyre/core/telemetry.hpp>
#include <vyre/core/trace_range.hpp>

namespace vyre {
namespace detail {

// Stand-ins for any kernel and any loop body. The concept never calls them.
struct kernel_archetype {
  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/) const {}
};

struct loop_archetype {
  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& /*ctx*/, std::uint64_t /*step*/) const {
    return false;
  }
};

}  // namespace detail

/// Whether runtime/ has the kernels of the default policies for this backend.
template <class Backend>
inline constexpr bool is_prebuilt = false;

/// A cheap handle to a device, a stream and a memory resource. Copies share all three, and the
/// budget and the telemetry. This is the part of a backend that launches nothing, and so needs no
/// device compiler.
template <class B>
concept backend_handle =
    std::copyable<B> && requires(const B& b, span<int> memory, std::size_t bytes, const char* name,
                                 typename B::copy_queue& queue) {
      { b.name } -> std::convertible_to<std::string_view>;
      { b.is_host } -> std::convertible_to<bool>;
      { b.traits() } -> std::convertible_to<backend_traits>;
      b.synchronize();

      b.fill_bytes(memory, 0);
      b.copy_to_device(memory, memory);
      b.copy_to_device_async(memory, memory);
      b.copy_to_host(memory, memory);
      b.copy_to_host_async(memory, memory);
      b.copy_on_device(memory, memory);
      b.require_reachable(memory.data(), bytes, name);
      b.require_on_host(memory.data(), bytes, name);

      { b.pinned_account() } -> std::convertible_to<std::shared_ptr<detail::memory_account>>;
      { b.reads_in_place(memory.data()) } -> std::same_as<bool>;
      requires std::constructible_from<typename B::copy_queue, const B&>;
      queue.copy_to_device_async(memory, memory);
      queue.wait();

      { b.account() } -> std::convertible_to<std::shared_ptr<detail::memory_account>>;
      { b.budget() } -> std::same_as<std::uint64_t>;
      { b.bytes_in_use() } -> std::same_as<std::uint64_t>;
      { b.peak_bytes() } -> std::same_as<std::uint64_t>;

      { b.telemetry() } -> std::same_as<telemetry>;
      b.count_plan(true);
      b.count_exchange(bytes, bytes);
      { b.trace(name) } -> std::same_as<trace_range>;
    };

/// A handle that also launches kernels. They get a `thread_context`, which only device code can
/// check.
template <class B>
concept backend = backend_handle<B> && requires(const B& b, std::size_t bytes, unsigned threads) {
  { B::lanes } -> std::convertible_to<unsigned>;
  { B::name } -> std::convertible_to<std::string_view>;
  { B::is_host } -> std::convertible_to<bool>;

  {
    b.template attributes<detail::kernel_archetype>(threads, bytes)
  } -> std::same_as<kernel_attributes>;
  b.launch(launch_config{}, detail::kernel_archetype{});
  b.loop(loop_config{}, detail::loop_archetype{});
  B{b}.report_launches_to(nullptr);
};

}  // namespace vyre
