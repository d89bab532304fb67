// From a tree's text to its `#include` directives, as a preprocessor goes: splice the continued
// lines, cut the text into tokens, and look at the lines that begin with `#`.
#pragma once

#include <cstdint>

#include <vyre/scan.hpp>

#include "path.hpp"

namespace includes {

/// A stage that emits every byte but those of a backslash and the line end after it.
struct splice_lines {
  text_view text;

  template <class Emit>
  VYRE_HOST_DEVICE void operator()(std::uint64_t at, Emit emit) const {
    const char byte = text[at];
    const bool is_spliced =
        (byte == '\\' && splice_bytes(at) != 0) ||
        ((byte == '\r' || byte == '\n') && at >= 1 && splice_bytes(at - 1) != 0) ||
        (byte == '\n' && at >= 2 && splice_bytes(at - 2) == 3);
    if (!is_spliced) emit(byte);
  }

  /// The length of the splice that starts at `at`, or 0.
  [[nodiscard]] VYRE_HOST_DEVICE unsigned splice_bytes(std::uint64_t at) const {
    if (text[at] != '\\') return 0;
    const unsigned newline = at + 1 < text.size() && text[at + 1] == '\r' ? 2 : 1;
    return at + newline < text.size() && text[at + newline] == '\n' ? newline + 1 : 0;
  }
};

using token = vyre::scan::match_span;

/// The ids of the lexer's rules. Of two equally long matches, the earlier id wins.
enum token_id : std::uint32_t { label, newline, comment, hash, include_word, other };

/// Blanks match no rule, and so make no token. A comment or a literal may lack its end.
inline vyre::scan::program token_rules() {
  return vyre::scan::compile({
      {label, R"(\0[^\0]*\0)"},
      {newline, R"(\n)"},
      {comment, R"(//[^\n\0]*)"},
      {comment, R"(/\*(?:[^*\0]|\*+[^*/\0])*(?:\*+/?)?)"},
      {hash, "#"},
      {include_word, "include"},
      {other, R"([A-Za-z_]\w*)"},
      {other, R"(\.?\d(?:[eEpP][+-]|'\w|[\w.])*)"},
      {other, R"("(?:[^"\\\n\0]|\\[^\n\0])*"?)"},
      {other, R"('(?:[^'\\\n\0]|\\[^\n\0])*'?)"},
      {other, R"raw((?:u8|[uUL])?R"\((?:[^)\0]|\)+[^)"\0])*(?:\)+"?)?)raw"},
      {other, R"([^ \t\r\f\x0B\0])"},
  });
}

/// A name in the text: that of a root, of a file, or between the delimiters of a directive.
struct name_range {
  std::uint64_t start;
  std::uint64_t size;

  [[nodiscard]] VYRE_HOST_DEVICE text_view in(text_view text) const {
    return text.subspan(start, size);
  }
};

/// A stage that emits the name in each label.
struct find_labels {
  vyre::span<const token> tokens;

  template <class Emit>
  VYRE_HOST_DEVICE void operator()(std::uint64_t at, Emit emit) const {
    const token each = tokens[at];
    if (each.id == label) emit(name_range{each.start + 1, each.end - each.start - 2});
  }
};

/// A stage that emits the name in each `#include "name"` and `#include <name>`.
struct find_directives {
  text_view text;
  vyre::span<const token> tokens;

  template <class Emit>
  VYRE_HOST_DEVICE void operator()(std::uint64_t at, Emit emit) const {
    if (tokens[at].id != hash || !begins_line(at)) return;
    const std::uint64_t word = next(at);
    if (word == tokens.size() || tokens[word].id != include_word) return;
    const std::uint64_t opening = next(word);
    if (opening == tokens.size()) return;

    // A header's name is no ordinary token: it has neither escapes nor comments.
    const std::uint64_t start = tokens[opening].start + 1;
    if (text[start - 1] != '"' && text[start - 1] != '<') return;
    const char closing = text[start - 1] == '<' ? '>' : '"';
    for (std::uint64_t end = start; end < text.size() && text[end] != '\n' && text[end] != '\0';
         ++end) {
      if (text[end] == closing) return emit(name_range{start, end - start});
    }
  }

  /// The text begins with a label, so this stays within the tokens.
  [[nodiscard]] VYRE_HOST_DEVICE bool begins_line(std::uint64_t at) const {
    while (tokens[at - 1].id == comment) --at;
    return tokens[at - 1].id == newline || tokens[at - 1].id == label;
  }

  /// The next token that is no comment, or `tokens.size()`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t next(std::uint64_t at) const {
    while (at + 1 < tokens.size() && tokens[at + 1].id == comment) ++at;
    return at + 1;
  }
};

}  // namespace includes
