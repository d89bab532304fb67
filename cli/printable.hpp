// Keeps users' text from acting as anything but text: a file name must not end a line or a column
// of the results, and no byte of a file may give orders to a terminal.
#pragma once

#include <string>
#include <string_view>

#include <vyre/core/characters.hpp>

namespace vyre::cli {

/// `text` with each control character but those in `kept` written as `\xHH`.
inline std::string printable(std::string_view text, std::string_view kept = {}) {
  std::string shown;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if ((code >= ' ' && code != 0x7F) || kept.find(byte) != std::string_view::npos) {
      shown += byte;
    } else {
      vyre::detail::append_hex_escape(byte, shown);
    }
  }
  return shown;
}

}  // namespace vyre::cli
