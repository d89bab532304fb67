// A file, a pipe or standard input as a source.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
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
      : path_{std::move(path)},
        file_{path_ == standard_input ? STDIN_FILENO
                                      : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC)} {
    if (file_ < 0) fail();
    // Standard input has a position that others share, and the files of /proc claim to be empty.
    struct stat status{};
    if (path_ != standard_input && fstat(file_, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size > 0) {
      size_ = static_cast<std::uint64_t>(status.st_size);
    }
  }

  ~file_source() override {
    if (path_ != standard_input) ::close(file_);
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

  outcome read(std::uint64_t offset, std::span<char> into) override {
    pollfd arrival{.fd = file_, .events = POLLIN, .revents = 0};
    if (!size_ && poll(&arrival, 1, static_cast<int>(patience.count())) == 0) return {};
    const ssize_t count = size_ ? pread(file_, into.data(), into.size(), static_cast<off_t>(offset))
                                : ::read(file_, into.data(), into.size());
    if (count >= 0) return {static_cast<std::size_t>(count), count == 0};
    if (errno != EINTR && errno != EAGAIN) fail();
    return {};
  }

 private:
  [[noreturn]] void fail() const { throw file_error(path_, {errno, std::generic_category()}); }

  std::string path_;
  int file_;
  std::optional<std::uint64_t> size_;
};

}  // namespace vyre::io::detail
