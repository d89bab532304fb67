// The encodings that a byte order mark announces, and their conversion to UTF-8 by iconv.
#pragma once

#include <iconv.h>
#include <cstddef>
#include <string>
#include <string_view>

namespace vyre::io::detail {

struct marked_encoding {
  std::string_view mark;
  const char* iconv_name;
  std::string_view name;
  std::size_t unit_bytes;

  [[nodiscard]] bool needs_decoding() const { return unit_bytes > 1; }
};

/// The encoding whose mark `bytes` start with, or null.
[[nodiscard]] const marked_encoding* encoding_of(std::string_view bytes);

/// Whether `bytes` are the start of a mark, but not all of it.
[[nodiscard]] bool is_partial_mark(std::string_view bytes);

class text_decoder {
 public:
  /// Throws errc::io, at `place`, if the C library lacks the conversion.
  text_decoder(const marked_encoding& from, std::string_view place);
  text_decoder(const text_decoder&) = delete;
  text_decoder& operator=(const text_decoder&) = delete;
  ~text_decoder() { iconv_close(converter_); }

  /// Moves characters from the front of `input` to the end of `text`. It stops at a malformed or
  /// incomplete one, which stays in `input`, and returns whether it was malformed.
  bool decode(std::string_view& input, std::string& text);

 private:
  iconv_t converter_;
};

}  // namespace vyre::io::detail
