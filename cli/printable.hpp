// Keeps users' text from acting as anything but text: a file name must not end a line or a column
// of the results, and no byte of a file may give orders to a terminal.
#pragma once

#include <string>
#include <string_view>

#include <vyre/core/detail/characters.hpp>

namespace vyre::cli {

/// `text` with each control character but those in `kept`, C1 too, as `\xHH` for each byte.
inline std::string printable(std::string_view text, std::string_view kept = {}) {
  std::string shown;
  vyre::detail::append_printable(text, shown, kept);
  return shown;
}

}  // namespace vyre::cli
