// A source read in order through a buffer, for a stage that looks at bytes before it takes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <vyre/io/source.hpp>

namespace vyre::io::detail {

class buffered_input {
 public:
  explicit buffered_input(std::unique_ptr<source> from) : from_{std::move(from)} {}

  /// What was read and is not yet taken. A stage takes bytes by removing them from its front.
  [[nodiscard]] std::string_view& pending() { return pending_; }

  /// Whether nothing follows the pending bytes.
  [[nodiscard]] bool ended() const { return ended_; }

  /// Reads once, so it waits no longer than the source does. Only a few bytes may be pending.
  void read_more() {
    const std::size_t kept = pending_.size();
    if (kept != 0) std::char_traits<char>::move(buffer_.get(), pending_.data(), kept);
    pending_ = {buffer_.get(), kept};
    pending_ = {buffer_.get(), kept + read_source({buffer_.get() + kept, capacity - kept})};
  }

  /// Gives the bytes as they are, and without a copy once none are pending.
  source::outcome pass_on(std::span<char> into) {
    if (pending_.empty()) {
      const std::size_t count = read_source(into);
      return {count, ended_};
    }
    const std::size_t count = pending_.copy(into.data(), into.size());
    pending_.remove_prefix(count);
    return {count, false};
  }

 private:
  static constexpr std::size_t capacity = std::size_t{128} << 10U;

  std::size_t read_source(std::span<char> into) {
    if (ended_) return 0;
    const source::outcome got = from_->read(offset_, into);
    offset_ += got.bytes;
    ended_ = got.ended;
    return got.bytes;
  }

  std::unique_ptr<source> from_;
  std::unique_ptr<char[]> buffer_{new char[capacity]};
  std::string_view pending_;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace vyre::io::detail
