// Text that people type or export, as numbered lines. Byte order marks, UTF-16 and each system's
// line ends are dealt with here, once for every reader.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/encoding.hpp>

namespace vyre::io::detail {

inline constexpr std::string_view blanks = " \t\f\v\r";

inline std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

inline std::string line_place(std::string_view file, std::size_t line) {
  return std::string{file}.append(":").append(std::to_string(line));
}

struct typed_line {
  std::size_t number;     ///< From 1.
  std::string_view text;  ///< Without its line end, and not blank.

  [[nodiscard]] bool is_comment() const { return skip_blanks(text).starts_with('#'); }
};

class typed_text {
 public:
  /// Throws errc::syntax, at `name` and a line, if `bytes` are not text.
  typed_text(std::string bytes, std::string_view name) {
    const bool big_endian = bytes.starts_with("\xFE\xFF");
    if (!big_endian && !bytes.starts_with("\xFF\xFE")) {
      text_ = std::move(bytes);
    } else if (!transcode_utf16(bytes, big_endian ? std::endian::big : std::endian::little,
                                text_)) {
      refuse(name, text_.size(), "the file starts as UTF-16, but this line is not valid UTF-16");
    }
    if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
      refuse(name, zero, "there is a NUL byte, as in binary data, UTF-32, or UTF-16 with no mark");
    }
  }

  /// Calls `visit(typed_line)` for each line that is not blank.
  template <class Visit>
  void for_each_line(Visit visit) const {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const char line_end = text_.find('\n') != std::string::npos ? '\n' : '\r';
    std::string_view rest = text_;
    for (std::size_t number = 1; !rest.empty(); ++number) {
      std::string_view line = rest.substr(0, rest.find(line_end));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      // On any line, because joining files leaves their marks in the middle.
      while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
      while (line.ends_with('\r')) line.remove_suffix(1);
      if (!skip_blanks(line).empty()) visit(typed_line{number, line});
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view name, std::size_t offset,
                           std::string_view cause) const {
    const std::string_view before = std::string_view{text_}.substr(0, offset);
    const auto line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1;
    throw error{errc::syntax, line_place(name, line), cause, "save the file as UTF-8 text"};
  }

  std::string text_;
};

}  // namespace vyre::io::detail
