// Seeded random rules, each as a small tree and as the pattern text printed from it, and random
// texts that match them often. A seed gives the same rules with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/scan/program.hpp>

namespace vyre::test {

struct pattern_node {
  enum class type : std::uint8_t { literal, set, dot, assertion, sequence, alternation, repeat };
  static constexpr int no_limit = -1;

  type kind = type::sequence;
  /// A literal's character, a set's members, or an assertion's letter, one of `^$AzZbB`.
  std::u32string characters{};
  /// The letters, among `dDsSwW`, of the classes that a set includes.
  std::string classes{};
  bool negated = false;
  int min = 1;
  int max = 1;
  std::vector<pattern_node> children{};
};

struct random_rule {
  scan::rule rule;
  pattern_node tree;

  [[nodiscard]] bool has_flag(char flag) const {
    return rule.flags.find(flag) != std::string::npos;
  }
};

struct random_options {
  int depth = 3;         ///< Of groups and repeats.
  int long_repeat = 70;  ///< The greatest count; one repeat of a character in six is long.
  bool assertions = true;
  bool utf8 = true;
  bool empty_matches = true;  ///< Whether some rules may match the empty string, with flag V.
  bool single_match = true;   ///< Whether some ids have flag H.
  bool shared_ids = true;
};

/// A byte outside UTF-8 mode, else the encoding of a code point.
inline std::string encode_character(char32_t character, bool utf8) {
  if (!utf8 || character < 0x80) return {static_cast<char>(character)};
  std::string bytes;
  char32_t lead = 0x80;
  for (char32_t room = 0x3F; character > room; room >>= 1U, character >>= 6U) {
    bytes.insert(bytes.begin(), static_cast<char>(0x80U | (character & 0x3FU)));
    lead = 0x80U | (lead >> 1U);
  }
  return static_cast<char>(lead | character) + bytes;
}

inline std::string print_character(char32_t character, bool utf8) {
  if (character == '\n') return "\\n";
  if (character == '-') return "\\-";
  if (utf8 || character < 0x80) return encode_character(character, utf8);
  constexpr std::string_view digits = "0123456789abcdef";
  return {'\\', 'x', digits[character / 16], digits[character % 16]};
}

inline std::string print_bounds(int min, int max) {
  if (max == pattern_node::no_limit && min < 2) return min == 0 ? "*" : "+";
  if (min == 0 && max == 1) return "?";
  std::string text = '{' + std::to_string(min);
  if (max != min) text += ',';
  if (max > min) text += std::to_string(max);
  return text + '}';
}

inline std::string print_pattern(const pattern_node& node, bool utf8) {
  using type = pattern_node::type;
  std::string text;
  switch (node.kind) {
    case type::literal:
      return print_character(node.characters[0], utf8);
    case type::dot:
      return ".";
    case type::assertion:
      if (node.characters != U"^" && node.characters != U"$") text += '\\';
      return text + static_cast<char>(node.characters[0]);
    case type::set:
      for (const char letter : node.classes) text += {'\\', letter};
      if (node.classes.size() == 1 && node.characters.empty() && !node.negated) return text;
      for (const char32_t member : node.characters) text += print_character(member, utf8);
      return (node.negated ? "[^" : "[") + text + ']';
    case type::sequence:
      for (const pattern_node& child : node.children) text += print_pattern(child, utf8);
      return text;
    case type::alternation:
      for (const pattern_node& child : node.children) text += '|' + print_pattern(child, utf8);
      return std::string{"(?:"}.append(text, 1).append(")");
    case type::repeat:
      break;
  }
  const type body = node.children[0].kind;
  text = print_pattern(node.children[0], utf8);
  if (body == type::sequence || body == type::repeat || body == type::assertion)
    text = '(' + text + ')';
  return text + print_bounds(node.min, node.max);
}

inline std::vector<scan::rule> plain_rules(const std::vector<random_rule>& rules) {
  std::vector<scan::rule> result;
  result.reserve(rules.size());
  for (const random_rule& each : rules) result.push_back(each.rule);
  return result;
}

/// The rules as lines of `ID:/regex/flags`, for failure messages.
inline std::string describe(const std::vector<random_rule>& rules) {
  std::string text;
  for (const random_rule& each : rules) {
    text += std::to_string(each.rule.id) + ":/" + each.rule.pattern + '/' + each.rule.flags + '\n';
  }
  return text;
}

class pattern_generator {
 public:
  explicit pattern_generator(std::uint64_t seed, random_options options = {})
      : engine_{seed}, options_{options} {}

  /// Rules that all compile. Their ids are in no order.
  std::vector<random_rule> rules(std::size_t count) {
    std::vector<random_rule> result;
    for (std::size_t index = 0; index < count; ++index) {
      random_rule made = rule();
      made.rule.id = static_cast<std::uint32_t>((below(100) * count) + index);
      bool single_match = options_.single_match && one_in(10);
      if (options_.shared_ids && index != 0 && one_in(5)) {
        const random_rule& sibling = result[below(index)];
        made.rule.id = sibling.rule.id;
        single_match = sibling.has_flag('H');
      }
      if (single_match) made.rule.flags += 'H';
      result.push_back(std::move(made));
    }
    return result;
  }

  /// Exactly `size` bytes of samples of the rules, with noise between them. Unless `well_formed`,
  /// it holds stray bytes, on which Hyperscan's UTF-8 mode is undefined.
  std::string text(const std::vector<random_rule>& rules, std::size_t size,
                   bool well_formed = true) {
    std::u32string characters;
    std::string result;
    while (result.size() < size) {
      characters.clear();
      if (rules.empty() || one_in(2)) {
        characters += character(options_.utf8);
      } else {
        sample(rules[below(rules.size())].tree, characters);
      }
      for (const char32_t each : characters) {
        const std::string bytes = encode_character(each, true);
        if (result.size() + bytes.size() > size) break;
        result += bytes;
        if (!well_formed && one_in(12))
          result.back() = pick(std::string_view{"\x80\xA9\xC0\xC3\xE2\xED\xF4\xFF"});
      }
    }
    if (size != 0 && static_cast<unsigned char>(result.back()) < 0x80 && one_in(4))
      result.back() = '\n';
    return result;
  }

  /// A number in [0, bound).
  std::size_t below(std::size_t bound) { return engine_() % bound; }

 private:
  using type = pattern_node::type;

  bool one_in(std::size_t odds) { return below(odds) == 0; }
  int up_to(int last) { return static_cast<int>(below(static_cast<std::size_t>(last) + 1)); }

  template <class Char>
  Char pick(std::basic_string_view<Char> choices) {
    return choices[below(choices.size())];
  }

  /// The wide ones take two to four bytes, and U+212A is a third case of `k`.
  char32_t character(bool wide) {
    if (wide && one_in(4))
      return pick(std::u32string_view{U"\u00E9\u00C9\u044F\u042F\u20AC\u212A\U0001F600"});
    return pick(std::u32string_view{U"aaaabbbckAB1_  -\n\n"});
  }

  char32_t pattern_character() {
    if (!utf8_ && one_in(30)) return pick(std::u32string_view{U"\u00C3\u00A9"});
    return character(utf8_);
  }

  static bool may_be_empty(const pattern_node& node) {
    bool any = false;
    bool all = true;
    for (const pattern_node& child : node.children) {
      const bool empty = may_be_empty(child);
      any = any || empty;
      all = all && empty;
    }
    if (node.kind == type::sequence) return all;
    return any || node.min == 0 || node.kind == type::assertion;
  }

  random_rule rule() {
    random_rule made{};
    utf8_ = options_.utf8 && one_in(4);
    for (const char flag : {'i', 's', 'm'}) {
      if (one_in(3)) made.rule.flags += flag;
    }
    if (utf8_) made.rule.flags += '8';
    const bool keep_empty = options_.empty_matches && one_in(3);
    made.tree = sequence(options_.depth);
    while (!keep_empty && may_be_empty(made.tree)) made.tree = sequence(options_.depth);
    if (may_be_empty(made.tree)) made.rule.flags += 'V';
    made.rule.pattern = print_pattern(made.tree, utf8_);
    return made;
  }

  pattern_node sequence(int depth) {
    pattern_node node;
    const int length = 1 + up_to(depth == options_.depth ? 4 : 2);
    for (int index = 0; index < length; ++index) {
      const bool outermost = index == 0 || index == length - 1;
      if (options_.assertions && one_in(outermost ? 6 : 12)) {
        // Mostly those that can hold where they stand.
        std::u32string_view letters = index == 0 ? U"^^AbbB" : U"$$zZbbB";
        if (!outermost || one_in(6)) letters = U"^^$$AzZbbbbBB";
        node.children.push_back({.kind = type::assertion, .characters = {pick(letters)}});
      } else {
        node.children.push_back(item(depth));
      }
    }
    return node;
  }

  pattern_node item(int depth) {
    if (depth == 0 || one_in(2)) return leaf();
    if (one_in(3)) {
      pattern_node node{.kind = type::alternation};
      for (int count = 2 + up_to(1); count > 0; --count) {
        node.children.push_back(one_in(10) ? pattern_node{} : sequence(depth - 1));
      }
      return node;
    }
    pattern_node node{.kind = type::repeat};
    const bool of_leaf = !one_in(3);
    node.children.push_back(of_leaf ? leaf() : sequence(depth - 1));
    const int greatest = of_leaf && one_in(6) ? options_.long_repeat : 3;
    node.max = 1 + up_to(greatest - 1);
    node.min = one_in(3) ? 0 : up_to(node.max);
    if (one_in(3)) node.max = pattern_node::no_limit;
    return node;
  }

  pattern_node leaf() {
    if (!one_in(3)) return {.kind = type::literal, .characters = {pattern_character()}};
    if (one_in(3)) return {.kind = type::dot};
    pattern_node node{.kind = type::set};
    if (one_in(2)) node.classes += pick(std::string_view{"dDsSwW"});
    if (!node.classes.empty() && !one_in(3)) return node;
    node.negated = one_in(3);
    for (int count = 1 + up_to(2); count > 0; --count) node.characters += pattern_character();
    return node;
  }

  /// Appends a string that is likely to match `node`.
  void sample(const pattern_node& node, std::u32string& out) {
    switch (node.kind) {
      case type::literal:
        out += node.characters;
        break;
      case type::dot:
        out += character(options_.utf8);
        break;
      case type::set:
        out += sample_member(node);
        break;
      case type::assertion:
        if (node.characters != U"B" && one_in(2)) out += U'\n';
        break;
      case type::sequence:
        for (const pattern_node& child : node.children) sample(child, out);
        break;
      case type::alternation:
        sample(node.children[below(node.children.size())], out);
        break;
      case type::repeat: {
        // The ends of the range, and one past it, are where mistakes show.
        const int most = node.max == pattern_node::no_limit ? node.min + 5 : node.max;
        int count = one_in(3) ? node.min : node.min + up_to(most - node.min);
        if (one_in(4)) count = most + up_to(1);
        for (; count > 0; --count) sample(node.children[0], out);
      }
    }
  }

  char32_t sample_member(const pattern_node& set) {
    if (set.negated) return one_in(8) ? character(options_.utf8) : U'x';
    if (!set.characters.empty()) return pick(std::u32string_view{set.characters});
    const std::size_t index = std::string_view{"dDsSwW"}.find(set.classes[0]);
    return pick(std::u32string_view{U"11a- \na-a_ -"}.substr(2 * index, 2));
  }

  std::mt19937_64 engine_;
  random_options options_;
  bool utf8_ = false;  // Of the rule being made.
};

/// Short texts try the anchors, and longer ones the repeats.
inline std::vector<std::string> texts_for(pattern_generator& random,
                                          const std::vector<random_rule>& rules, bool well_formed) {
  std::vector<std::string> texts;
  for (const std::size_t bound : {3U, 8U, 8U, 40U, 160U}) {
    texts.push_back(random.text(rules, random.below(bound), well_formed));
  }
  return texts;
}

}  // namespace vyre::test
