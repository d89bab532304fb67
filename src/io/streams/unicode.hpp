// The encodings that a byte order mark announces, and their conversion to UTF-8 by iconv.
#pragma once

#include <iconv.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

struct marked_encoding {
  std::string_view mark;
  const char* iconv_name;
  std::string_view name;
  std::size_t unit_bytes;

  [[nodiscard]] bool needs_decoding() const { return unit_bytes > 1; }
};

// UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
inline constexpr marked_encoding marked_encodings[]{
    {{"\xFF\xFE\0\0", 4}, "UTF-32LE", "UTF-32", 4}, {{"\0\0\xFE\xFF", 4}, "UTF-32BE", "UTF-32", 4},
    {"\xFF\xFE", "UTF-16LE", "UTF-16", 2},          {"\xFE\xFF", "UTF-16BE", "UTF-16", 2},
    {byte_order_mark, "UTF-8", "UTF-8", 1},
};

/// The encoding whose mark `bytes` start with, or null.
inline const marked_encoding* encoding_of(std::string_view bytes) {
  for (const marked_encoding& encoding : marked_encodings) {
    if (bytes.starts_with(encoding.mark)) return &encoding;
  }
  return nullptr;
}

/// Whether `bytes` are the start of a mark, but not all of it.
inline bool is_partial_mark(std::string_view bytes) {
  return std::ranges::any_of(marked_encodings, [&](const marked_encoding& encoding) {
    return bytes.size() < encoding.mark.size() && encoding.mark.starts_with(bytes);
  });
}

class text_decoder {
 public:
  /// Throws errc::io, at `place`, if the C library lacks the conversion.
  text_decoder(const marked_encoding& from, std::string_view place)
      : converter_{iconv_open("UTF-8", from.iconv_name)} {
    if (reinterpret_cast<std::intptr_t>(converter_) != -1) return;
    throw error{errc::io, place, "iconv cannot convert " + std::string{from.name} + " here",
                "install the C library's gconv modules, or save the file as UTF-8"};
  }

  text_decoder(const text_decoder&) = delete;
  text_decoder& operator=(const text_decoder&) = delete;
  ~text_decoder() { iconv_close(converter_); }

  /// Moves characters from the front of `input` to the end of `text`. It stops at a malformed or
  /// incomplete one, which stays in `input`, and returns whether it was malformed.
  bool decode(std::string_view& input, std::string& text) {
    // iconv converts much twice if the output fills up, so each call gets only what is sure to fit.
    constexpr std::size_t part_bytes = 8192;
    std::array<char, part_bytes / 2 * 3> converted;
    for (bool more = true; more;) {
      more = input.size() > part_bytes;
      char* in = const_cast<char*>(input.data());
      char* out = converted.data();
      std::size_t offered = std::min(input.size(), part_bytes);
      std::size_t room = converted.size();
      const bool malformed =
          iconv(converter_, &in, &offered, &out, &room) == SIZE_MAX && errno == EILSEQ;
      input.remove_prefix(in - input.data());
      text.append(converted.data(), out);
      if (malformed) return true;
    }
    return false;
  }

 private:
  iconv_t converter_;
};

}  // namespace vyre::io::detail
