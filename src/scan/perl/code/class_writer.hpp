// From the items of a syntax tree that read one character to the classes of the code.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>

#include "regex/character_encoding.hpp"
#include "regex/named_classes.hpp"
#include "regex/syntax_tree.hpp"
#include "scan/perl/code/code_image.hpp"

namespace vyre::scan::detail::perl {

/// For one rule.
class class_writer {
 public:
  class_writer(const regex::syntax_modes& modes, const regex::set_pool& sets, code_image& image)
      : modes_{modes}, sets_{sets}, image_{image} {}

  std::uint32_t add(regex::syntax::character item) {
    return image_.add_class(
        members_of(std::array{automata::interval{item.value, item.value}}, item.utf8));
  }

  /// In ripgrep's syntax, an unbounded repeat of some sets also passes bytes that are not UTF-8.
  std::uint32_t add(regex::syntax::set item, bool is_unbounded) {
    const auto [known, is_new] = known_.try_emplace(
        {item.members, item.whole_characters, item.takes_lone_bytes, item.utf8, is_unbounded});
    if (!is_new) return known->second;
    class_members members = members_of(sets_[item.members], item.utf8);
    automata::append(members.characters, sets_[item.whole_characters]);
    members.takes_only_lone_bytes = item.takes_lone_bytes;
    if (is_unbounded && item.utf8 && modes_.ripgrep &&
        regex::leaves_out_only_ascii(sets_[item.members])) {
      members.bytes.push_back({regex::last_ascii + 1, regex::last_byte});
      members.takes_only_lone_bytes = true;
    }
    return known->second = image_.add_class(members);
  }

  std::uint32_t add_word_class(bool unicode) {
    const auto [known, is_new] = words_.try_emplace(unicode);
    if (!is_new) return known->second;
    regex::syntax_modes modes = unicode ? modes_ : regex::syntax_modes{};
    modes.utf8 = modes.utf8 || modes.ripgrep;
    modes.unicode_classes |= modes.python;  // It may be set inline.
    automata::interval_list word;
    regex::append_perl_class('w', modes, word);
    automata::coalesce(word);
    return known->second = image_.add_class(members_of(word, modes.utf8));
  }

 private:
  [[nodiscard]] class_members members_of(std::span<const automata::interval> set, bool utf8) const {
    const std::uint32_t last_byte = utf8 ? regex::last_ascii : regex::last_byte;
    class_members members{.bytes = {}, .stops_at_crlf = modes_.by_line};
    for (const automata::interval range : set) {
      if (range.first <= last_byte) {
        automata::append_difference({range.first, min(range.last, last_byte)}, modes_.unreadable(),
                                    members.bytes);
      }
      if (utf8 && range.last > last_byte)
        members.characters.push_back({max(range.first, last_byte + 1), range.last});
    }
    return members;
  }

  const regex::syntax_modes& modes_;
  const regex::set_pool& sets_;
  code_image& image_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool, bool, bool>, std::uint32_t> known_;
  std::map<bool, std::uint32_t> words_;
};

}  // namespace vyre::scan::detail::perl
