#include "json_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <vector>

#include <vyre/core/detail/characters.hpp>
#include <vyre/io/detail/encoding.hpp>

namespace vyre::cli {
namespace {

/// JSON needs no escape for U+007F to U+009F, but a terminal takes orders from them.
std::string with_c1_escaped(std::string_view json) {
  std::string escaped;
  while (!json.empty()) {
    const std::string_view before = json;
    const std::uint32_t code = vyre::detail::take_code_point(json);
    if (code >= 0x7F && code < 0xA0) {
      escaped += fmt::format("\\u{:04x}", code);
    } else {
      escaped += before.substr(0, before.size() - json.size());
    }
  }
  return escaped;
}

std::string with_quoted_ascii(std::string json, std::string_view printable_text) {
  json += '"';
  for (const char byte : printable_text) {
    if (byte == '"' || byte == '\\') json += '\\';
    json += byte;
  }
  json += '"';
  return json;
}

}  // namespace

std::string json_text_field(std::string_view key, std::string_view text) {
  // There may be a field for each group of each match, so the usual text takes the short way.
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }))
    return with_quoted_ascii(fmt::format(R"("{}":)", key), text);
  using json = nlohmann::json;
  std::string field = fmt::format(R"("{}":{})", key,
                                  json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  field = with_c1_escaped(field);
  if (io::detail::is_utf8(text)) return field;
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  return fmt::format(R"({},"{}_hex":"{:02x}")", field, key, fmt::join(bytes, ""));
}

}  // namespace vyre::cli
