// Standard output, buffered for tens of millions of short lines. Every failed write is an
// exception, so results are never cut short silently.
#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "console.hpp"

namespace vyre::cli {

/// Not a vyre::error, which a subcommand may lay at one input before it goes on to the next.
class output_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The reader has gone, as `head` does, and SIGPIPE is ignored. That needs no message.
class output_closed : public output_error {
 public:
  output_closed() : output_error{"standard output was closed"} {}
};

class output {
 public:
  /// Make it before any file is opened, which could take the place of a closed standard output.
  explicit output(console& messages);

  /// Gives the text to `sink` instead.
  explicit output(std::function<void(std::string_view)> sink) : sink_{std::move(sink)} {}

  [[nodiscard]] bool is_terminal() const { return terminal_; }
  void assume_no_terminal() { terminal_ = false; }

  /// Appends strings, characters and unsigned numbers.
  template <class... Parts>
  void print(const Parts&... parts) {
    (append(parts), ...);
  }

  /// Only this reports the last failure, so the destructor does not stand in for it.
  void flush();

 private:
  static constexpr std::size_t capacity = std::size_t{256} << 10U;

  void append(char byte) {
    if (size_ == capacity) flush();
    buffer_[size_++] = byte;
  }

  void append(std::string_view text) {
    if (text.size() > capacity - size_) flush();
    if (text.size() > capacity) {
      write(text);
    } else {
      size_ += text.copy(buffer_.get() + size_, text.size());
    }
  }

  void append(std::unsigned_integral auto number) {
    constexpr std::size_t max_digits = 20;
    if (max_digits > capacity - size_) flush();
    char* const first = buffer_.get() + size_;
    size_ += static_cast<std::size_t>(std::to_chars(first, first + max_digits, number).ptr - first);
  }

  void write(std::string_view bytes);

  console* messages_ = nullptr;
  std::function<void(std::string_view)> sink_;
  bool terminal_ = false;
  std::unique_ptr<char[]> buffer_{new char[capacity]};  // Not cleared, which would touch each page.
  std::size_t size_ = 0;
};

}  // namespace vyre::cli
