// The time since a moment.
#pragma once

#include <chrono>

namespace vyre::cli {

using seconds = std::chrono::duration<double>;

class stopwatch {
 public:
  [[nodiscard]] seconds elapsed() const { return std::chrono::steady_clock::now() - started_; }

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace vyre::cli
