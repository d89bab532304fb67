// What the GPU backends offer beyond the backend concept: their stream, their device, and a way to
// ask whether there is one. It is included by a vendor's header, after that vendor's runtime.
#pragma once

#include <cstddef>

#include <vyre/backends/gpu/device.hpp>
#include <vyre/backends/gpu/options.hpp>
#include <vyre/core/basic_backend.hpp>
#include <vyre/core/buffer.hpp>

namespace vyre::detail::gpu {

/// Making a backend and dropping its last copy call the driver's allocator, which can wait for the
/// device and is illegal during graph capture. Keep one for as long as its stream and its graphs.
template <class Runtime>
class backend : public basic_backend<device<Runtime>> {
  using stream_type = typename Runtime::stream;

 public:
  /// Each constructor throws errc::no_device if the device is not there.
  backend() : backend{gpu_options<stream_type>{}} {}
  explicit backend(stream_type stream) : backend{gpu_options<stream_type>{.stream = stream}} {}
  explicit backend(const gpu_options<stream_type>& settings) : backend::basic_backend{settings} {}

  /// 0 on a machine without a driver.
  [[nodiscard]] static int device_count() noexcept { return gpu::device<Runtime>::count(); }

  [[nodiscard]] int device_ordinal() const noexcept { return this->device().ordinal(); }
  [[nodiscard]] stream_type stream() const noexcept { return this->device().stream(); }

  /// Waits for every stream, those of other libraries too.
  void synchronize_device() const { this->device().synchronize_device(); }

  /// The device's free memory, which does not include what a pool is holding for reuse.
  [[nodiscard]] std::size_t free_bytes() const { return this->device().free_bytes(); }
};

}  // namespace vyre::detail::gpu
