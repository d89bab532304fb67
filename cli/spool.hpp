// Text that must wait, such as a line until it is known whether it has a match. It can be of any
// length, so all but its last few megabytes are in a temporary file.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace vyre::cli {

class spool {
 public:
  /// Errors, which are errc::io, name `place` and `contents`.
  spool(std::string place, const char* contents) : place_{std::move(place)}, contents_{contents} {}

  void append(std::string_view bytes);

  void clear() {
    recent_.clear();
    earlier_.reset();
  }

  /// Visits the text but for `recent()`, in parts.
  void for_each_earlier_part(const std::function<void(std::string_view)>& visit);

  /// The end of the text, which is empty only if the text is.
  [[nodiscard]] std::string_view recent() const { return recent_; }

 private:
  struct closer {
    void operator()(std::FILE* file) const noexcept { static_cast<void>(std::fclose(file)); }
  };

  void set_aside(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string place_;
  const char* contents_;
  std::unique_ptr<std::FILE, closer> earlier_;
  std::string recent_;
};

}  // namespace vyre::cli
