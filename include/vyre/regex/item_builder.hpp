// Gives the parser's items their meaning under the modes in force, as nodes of a syntax tree: which
// symbols a set reads, and where lines and words begin and end.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/character_set.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/syntax_modes.hpp>
#include <vyre/regex/syntax_tree.hpp>

namespace vyre::regex::detail {

inline constexpr std::array<interval, 2> line_breaks{{{'\n', '\n'}, {'\r', '\r'}}};

enum class word_edge : std::uint8_t { either, neither, start, end, start_half, end_half };

class item_builder {
 public:
  /// All three must outlive it, and the modes may change meanwhile.
  item_builder(syntax_tree& tree, const syntax_modes& modes, character_encoding& encoding)
      : tree_{&tree}, modes_{&modes}, encoding_{&encoding} {}

  /// What no item reads in a subject that is one line. As in ripgrep, that includes any CR.
  [[nodiscard]] std::span<const interval> unreadable() const {
    return std::span{line_breaks}.first(!modes_->by_line ? 0 : modes_->ripgrep ? 2 : 1);
  }

  /// `set` must be coalesced.
  node_id add_set(std::span<const interval> set) {
    if (!unreadable().empty()) set = without(set, unreadable());
    reads_return_ = reads_return_ || overlaps(line_breaks[1], set);
    if (set.empty() || set.back().last <= last_ascii) {
      return tree_->add_symbols(byte_symbols(set, last_ascii));
    }
    if (!modes_->utf8) return encoding_->add_byte(*tree_, set);
    const node_id item = encoding_->add_character(*tree_, set);
    if (modes_->ripgrep && leaves_out_only_ascii(set)) {
      lenient_item_ = item;
      lenient_set_.clear();
      lenient_set_.append(set);
    }
    return item;
  }

  node_id add_set(character_set& set) {
    if (set.whole_characters().empty() && !set.takes_lone_bytes()) return add_set(set.members());
    constexpr interval ascii{0, last_ascii};
    interval_list high;
    interval_list low;
    for (const interval range : set.members()) {
      append_difference(range, {&ascii, 1}, high);
      append_difference(range, {&beyond_ascii, 1}, low);
    }
    std::array branches{add_set(low), add_set(high), tree_->add_assertion(never)};
    if (set.takes_lone_bytes()) branches[1] = add_lone_byte(*tree_, branches[1]);
    if (!set.whole_characters().empty()) {
      branches[2] = encoding_->add_character(*tree_, set.whole_characters());
    }
    return tree_->add_alternation(branches);
  }

  node_id add_dot(bool with_line_breaks) {
    interval_list set;
    append_difference({0, last_code_point},
                      std::span{line_breaks}.first(with_line_breaks ? 0
                                                   : modes_->crlf   ? 2
                                                                    : 1),
                      set);
    return add_set(set);
  }

  /// In ripgrep's syntax, `.*` and `[^"]+` must not stop at a byte that is not UTF-8.
  node_id add_repeat(node_id item, repeat_bounds bounds) {
    if (bounds.max != unbounded || item != lenient_item_) return tree_->add_repeat(item, bounds);
    return encoding_->add_lenient_run(*tree_, lenient_set_, bounds.min);
  }

  [[nodiscard]] condition subject_start() const {
    return modes_->by_line ? at_line_start : at_text_start;
  }

  [[nodiscard]] condition subject_end(bool before_last_newline) const {
    if (modes_->by_line) return line_end();
    return before_last_newline ? at_last_line_end : at_text_end;
  }

  [[nodiscard]] condition caret() const {
    return modes_->multiline ? line_start() : subject_start();
  }

  [[nodiscard]] condition dollar() const {
    if (!modes_->multiline) return subject_end(true);
    return modes_->crlf || modes_->by_line ? line_end() : at_line_end;
  }

  /// With `unicode`, words are Unicode in any pattern that is UTF-8, as they are in ripgrep's.
  [[nodiscard]] condition at(word_edge edge, bool unicode = false) const {
    unicode = is_unicode() || (unicode && modes_->utf8);
    const kind_set word = unicode ? encoding_->word_kinds() : kinds::word;
    const condition start = between(~word, word);
    const condition end = between(word, ~word);
    const std::array by_edge{start | end,
                             ~(start | end),
                             start,
                             end,
                             between(~word, kinds::all),
                             between(kinds::all, ~word)};
    return by_edge[static_cast<std::size_t>(edge)] &
           (unicode ? ~encoding_->inside_character() : always);
  }

  /// The whole pattern, with what the modes ask of its two ends.
  node_id add_ends(node_id root) {
    condition before = always;
    // The CR of a CRLF is no part of a line, but only the symbol after it tells.
    condition after = modes_->by_line && reads_return_ ? outside_crlf() : always;
    if (modes_->whole_line) {
      before &= line_start();
      after &= line_end();
    } else if (modes_->whole_word) {
      before &= at(word_edge::start_half, true);
      after &= at(word_edge::end_half, true);
    }
    if (before == always && after == always) return root;
    return tree_->add_sequence(
        std::array{tree_->add_assertion(before), root, tree_->add_assertion(after)});
  }

  /// Where a match may be empty.
  [[nodiscard]] condition empty_allowed() const {
    condition in_text = modes_->utf8 ? at_character_boundary : always;
    if (is_unicode()) in_text = ~encoding_->inside_character();
    return modes_->by_line ? in_text & in_a_line & outside_crlf() : in_text;
  }

 private:
  [[nodiscard]] bool is_unicode() const { return modes_->ripgrep && modes_->utf8; }

  [[nodiscard]] condition outside_crlf() const {
    return encoding_->has_crlf() ? ~inside_crlf : always;
  }

  [[nodiscard]] condition line_end() const {
    return encoding_->has_crlf() || modes_->ripgrep ? at_crlf_line_end : at_line_end;
  }

  [[nodiscard]] condition line_start() const {
    return modes_->crlf ? at_crlf_line_start : at_line_start;
  }

  /// Case aside: ignoring it, `[^ks]` leaves out the Kelvin sign and the long s too.
  static bool leaves_out_only_ascii(std::span<const interval> set) {
    static constexpr std::array<interval, 3> rest{
        {{last_ascii + 1, 0x17E}, {0x180, 0x2129}, {0x212B, last_code_point}}};
    return includes(set, rest);
  }

  /// Valid until the next call.
  std::span<const interval> without(std::span<const interval> set,
                                    std::span<const interval> holes) {
    remainder_.clear();
    for (const interval range : set) append_difference(range, holes, remainder_);
    return remainder_;
  }

  syntax_tree* tree_;
  const syntax_modes* modes_;
  character_encoding* encoding_;
  interval_list remainder_;
  node_id lenient_item_ = ~node_id{0};  // The latest item whose unbounded repeat would be lenient.
  interval_list lenient_set_;
  bool reads_return_ = false;
};

}  // namespace vyre::regex::detail
