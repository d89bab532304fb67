// How fast the CPU has scanned so far, and what a GPU would save on the rest.
#pragma once

#include <chrono>
#include <cstdint>

#include "stopwatch.hpp"

namespace vyre::cli {

class pace {
 public:
  /// The size of the inputs as they are stored, as far as that is known.
  void expect(std::uint64_t bytes) { expected_ = bytes; }

  void add(std::uint64_t bytes, seconds spent) {
    done_ += bytes;
    // A scan of a few lines, as from a slow pipe, is all overhead, and a GPU has more of that.
    if (bytes < std::uint64_t{16} << 10U) return;
    timed_ += bytes;
    spent_ += spent;
  }

  [[nodiscard]] std::uint64_t done() const { return done_; }

  /// For `bytes` more at the same rate.
  [[nodiscard]] seconds time_for(std::uint64_t bytes) const {
    return timed_ == 0 ? seconds{} : spent_ * ratio(bytes, timed_);
  }

  /// For a GPU that is ready, and has to read `again` of the bytes that are done.
  [[nodiscard]] seconds saving(std::uint64_t again = 0) const {
    // Until then it is mostly threads that start and pages that are touched for the first time.
    if (spent_ < std::chrono::milliseconds{20}) return {};
    // Pipes and compressed files go on past what was expected: as far again, for all we know.
    const std::uint64_t left = done_ <= expected_ ? expected_ - done_ : done_;
    return time_for(left) - seconds{ratio(left + again, gpu_bytes_per_second)};
  }

 private:
  /// A GPU is bound by reading and by the bus, whatever the rules.
  static constexpr std::uint64_t gpu_bytes_per_second = 10'000'000'000;

  static double ratio(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }

  std::uint64_t expected_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t timed_ = 0;
  seconds spent_{};
};

}  // namespace vyre::cli
