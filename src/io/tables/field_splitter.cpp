#include "io/tables/field_splitter.hpp"

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

bool has_outside_quotes(std::string_view line, char wanted) {
  bool quoted = false;
  bool may_open = true;
  for (const char each : line) {
    if (!quoted && each == wanted) return true;
    const bool toggles = each == '"' && (quoted || may_open);
    quoted = quoted != toggles;
    may_open = toggles || is_blank(each) || each == ',' || each == ';' || each == '|';
  }
  return false;
}

bool starts_comment(std::string_view text) {
  return text.starts_with('#') && (text.size() == 1 || is_blank(text[1]));
}

bool field_splitter::ends_row(std::string_view rest) const {
  return starts_comment(rest) && syntax_.comments != false;
}

void field_splitter::skip_padding(std::string_view& rest) const {
  const char separator = syntax_.separator;
  while (!rest.empty() && is_blank(rest[0]) && (rest[0] != separator || separator == ' ')) {
    rest.remove_prefix(1);
  }
}

void field_splitter::add(std::string_view field) {
  // In two parts: GCC copies a whole view through the stack, and the load stalls.
  fields_.emplace_back(field.data(), field.size());
  if (!field.empty()) filled_ = fields_.size();
}

std::string_view field_splitter::take_plain(std::string_view& rest) {
  std::string_view field = rest.substr(0, rest.find(syntax_.separator));
  rest.remove_prefix(field.size());
  if (syntax_.comments == true) {
    if (const std::size_t mark = field.find(" # "); mark != std::string_view::npos) {
      field = field.substr(0, mark);
      rest = {};
    }
  } else if (rest.empty() && !kept_comment_ && !syntax_.comments) {
    kept_comment_ =
        field.find('#') != std::string_view::npos && field.find(" # ") != std::string_view::npos;
  }
  return trim_blanks(field);
}

// Flattened, so that what is left of the line stays in registers.
[[gnu::flatten]] field_splitter::outcome field_splitter::split(std::string_view line) {
  fields_.clear();
  filled_ = 0;
  const bool spaced = syntax_.separator == ' ';
  for (std::string_view rest = line;; rest.remove_prefix(1)) {
    skip_padding(rest);
    if (spaced && (rest.empty() || ends_row(rest))) return outcome::whole;
    if (rest.starts_with('{') && syntax_.has_attributes && fields_.size() == 2) {
      return outcome::whole;
    }
    if (!rest.starts_with('"')) {
      add(spaced ? take_word(rest) : take_plain(rest));
    } else if (const outcome quoted = add_quoted(rest); quoted != outcome::whole) {
      return quoted;
    }
    if (rest.empty()) return outcome::whole;
  }
}

field_splitter::outcome field_splitter::add_quoted(std::string_view& rest) {
  const std::optional<std::string_view> field = take_quoted(rest);
  add(field.value_or(rest));
  if (!field) return outcome::open_quote;
  if (syntax_.separator != ' ') {
    skip_padding(rest);
    if (ends_row(rest)) rest = {};
  }
  const bool ends = rest.empty() || rest[0] == syntax_.separator || is_blank(rest[0]);
  return ends ? outcome::whole : outcome::text_after_quote;
}

std::optional<std::string_view> field_splitter::take_quoted(std::string_view& rest) {
  bool has_quotes = false;
  std::size_t close = rest.find('"', 1);
  while (close != std::string_view::npos && rest.substr(close + 1).starts_with('"')) {
    has_quotes = true;
    close = rest.find('"', close + 2);
  }
  if (close == std::string_view::npos) return std::nullopt;
  const std::string_view inside = rest.substr(1, close - 1);
  rest.remove_prefix(close + 1);
  return has_quotes ? with_single_quotes(inside) : inside;
}

[[gnu::noinline]] std::string_view field_splitter::with_single_quotes(std::string_view inside) {
  std::string& field = rewritten_.emplace_front();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) field += inside[at];
  return field;
}

}  // namespace vyre::io::detail
