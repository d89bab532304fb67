// How calls leave the GIL, take turns on an object, and notice signals.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>
#include <atomic>
#include <mutex>
#include <thread>

#include <vyre/core/error.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::python {

/// As nanobind's, but for a daemon thread that comes back while the interpreter ends. Python then
/// unwinds its stack, which from a destructor would abort the process, so it sleeps instead.
class without_gil {
 public:
  without_gil() = default;
  without_gil(const without_gil&) = delete;
  without_gil& operator=(const without_gil&) = delete;
  ~without_gil() { restore(state_); }

 private:
  [[gnu::noinline]] static void restore(PyThreadState* state) {
    struct sleeper {
      bool is_unwound = true;
      ~sleeper() {
        while (is_unwound) pause();
      }
    } guard;
    PyEval_RestoreThread(state);
    guard.is_unwound = false;
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

/// Runs `work` without the GIL, and waits for the device even if it throws. So a result is complete
/// for every stream, and an input may be freed at once.
template <class Work>
auto run_on(const any_backend& backend, const Work& work) {
  const without_gil released;
  try {
    auto result = work();
    backend.synchronize();
    return result;
  } catch (...) {
    backend.synchronize();
    throw;
  }
}

/// The lock of an object that serves one thread at a time.
class turn {
 public:
  void lock() {
    if (holder_ == std::this_thread::get_id()) {
      throw error{errc::invalid_argument, "a signal's handler",
                  "it uses the object whose call it has interrupted", "use it after the call"};
    }
    mutex_.lock();
    holder_ = std::this_thread::get_id();
  }

  void unlock() {
    holder_ = std::thread::id{};
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
  std::atomic<std::thread::id> holder_;
};

template <class Work>
auto run_on(const any_backend& backend, turn& own, const Work& work) {
  return run_on(backend, [&] {
    const std::lock_guard lock{own};
    return work();
  });
}

/// Throws what a signal's handler raises, such as KeyboardInterrupt. Only the main thread runs
/// them.
inline void check_signals() {
  if (gettid() != getpid()) return;
  const nanobind::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error{};
}

}  // namespace vyre::python
