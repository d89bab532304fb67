// The words on which device-side loops meet. The loops of one stream run in turn and share a word,
// but a default stream may be another stream in each host thread, and then each has its own.
#pragma once

#include <unistd.h>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <vyre/backends/gpu/calls.hpp>

namespace vyre::detail::gpu {

/// Not std::thread::id, which a new thread may inherit while the old one's loops still run.
VYRE_DETAIL_THIS_LIBRARY inline pid_t this_thread_number() {
  thread_local const pid_t number = gettid();
  return number;
}

template <class Runtime>
class barrier_words {
 public:
  static constexpr std::size_t words_in_page = 1024;

  /// Allocates now, because the first loop may be under graph capture, where that is illegal.
  barrier_words(int device, typename Runtime::stream stream) : device_{device}, stream_{stream} {
    add_page();
  }

  /// Zero in its low bits, and used by no loop on another stream.
  std::uint32_t* for_this_thread() {
    if (!Runtime::may_differ_by_thread(stream_)) return pages_.front().get();
    const pid_t thread = this_thread_number();
    const std::lock_guard lock{mutex_};
    const std::size_t place = places_.try_emplace(thread, places_.size()).first->second;
    while (place >= pages_.size() * words_in_page) add_page();
    return pages_[place / words_in_page].get() + (place % words_in_page);
  }

 private:
  using page = std::unique_ptr<std::uint32_t, release_on<Runtime, Runtime::free>>;

  void add_page() {
    constexpr std::size_t bytes = words_in_page * sizeof(std::uint32_t);
    const device_scope<Runtime> selected{device_};
    void* memory = nullptr;
    check<Runtime>(Runtime::allocate(&memory, bytes), "allocating the grid barrier");
    page added{static_cast<std::uint32_t*>(memory), {device_}};
    check<Runtime>(Runtime::fill(memory, 0, bytes, stream_), "clearing the grid barrier");
    if (Runtime::may_differ_by_thread(stream_))
      check<Runtime>(Runtime::synchronize(stream_), "clearing the grid barrier");
    pages_.push_back(std::move(added));
  }

  int device_;
  typename Runtime::stream stream_;
  std::mutex mutex_;
  std::vector<page> pages_;
  std::map<pid_t, std::size_t> places_;
};

}  // namespace vyre::detail::gpu
