// Hides the protocol that CUB and rocPRIM share: call once with no scratch memory to learn how much
// is needed, and again to do the work.
#pragma once

#include <cstddef>

#include <vyre/backends/gpu/backend.hpp>
#include <vyre/backends/gpu/calls.hpp>
#include <vyre/core/buffer.hpp>

namespace vyre::detail::gpu {

template <class Runtime>
class bulk_runner {
 public:
  explicit bulk_runner(const backend<Runtime>& gpu) : gpu_{gpu} {}

 protected:
  /// Runs `call(scratch, scratch_bytes, stream)`, which returns the runtime's status.
  template <class Call>
  void run(const Call& call) {
    const device_scope<Runtime> selected{gpu_.device_ordinal()};
    std::size_t bytes = 0;
    const auto attempt = [&](void* scratch, const char* doing) {
      // Both libraries report the thread's last error as their own. It may be anyone's, such as a
      // memory resource's that failed once and tried again.
      Runtime::clear_error();
      check<Runtime>(call(scratch, bytes, gpu_.stream()), doing);
    };
    attempt(nullptr, "sizing a bulk primitive");
    // Never null, which would only ask for the size again.
    attempt(grow(gpu_, scratch_, detail::max(bytes, std::size_t{1})).data(),
            "running a bulk primitive");
  }

 private:
  backend<Runtime> gpu_;
  buffer<std::byte> scratch_;
};

}  // namespace vyre::detail::gpu
