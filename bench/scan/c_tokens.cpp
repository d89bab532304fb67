#include "scan/c_tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <cstdint>

namespace vyre::bench {
namespace {

// Each function gives the length of its longest token at the start of `text`, or 0.

char char_at(std::string_view text, std::size_t index) {
  return index < text.size() ? text[index] : '\0';
}

bool is_one_of(char byte, std::string_view set) {
  return set.find(byte) != std::string_view::npos;
}
bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}
bool is_word(char byte) {
  return byte == '_' || std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

std::size_t splice(std::string_view text) {
  return text.starts_with("\\\n") ? 2 : text.starts_with("\\\r\n") ? 3 : 0;
}

std::size_t white_space(std::string_view text) {
  std::size_t size = 0;
  while (const std::size_t more =
             is_one_of(char_at(text, size), " \t\n\v\f\r") ? 1 : splice(text.substr(size))) {
    size += more;
  }
  return size;
}

std::size_t comment(std::string_view text) {
  if (text.starts_with("/*")) {
    const std::size_t close = text.find("*/", 2);
    return close == std::string_view::npos ? 0 : close + 2;
  }
  if (!text.starts_with("//")) return 0;
  std::size_t size = 2;
  while (size < text.size() && text[size] != '\n') {
    size += std::max<std::size_t>(splice(text.substr(size)), 1);
  }
  return size;
}

template <char Quote>
std::size_t quoted(std::string_view text) {
  const std::size_t open = text.starts_with("u8") ? 2 : is_one_of(text[0], "uUL") ? 1 : 0;
  if (char_at(text, open) != Quote) return 0;
  for (std::size_t size = open + 1; size < text.size() && text[size] != '\n';) {
    if (text[size] == Quote) return Quote == '\'' && size == open + 1 ? 0 : size + 1;
    size += text[size] != '\\' ? 1 : std::max<std::size_t>(splice(text.substr(size)), 2);
  }
  return 0;
}

std::size_t number(std::string_view text) {
  std::size_t size = text[0] == '.' ? 1 : 0;
  if (!is_digit(char_at(text, size))) return 0;
  while (true) {
    const char next = char_at(text, size);
    if ((is_one_of(next, "eEpP") && is_one_of(char_at(text, size + 1), "+-")) ||
        (next == '\'' && is_word(char_at(text, size + 1)))) {
      size += 2;
    } else if (is_word(next) || next == '.') {
      ++size;
    } else {
      return size;
    }
  }
}

std::size_t identifier(std::string_view text) {
  std::size_t size = 0;
  while (!is_digit(text[0]) && is_word(char_at(text, size))) ++size;
  return size;
}

std::size_t punctuation(std::string_view text) {
  const bool may_assign = is_one_of(text[0], "-+*/%&|^<>=!");
  if (!may_assign && !is_one_of(text[0], "[](){}.~?:;,#")) return 0;
  for (const std::string_view mark :
       {"...", "<<=", ">>=", "<<", ">>", "->", "++", "--", "&&", "||", "##", "::"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return may_assign && char_at(text, 1) == '=' ? 2 : 1;
}

}  // namespace

std::vector<scan::match_span> c_tokens(std::string_view text) {
  constexpr std::array by_id{white_space, comment,    quoted<'"'>, quoted<'\''>,
                             number,      identifier, punctuation};
  std::vector<scan::match_span> tokens;
  for (std::size_t start = 0; start < text.size();) {
    scan::match_span longest{start, start, 0};
    for (std::uint32_t id = 0; id < by_id.size(); ++id) {
      const std::size_t end = start + by_id[id](text.substr(start));
      if (end > longest.end) longest = {start, end, id};
    }
    if (longest.end != start) tokens.push_back(longest);
    start = std::max(longest.end, start + 1);
  }
  return tokens;
}

}  // namespace vyre::bench
