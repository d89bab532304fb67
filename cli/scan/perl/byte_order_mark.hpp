// --passthru prints an input's bytes as they are, so its byte order mark is not dropped on reading.
// It is still no part of the first line.
#pragma once

#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "scan/block_reader.hpp"

namespace vyre::cli {

/// Of UTF-8, UTF-16 or UTF-32.
inline bool has_byte_order_mark(std::string_view input) {
  using namespace std::string_view_literals;
  return input.starts_with(io::detail::byte_order_mark) || input.starts_with("\xFF\xFE") ||
         input.starts_with("\xFE\xFF") || input.starts_with("\0\0\xFE\xFF"sv);
}

/// Refuses UTF-16 and UTF-32, in which what should be replaced would pass through unmatched.
inline text_block without_byte_order_mark(text_block block, std::string_view path) {
  using io::detail::byte_order_mark;
  if (block.origin.offset != 0 || !has_byte_order_mark(block.text)) return block;
  if (!block.text.starts_with(byte_order_mark)) {
    throw error{errc::io, path, "it is UTF-16 or UTF-32, which --passthru does not write",
                "convert it to UTF-8 with iconv, or add --raw to match the stored bytes"};
  }
  block.text.remove_prefix(byte_order_mark.size());
  block.origin.offset = byte_order_mark.size();
  return block;
}

}  // namespace vyre::cli
