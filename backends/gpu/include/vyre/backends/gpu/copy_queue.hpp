// A stream of the backend's own for copies, which the copy engines then run beside the kernels of
// the caller's stream.
#pragma once

#include <cstddef>

#include <vyre/backends/gpu/calls.hpp>

namespace vyre::detail::gpu {

template <class Runtime>
class copy_queue {
  using scope = device_scope<Runtime>;

 public:
  template <class Device>
  explicit copy_queue(const Device& device) : device_{device.ordinal()} {
    const scope selected{device_};
    check<Runtime>(Runtime::create_stream(&stream_), "creating a stream for copies");
  }

  copy_queue(const copy_queue&) = delete;
  copy_queue& operator=(const copy_queue&) = delete;

  ~copy_queue() {
    const scope selected{device_};
    dismiss<Runtime>(Runtime::synchronize(stream_));
    dismiss<Runtime>(Runtime::destroy_stream(stream_));
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    const scope selected{device_};
    check<Runtime>(Runtime::copy(to, from, bytes, stream_), "copying");
  }

  void wait() const {
    const scope selected{device_};
    check<Runtime>(Runtime::synchronize(stream_), "waiting for copies");
  }

 private:
  int device_;
  typename Runtime::stream stream_ = nullptr;
};

}  // namespace vyre::detail::gpu
