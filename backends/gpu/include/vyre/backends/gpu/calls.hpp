// What surrounds each call into a vendor's runtime: selecting the backend's device for its length,
// and turning the status that it returns into a vyre::error.
#pragma once

#include <string>
#include <string_view>

#include <vyre/core/error.hpp>

// A shared library may have its own copy of the vendor's runtime, which knows only that library's
// kernels and errors. The dynamic linker must not swap a function with this mark for another's.
#define VYRE_DETAIL_THIS_LIBRARY [[gnu::visibility("hidden")]]

namespace vyre::detail::gpu {

inline constexpr const char* capture_remedy =
    "while capturing a graph, make only calls that neither allocate nor synchronise";

/// For a call whose failure has no one to go to, or has been dealt with. The runtime also keeps the
/// last error aside, where the caller's next check would find it.
template <class Runtime>
VYRE_DETAIL_THIS_LIBRARY void dismiss(typename Runtime::status status) noexcept {
  if (status != Runtime::success) Runtime::clear_error();
}

template <class Runtime>
VYRE_DETAIL_THIS_LIBRARY void check(typename Runtime::status status, std::string_view doing) {
  if (status == Runtime::success) return;
  Runtime::clear_error();
  const std::string place = std::string{Runtime::name} + ", " + std::string{doing};
  if (status == Runtime::out_of_memory) {
    throw error{errc::out_of_memory, place, Runtime::describe(status), "free memory on the device"};
  }
  throw error{errc::backend_failure, place, Runtime::describe(status), Runtime::remedy(status)};
}

/// Makes a device current for a scope, and touches no other.
template <class Runtime>
class device_scope {
 public:
  explicit device_scope(int device) noexcept : previous_{device} {
    dismiss<Runtime>(Runtime::get_device(&previous_));
    if (previous_ == device) return;
    status_ = Runtime::enter_device(device);
    dismiss<Runtime>(status_);
    switched_ = status_ == Runtime::success;
  }

  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;

  ~device_scope() {
    if (switched_) dismiss<Runtime>(Runtime::return_to_device(previous_));
  }

  /// After a failure the previous device is still current. Only a device's first scope need ask.
  [[nodiscard]] typename Runtime::status status() const noexcept { return status_; }

 private:
  int previous_;
  typename Runtime::status status_ = Runtime::success;
  bool switched_ = false;
};

/// A deleter. Even freeing creates a context on the current device, so it selects the owner's.
template <class Runtime, auto Free>
struct release_on {
  int device = 0;

  void operator()(void* memory) const noexcept {
    const device_scope<Runtime> selected{device};
    dismiss<Runtime>(Free(memory));
  }
};

}  // namespace vyre::detail::gpu
