// A stack to run on, and the switch from one to another. It uses Boost.Context's lowest layer,
// because ASan has to hear of each switch and the layers above do not tell it.
#pragma once

#include <sys/mman.h>
#include <unistd.h>
#include <cstddef>

#include <boost/context/detail/fcontext.hpp>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
// Null unless ASan is linked in, so that files built with and without it can share this code.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __asan_unpoison_memory_region
#define VYRE_DETAIL_TELL_ASAN(function, ...) \
  (&(function) != nullptr ? function(__VA_ARGS__) : void())
#else
#define VYRE_DETAIL_TELL_ASAN(function, ...) void()
#endif

#include <vyre/core/error.hpp>

namespace vyre::detail::cpu {

class fiber {
 public:
  using entry_point = void (*)(void* argument);

  /// Stands for the calling thread's own stack, so that other fibers can switch back to it.
  fiber() = default;

  /// Calls `entry(argument)`, which must not return, when first switched to. Fibers that take
  /// turns get different values of `colour`, to spread their hot frames over the cache's sets.
  fiber(entry_point entry, void* argument, unsigned colour)
      : mapping_{map_stack()},
        stack_{mapping_},
        stack_size_{stack_bytes},
        entry_{entry},
        argument_{argument} {
    const std::size_t usable = stack_bytes - std::size_t{colour % 64} * 320;
    suspended_ = boost::context::detail::make_fcontext(mapping_ + usable, usable, start);
  }

  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;

  /// Frames still on the stack are dropped, not unwound.
  ~fiber() {
    if (mapping_ == nullptr) return;
    VYRE_DETAIL_TELL_ASAN(__asan_unpoison_memory_region, mapping_, stack_bytes);
    munmap(mapping_, stack_bytes);
  }

  /// Suspends this fiber, which is the one running, until another switches back to it.
  void switch_to(fiber& next) {
    next.resumed_by_ = this;
    VYRE_DETAIL_TELL_ASAN(__sanitizer_start_switch_fiber, &fake_stack_, next.stack_,
                          next.stack_size_);
    arrive(boost::context::detail::jump_fcontext(next.suspended_, &next));
  }

 private:
  // Address space only: a kernel touches a page or two, and many more under a sanitizer.
  static constexpr std::size_t stack_bytes = std::size_t{512} << 10U;

  static std::byte* map_stack() {
    void* stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED) {
      throw error{errc::out_of_memory, "launch", "there is no room for another fiber's stack",
                  "use fewer worker threads or smaller blocks"};
    }
    // An overflow should fault, not run on into the next stack.
    mprotect(stack, static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), PROT_NONE);
    return static_cast<std::byte*>(stack);
  }

  static void start(boost::context::detail::transfer_t transfer) {
    auto& self = *static_cast<fiber*>(transfer.data);
    self.arrive(transfer);
    self.entry_(self.argument_);
  }

  void arrive(boost::context::detail::transfer_t transfer) {
    resumed_by_->suspended_ = transfer.fctx;
    // This is also how the bounds of a thread's own stack become known.
    VYRE_DETAIL_TELL_ASAN(__sanitizer_finish_switch_fiber, fake_stack_, &resumed_by_->stack_,
                          &resumed_by_->stack_size_);
  }

  std::byte* mapping_ = nullptr;
  const void* stack_ = nullptr;
  std::size_t stack_size_ = 0;
  entry_point entry_ = nullptr;
  void* argument_ = nullptr;
  boost::context::detail::fcontext_t suspended_ = nullptr;
  fiber* resumed_by_ = nullptr;
  void* fake_stack_ = nullptr;
};

}  // namespace vyre::detail::cpu

#undef VYRE_DETAIL_TELL_ASAN
