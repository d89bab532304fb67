// From a syntax tree to an expression over symbols, for one encoding of the text: which symbols a
// set reads, and where lines and words begin and end.
#include <array>
#include <stdexcept>
#include <string>
#include <utility>

#include "regex/character_encoding.hpp"
#include "regex/syntax_tree.hpp"

namespace vyre::regex {
namespace {

class lowering {
 public:
  lowering(const syntax_modes& modes, const set_pool& sets, character_encoding& encoding,
           priorities order)
      : modes_{modes}, sets_{sets}, encoding_{encoding}, out_{order} {}

  expression run(std::span<const syntax::node> nodes) && {
    out_.reserve(nodes.size());
    stack_.reserve(nodes.size());
    for (const syntax::node& each : nodes) {
      stack_.push_back(std::visit([&](const auto& item) { return add(item); }, each));
    }
    out_.root = add_ends(stack_.back());
    out_.empty_allowed = empty_allowed();
    return std::move(out_);
  }

 private:
  using edge = syntax::word_edge::kind;

  node_id add(syntax::character item) {
    return add_set(std::array{interval{item.value, item.value}}, item.utf8);
  }

  node_id add(syntax::set item) {
    const std::span<const interval> whole_characters = sets_[item.whole_characters];
    if (whole_characters.empty() && !item.takes_lone_bytes)
      return add_set(sets_[item.members], item.utf8);
    constexpr interval ascii{0, last_ascii};
    interval_list high;
    interval_list low;
    for (const interval range : sets_[item.members]) {
      append_difference(range, {&ascii, 1}, high);
      append_difference(range, {&beyond_ascii, 1}, low);
    }
    std::array branches{add_set(low, item.utf8), add_set(high, item.utf8),
                        out_.add_assertion(never)};
    if (item.takes_lone_bytes) branches[1] = add_lone_byte(out_, branches[1]);
    if (!whole_characters.empty()) branches[2] = encoding_.add_character(out_, whole_characters);
    return out_.add_alternation(branches);
  }

  node_id add(syntax::anchor item) { return out_.add_assertion(item.when); }
  node_id add(syntax::line_end /*item*/) { return out_.add_assertion(line_end()); }
  node_id add(syntax::word_edge item) { return out_.add_assertion(at(item)); }

  node_id add(syntax::sequence item) { return replace(item.items, &expression::add_sequence); }
  node_id add(syntax::alternation item) {
    return replace(item.branches, &expression::add_alternation);
  }
  node_id add(syntax::group item) { return out_.add_group(pop(), item.number); }

  template <class Perl>
  node_id add(const Perl& /*item*/) {
    throw std::logic_error{"a pattern with Perl's syntax was lowered"};
  }

  /// In ripgrep's syntax, `.*` and `[^"]+` must not stop at a byte that is not UTF-8.
  node_id add(syntax::repeat item) {
    const node_id body = pop();
    if (item.bounds.max != unbounded || body != lenient_item_)
      return out_.add_repeat(body, item.bounds);
    return encoding_.add_lenient_run(out_, lenient_set_, item.bounds);
  }

  node_id pop() {
    const node_id top = stack_.back();
    stack_.pop_back();
    return top;
  }

  node_id replace(std::size_t children,
                  node_id (expression::*add_parent)(std::span<const node_id>)) {
    const node_id parent = (out_.*add_parent)(std::span{stack_}.last(children));
    stack_.resize(stack_.size() - children);
    return parent;
  }

  /// `set` must be coalesced.
  node_id add_set(std::span<const interval> set, bool utf8) {
    if (modes_.by_line) {
      readable_.clear();
      for (const interval range : set) append_difference(range, modes_.unreadable(), readable_);
      set = readable_;
    }
    reads_return_ = reads_return_ || overlaps(line_breaks[1], set);
    if (set.empty() || set.back().last <= last_ascii)
      return out_.add_symbols(byte_symbols(set, last_ascii));
    if (!utf8) return encoding_.add_byte(out_, set);
    const node_id item = encoding_.add_character(out_, set);
    if (modes_.ripgrep && leaves_out_only_ascii(set)) {
      lenient_item_ = item;
      lenient_set_.assign(set.begin(), set.end());
    }
    return item;
  }

  [[nodiscard]] condition at(syntax::word_edge item) const {
    const kind_set word = item.unicode ? encoding_.word_kinds() : kinds::word;
    const condition start = between(~word, word);
    const condition end = between(word, ~word);
    const std::array by_kind{start | end,
                             ~(start | end),
                             start,
                             end,
                             between(~word, kinds::all),
                             between(kinds::all, ~word)};
    return by_kind[static_cast<std::size_t>(item.which)] &
           (item.unicode ? ~encoding_.inside_character() : always);
  }

  /// The whole pattern, with what the modes ask of its two ends.
  node_id add_ends(node_id root) {
    condition before = always;
    // The CR of a CRLF is no part of a line, but only the symbol after it tells.
    condition after = modes_.by_line && reads_return_ ? outside_crlf() : always;
    if (modes_.whole_line) {
      before &= modes_.crlf ? at_crlf_line_start : at_line_start;
      after &= line_end();
    } else if (modes_.whole_word) {
      before &= at({edge::start_half, modes_.utf8});
      after &= at({edge::end_half, modes_.utf8});
    }
    if (before == always && after == always) return root;
    return out_.add_sequence(
        std::array{out_.add_assertion(before), root, out_.add_assertion(after)});
  }

  [[nodiscard]] condition empty_allowed() const {
    condition in_text = modes_.utf8 ? at_character_boundary : always;
    if (modes_.utf8 && modes_.ripgrep) in_text = ~encoding_.inside_character();
    return modes_.by_line ? in_text & in_a_line & outside_crlf() : in_text;
  }

  [[nodiscard]] condition outside_crlf() const {
    return encoding_.has_crlf() ? ~inside_crlf : always;
  }

  [[nodiscard]] condition line_end() const {
    return encoding_.has_crlf() || modes_.ripgrep ? at_crlf_line_end : at_line_end;
  }

  const syntax_modes& modes_;
  const set_pool& sets_;
  character_encoding& encoding_;
  expression out_;
  std::vector<node_id> stack_;  // The nodes that still lack a parent.
  interval_list readable_;
  node_id lenient_item_ = ~node_id{0};  // The latest item whose unbounded repeat would be lenient.
  interval_list lenient_set_;
  bool reads_return_ = false;
};

}  // namespace

expression lower(const syntax_tree& tree, const set_pool& sets, character_encoding& encoding,
                 priorities order) {
  if (const auto& found = tree.perl_syntax) {
    throw pattern_error{errc::unsupported, found->column,
                        std::string{found->name} + " is not supported for starts and tokens",
                        "take the rule's matches, as a matcher or --format matches gives them"};
  }
  expression result = lowering{tree.flags.modes, sets, encoding, order}.run(tree.nodes);
  if (result.top().vacuous && !tree.flags.allow_empty) refuse_vacuous();
  return result;
}

void refuse_vacuous() {
  throw pattern_error{
      errc::invalid_argument, 1, "the pattern matches the empty string, and so at every offset",
      "make it match at least one character, or add flag V (in a rules file, ID:/regex/V)"};
}

}  // namespace vyre::regex
