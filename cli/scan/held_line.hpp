// The line that is being read, kept until it is known whether it has a match. A line can be of any
// length, so all but its last few megabytes wait in a temporary file.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace vyre::cli {

class held_line {
 public:
  /// `path` names the input in errors, which are errc::io.
  explicit held_line(std::string path) : path_{std::move(path)} {}

  void append(std::string_view bytes);

  void clear() {
    recent_.clear();
    earlier_.reset();
  }

  /// Visits the line but for `recent()`, in parts.
  void for_each_earlier_part(const std::function<void(std::string_view)>& visit);

  /// The end of the line, which is empty only if the line is.
  [[nodiscard]] std::string_view recent() const { return recent_; }

 private:
  struct closer {
    void operator()(std::FILE* file) const noexcept { static_cast<void>(std::fclose(file)); }
  };

  void set_aside(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, closer> earlier_;
  std::string recent_;
};

}  // namespace vyre::cli
