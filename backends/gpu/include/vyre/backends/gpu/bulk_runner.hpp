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
    check<Runtime>(call(nullptr, bytes, gpu_.stream()), "sizing a bulk primitive");
    // Never null, which would only ask for the size again.
    void* scratch = grow(gpu_, scratch_, detail::max(bytes, std::size_t{1})).data();
    check<Runtime>(call(scratch, bytes, gpu_.stream()), "running a bulk primitive");
  }

 private:
  backend<Runtime> gpu_;
  buffer<std::byte> scratch_;
};

}  // namespace vyre::detail::gpu
