// A file, a pipe or standard input as a source.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io::detail {

inline constexpr std::string_view standard_input = "-";

/// What the system said of `path`, with the remedy that goes with it.
inline error file_error(std::string_view path, std::error_code cause) {
  std::string_view remedy = "check the path and the device that it is on";
  if (cause == std::errc::no_such_file_or_directory) remedy = "check the path";
  if (cause == std::errc::permission_denied) remedy = "run as a user who may read it";
  if (cause == std::errc::is_a_directory) remedy = "name a file in it";
  return {errc::io, path.empty() ? "''" : path, cause.message(), remedy};
}

class file_source final : public source {
 public:
  explicit file_source(std::string path)
      : path_{std::move(path)}, file_{path_ == standard_input ? STDIN_FILENO : open(path_)} {
    if (file_ < 0) fail();
    opened_size_ = stored_size();
    // Standard input has a position that others share, and the files of /proc claim to be empty.
    seekable_ = path_ != standard_input && opened_size_ > 0;
  }

  ~file_source() override {
    if (path_ != standard_input) ::close(file_);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] std::optional<std::uint64_t> size() const override {
    return seekable_ ? std::optional{opened_size_ - skipped_} : std::nullopt;
  }

  /// Makes a file with a `size` start this much later.
  void skip(std::uint64_t bytes) { skipped_ = std::min(skipped_ + bytes, opened_size_); }

  outcome read(std::uint64_t offset, std::span<char> into) override {
    offset += skipped_;
    const ssize_t count = seekable_
                              ? pread(file_, into.data(), into.size(), static_cast<off_t>(offset))
                              : read_next(into);
    if (count < 0) {
      if (errno != EINTR && errno != EAGAIN) fail();
      return {};
    }
    const auto bytes = static_cast<std::size_t>(count);
    if (bytes == 0) check_end(seekable_ ? offset : lseek(file_, 0, SEEK_CUR));
    // A read that stops short at the expected size spares a small file one more call.
    const bool at_size = seekable_ && bytes < into.size() && offset + bytes == opened_size_;
    return {bytes, bytes == 0 || at_size};
  }

 private:
  /// Without waiting for a named pipe's writer. Only a file server's lease is waited for.
  static int open(const std::string& path) {
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY;
    const int file = ::open(path.c_str(), flags | O_NONBLOCK);
    return file < 0 && errno == EWOULDBLOCK ? ::open(path.c_str(), flags) : file;
  }

  /// 0 for all but a regular file.
  [[nodiscard]] std::uint64_t stored_size() const {
    struct stat status{};
    return fstat(file_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  }

  /// As `::read`, but it gives up after a while. A pipe that has yet to get a writer would read as
  /// ended, and does not poll as ready.
  ssize_t read_next(std::span<char> into) const {
    pollfd arrival{.fd = file_, .events = POLLIN, .revents = 0};
    const int ready = poll(&arrival, 1, static_cast<int>(patience.count()));
    if (ready == 0) errno = EAGAIN;
    return ready > 0 ? ::read(file_, into.data(), into.size()) : -1;
  }

  /// The files of /sys end before their size too, but that size never changes.
  void check_end(std::uint64_t end) const {
    if (end >= opened_size_ || stored_size() == opened_size_) return;
    throw error{errc::io, path_, "the file shrank while it was read",
                "read it again once nothing shortens it"};
  }

  [[noreturn]] void fail() const { throw file_error(path_, {errno, std::generic_category()}); }

  std::string path_;
  int file_;
  std::uint64_t opened_size_ = 0;
  std::uint64_t skipped_ = 0;
  bool seekable_ = false;
};

}  // namespace vyre::io::detail
