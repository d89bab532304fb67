#include <vyre/io/detail/typed_text.hpp>

#include <algorithm>
#include <utility>

#include <vyre/io/detail/compression.hpp>

#include "io/streams/unicode.hpp"

namespace vyre::io::detail {

typed_text::typed_text(std::string bytes, std::string_view name) {
  if (const compression* format = compression_of(bytes)) {
    throw error{errc::syntax, line_place(name, 1),
                "this is compressed data (" + std::string{format->name} + "), not text",
                "decompress it first"};
  }
  const marked_encoding* encoding = encoding_of(bytes);
  std::string_view undecoded;
  if (encoding != nullptr && encoding->needs_decoding()) {
    undecoded = bytes;
    text_.reserve(bytes.size() / encoding->unit_bytes + byte_order_mark.size());
    text_decoder{*encoding, name}.decode(undecoded, text_);
  } else {
    text_ = std::move(bytes);
  }
  // From here on, whatever counts lines need only know of one end.
  if (text_.find('\n') == std::string::npos) std::ranges::replace(text_, '\r', '\n');

  const auto refuse = [&](std::size_t offset, std::string_view cause) {
    const auto lines = std::ranges::count(std::string_view{text_}.substr(0, offset), '\n');
    throw error{errc::syntax, line_place(name, lines + 1), cause, "save the file as UTF-8 text"};
  };
  if (!undecoded.empty()) {
    const std::string claimed{encoding->name};
    refuse(text_.size(),
           "the file starts as " + claimed + ", but this line is not valid " + claimed);
  }
  if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
    refuse(zero, "there is a NUL byte, as in binary data or UTF-16 with no mark");
  }
}

}  // namespace vyre::io::detail
