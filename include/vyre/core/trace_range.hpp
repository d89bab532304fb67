// A named stretch of host time on a profiler's timeline, which ends with the scope that holds it.
// Each public call of the library opens one with `backend.trace(name)`.
#pragma once

namespace vyre {

class [[nodiscard]] trace_range {
 public:
  /// Takes over a range that a backend has opened. With no `close`, there is none.
  explicit trace_range(void (*close)() = nullptr) noexcept : close_{close} {}

  trace_range(const trace_range&) = delete;
  trace_range& operator=(const trace_range&) = delete;

  ~trace_range() {
    if (close_ != nullptr) close_();
  }

 private:
  void (*close_)();
};

}  // namespace vyre
