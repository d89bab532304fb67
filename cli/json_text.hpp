// Users' text as a member of a JSON object.
#pragma once

#include <string>
#include <string_view>

namespace vyre::cli {

/// `"key":"text"`. JSON has no way to write stray bytes, so text that has some comes in hexadecimal
/// too, as `key_hex`.
std::string json_text_field(std::string_view key, std::string_view text);

}  // namespace vyre::cli
