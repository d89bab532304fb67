// Bytes that arrive on the host a part at a time: a file, a pipe, or whatever a caller derives.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace vyre::io {

class source {
 public:
  /// About the longest that `read` should wait. While it waits, the bytes before cannot be handed
  /// on, and a scan that has failed cannot return.
  static constexpr std::chrono::milliseconds patience{20};

  struct outcome {
    std::size_t bytes = 0;  ///< Possibly 0 before the end, if none arrived in time.
    bool ended = false;     ///< Whether nothing follows these.
  };

  source() = default;
  source(const source&) = delete;
  source& operator=(const source&) = delete;
  virtual ~source() = default;

  /// Puts some of the bytes from `offset` on at the start of `into`, which is not empty. Any thread
  /// may call it; without a `size`, one at a time and in order.
  virtual outcome read(std::uint64_t offset, std::span<char> into) = 0;

  /// For a source that several threads may read at once, at any offsets: its expected size. The end
  /// is still the first that `read` reports.
  [[nodiscard]] virtual std::optional<std::uint64_t> size() const { return std::nullopt; }
};

}  // namespace vyre::io
