// The bytes of a file or of standard input, a piece at a time. A source has `read(into)`, which
// fills `into` unless the bytes run out first, and returns how many it gave.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <vyre/core/error.hpp>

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

class file_source {
 public:
  explicit file_source(std::string path)
      : path_{std::move(path)},
        file_{path_ == standard_input ? stdin : std::fopen(path_.c_str(), "rb")} {
    if (file_ == nullptr) fail();
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  std::size_t read(std::span<char> into) {
    // On a terminal, a read after the end would wait for more.
    if (std::feof(file_.get()) != 0) return 0;
    const std::size_t count = std::fread(into.data(), 1, into.size(), file_.get());
    if (std::ferror(file_.get()) != 0) fail();
    return count;
  }

 private:
  struct closer {
    void operator()(std::FILE* file) const noexcept {
      if (file != stdin) static_cast<void>(std::fclose(file));
    }
  };

  [[noreturn]] void fail() const { throw file_error(path_, {errno, std::generic_category()}); }

  std::string path_;
  std::unique_ptr<std::FILE, closer> file_;
};

}  // namespace vyre::io::detail
