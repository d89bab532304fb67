// Reads edges as people write them by hand: `a -> b`, `a -> b -> c : kind`, `a -- b`.
#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/edge_builder.hpp"
#include "io/tables/formats.hpp"

namespace vyre::io::detail {
namespace {

struct arrow {
  std::size_t size;
  bool forward;
  bool backward;
  bool may_touch;  ///< Whether a name may follow or precede it with no blank between.
  std::size_t at = 0;
};

/// The arrow that `text` starts with: one of Unicode's, or a shaft of `-` or `=` with its heads.
std::optional<arrow> leading_arrow(std::string_view text) {
  if (text[0] == '\xE2' && text.size() >= 3) {
    const auto is_among = [&](std::string_view arrows) {
      return arrows.find(text.substr(0, 3)) != absent;
    };
    const bool forward = is_among("→⟶⇒⟹↔⟷⇔");
    const bool backward = is_among("←⟵⇐⟸↔⟷⇔");
    return forward || backward ? std::optional{arrow{3, forward, backward, true}} : std::nullopt;
  }
  const bool backward = text[0] == '<';
  if (backward) text.remove_prefix(1);
  const bool is_dashed = text.starts_with('-');
  const std::size_t shaft = std::min(text.find_first_not_of(is_dashed ? '-' : '='), text.size());
  const bool forward = text.substr(shaft).starts_with('>');
  // `-`, `==` and `<=` are more often names.
  const bool is_arrow = forward    ? shaft != 0
                        : backward ? is_dashed || shaft > 1
                                   : is_dashed && shaft > 1;
  if (!is_arrow) return std::nullopt;
  return arrow{shaft + (forward ? 1 : 0) + (backward ? 1 : 0), forward || !backward,
               backward || !forward, forward && is_dashed};
}

bool is_arrow(std::string_view text) {
  const std::optional<arrow> found = text.empty() ? std::nullopt : leading_arrow(text);
  return found && found->size == text.size();
}

/// The first place outside quotes at which `is_wanted(at)`, or `absent`.
template <class IsWanted>
std::size_t find_unquoted(std::string_view text, IsWanted is_wanted) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!quoted && is_wanted(at)) return at;
    quoted = quoted != (text[at] == '"');
  }
  return absent;
}

/// The first arrow with text on both sides. In a line of several words it needs a blank beside it,
/// since `p->next` may be a name.
std::optional<arrow> find_arrow(std::string_view text, bool is_one_word) {
  std::optional<arrow> found;
  const std::size_t place = find_unquoted(text, [&](std::size_t at) {
    if (at == 0 || text[at] == text[at - 1]) return false;
    found = leading_arrow(text.substr(at));
    if (!found || at + found->size == text.size()) return false;
    found->at = at;
    const int blanks = int{is_blank(text[at - 1])} + int{is_blank(text[at + found->size])};
    return blanks == 2 || (found->may_touch && (blanks == 1 || is_one_word));
  });
  return place != absent ? found : std::nullopt;
}

bool is_one_word(std::string_view text) {
  return find_unquoted(text, [&](std::size_t at) { return is_blank(text[at]); }) == absent;
}

bool has_arrow(std::string_view text) {
  return find_arrow(text, is_one_word(text)).has_value();
}

/// A line less its comment, and less the `[attributes];` with which Graphviz ends one.
std::string_view statement_in(std::string_view line, bool has_comments = true) {
  line = trim_blanks(line);
  line = trim_blanks(line.substr(0, find_unquoted(line, [&](std::size_t at) {
                                   return has_comments && at != 0 && is_blank(line[at - 1]) &&
                                          starts_comment(line.substr(at));
                                 })));
  if (line.ends_with(';')) line = trim_blanks(line.substr(0, line.size() - 1));
  const std::size_t list = find_unquoted(line, [&](std::size_t at) { return line[at] == '['; });
  const bool has_list = line.ends_with(']') && line.find('=', list) != absent &&
                        has_arrow(trim_blanks(line.substr(0, list)));
  return has_list ? trim_blanks(line.substr(0, list)) : line;
}

/// The names of a line, as they are written, and the arrows between them.
struct arrow_line {
  std::vector<std::string_view> names;
  std::vector<arrow> links;
  std::string_view kind;

  void split(std::string_view rest) {
    names.clear();
    links.clear();
    const bool may_touch = is_one_word(rest) || !find_arrow(rest, false);
    while (const std::optional<arrow> found = find_arrow(rest, may_touch)) {
      names.push_back(trim_blanks(rest.substr(0, found->at)));
      links.push_back(*found);
      rest = skip_blanks(rest.substr(found->at + found->size));
    }
    const std::size_t end = find_unquoted(rest, [&](std::size_t at) {
      return rest[at] == '\t' || rest.substr(at).starts_with(": ");
    });
    names.push_back(trim_blanks(rest.substr(0, end)));
    kind = end == absent ? std::string_view{} : skip_blanks(rest.substr(end + 1));
  }

  /// The words after the last arrow, if there are two and no kind.
  [[nodiscard]] std::optional<std::array<std::string_view, 2>> last_words() const {
    const std::string_view last = names.back();
    const std::size_t gap = find_unquoted(last, [&](std::size_t at) { return is_blank(last[at]); });
    if (gap == absent || !kind.empty()) return std::nullopt;
    const std::string_view second = skip_blanks(last.substr(gap));
    if (!is_one_word(second) || last[gap - 1] == ',' || last[0] == '{') return std::nullopt;
    return std::array{last.substr(0, gap), second};
  }
};

class arrow_reader {
 public:
  arrow_reader(const table_file& file, const table_top& top)
      : file_{file}, top_{top}, builder_{file, !file.form.kind_is_label} {}

  edge_list read() && {
    const bool ends_in_kind = last_word_is_kind();
    const std::size_t first = top_.rows[0].number + (file_.options.header == true ? 1 : 0);
    line_cursor lines = file_.text.lines();
    while (const std::optional<typed_line> line = lines.next()) {
      split(*line);
      if (line->is_comment() ? is_comment_line(file_, top_, *line, !row_.links.empty())
                             : line->number < first) {
        continue;
      }
      if (const auto words = row_.last_words(); words && ends_in_kind) {
        row_.names.back() = (*words)[0];
        row_.kind = (*words)[1];
      }
      add_edges();
    }
    return builder_.finish();
  }

 private:
  void split(const typed_line& line) {
    line_ = line.number;
    row_.split(statement_in(line.text, file_.options.comments != false));
  }

  /// Tells `a -> b calls` from `Paris -> New York` by which of the names also start an edge.
  bool last_word_is_kind() {
    std::vector<std::string_view> starts;
    std::vector<std::string_view> first_words;
    std::vector<std::string_view> both_words;
    std::size_t doubtful_line = 0;
    bool all_have_two = true;
    for (const typed_line& line : top_.rows) {
      split(line);
      if (row_.links.empty()) continue;
      starts.insert(starts.end(), row_.names.begin(), row_.names.end() - 1);
      if (const auto words = row_.last_words()) {
        first_words.push_back((*words)[0]);
        both_words.push_back(row_.names.back());
        if (doubtful_line == 0) doubtful_line = line.number;
      } else {
        all_have_two = false;
      }
    }
    if (both_words.empty() || !std::ranges::all_of(starts, is_one_word)) return false;
    if (all_have_two && std::ranges::find_first_of(starts, first_words) != starts.end())
      return true;
    file_.refuse(doubtful_line, in_quotes(both_words[0]) + " could be a name, or a name and a kind",
                 "put a name in double quotes, or a colon and a space before a kind");
  }

  void add_edges() {
    if (row_.links.empty()) {
      file_.refuse(line_,
                   "this line has no arrow between two names, unlike line " +
                       std::to_string(top_.rows[0].number),
                   "write it as a -> b, or start a comment with # and a space");
    }
    if (file_.form.kind_is_label && !row_.kind.empty()) {
      file_.refuse(line_, "text follows the pair", "give labels in a table with a label column");
    }
    const std::string_view kind = row_.kind.empty() ? row_.kind : unquoted(row_.kind);
    for (std::string_view& name : row_.names) name = node_name(name);
    for (std::size_t link = 0; link < row_.links.size(); ++link) {
      const std::string_view left = row_.names[link];
      const std::string_view right = row_.names[link + 1];
      const arrow& way = row_.links[link];
      if (way.forward) builder_.add(left, right, kind);
      if (way.backward && (!way.forward || left != right)) builder_.add(right, left, kind);
    }
  }

  std::string_view node_name(std::string_view written) {
    const bool is_list = written.starts_with('{') || (written.find_first_of(",;") != absent &&
                                                      written.find_first_of("(<") == absent);
    if (is_list && !written.starts_with('"')) {
      file_.refuse(line_, in_quotes(written) + " could be one name or several",
                   "put a name in double quotes, or give each edge a line");
    }
    const std::string_view name = unquoted(written);
    if (name.empty()) file_.refuse(line_, "a name is empty", "fill it in");
    return name;
  }

  std::string_view unquoted(std::string_view written) {
    if (!written.starts_with('"')) return written;
    std::string_view rest = written;
    const std::optional<std::string_view> name = quotes_.take_quoted(rest);
    if (name && rest.empty()) return *name;
    file_.refuse(line_, "the quotes do not enclose all of " + in_quotes(written),
                 R"(put the whole name in double quotes, and write a quote inside it as "")");
  }

  const table_file& file_;
  const table_top& top_;
  std::size_t line_ = 0;
  arrow_line row_;
  field_splitter quotes_{row_syntax{}};
  edge_builder builder_;  // After `quotes_`, which holds some of its names.
};

}  // namespace

bool is_arrow_list(const table_file& file, const table_top& top) {
  const std::string_view first = statement_in(top.rows[0].text);
  const char separator = first_separator(first);
  if (separator == ' ') return has_arrow(first);
  const auto all_rows = [&](auto holds) {
    return std::ranges::all_of(top.rows, [&](const typed_line& line) {
      return holds(line.text, field_splitter{separator, line.text}.fields());
    });
  };
  if (all_rows([](auto, auto fields) { return fields.size() > 2 && is_arrow(fields[1]); })) {
    if (separator == '\t') return true;
    file.refuse(top.rows[0].number, "the second column holds arrows, which would pass for nodes",
                "write each line as a -> b, or give " + file.form.option);
  }
  if (!has_arrow(first)) return false;
  if (!splits_evenly(top.rows, separator)) {
    return all_rows([](auto line, auto) { return has_arrow(statement_in(line)); }) ||
           !all_rows([](auto, auto fields) { return fields.size() > 1; });
  }
  return all_rows([](auto line, auto fields) {
    return find_arrow(fields[0], false) && !has_arrow(fields[1]) && !line.starts_with('"');
  });
}

edge_list read_arrow_list(const table_file& file, const table_top& top) {
  return arrow_reader{file, top}.read();
}

}  // namespace vyre::io::detail
