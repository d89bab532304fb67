// A pattern's capturing groups as they are opened, and the backreferences to them. One may come
// before its group, so they are resolved at the pattern's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regex/pattern_reader.hpp"
#include "regex/syntax_tree.hpp"

namespace vyre::regex {

class group_table {
 public:
  group_table(pattern_reader& reader, syntax_tree& tree) : in_{&reader}, tree_{&tree} {}

  /// Returns its number.
  std::uint32_t open() {
    tree_->group_names.emplace_back();
    return count();
  }

  /// Reads `P<name>`, `<name>` or `'name'`.
  std::uint32_t open_named() {
    const bool angled = in_->take("P<") || in_->take('<');
    if (!angled && !in_->take('\'')) refuse_name();
    const std::string_view name = read_name(angled ? '>' : '\'');
    open();
    tree_->group_names.back() = name;
    // Ends have no groups, so for them a name may come twice.
    if (!numbers_.emplace(name, count()).second && in_->modes().perl)
      in_->unsupported("two groups have this name", "give each a name of its own");
    return count();
  }

  /// After a backslash. The caller adds the result to the tree at once.
  std::optional<syntax::backreference> read_escape() {
    if (!in_->at_any_of("gk") && !at_number()) return std::nullopt;
    if (in_->take('k')) {
      const std::size_t kind = std::string_view{"<'{"}.find(in_->peek());
      if (kind == std::string_view::npos) refuse_name();
      in_->skip(1);
      return refer(0, read_name(std::string_view{">'}"}[kind]));
    }
    const bool braced = in_->take('g') && in_->take('{');
    if (braced && !in_->at_any_of("+-0123456789")) return refer(0, read_name('}'));
    const std::uint32_t number = read_signed_number();
    if (braced && !in_->take('}')) refuse_number();
    return refer(number, {});
  }

  /// After `(?P=`.
  syntax::backreference read_named_reference() { return refer(0, read_name(')')); }

  void resolve() {
    for (const reference& each : references_) {
      std::uint32_t& number = std::get<syntax::backreference>(tree_->nodes[each.node]).number;
      if (const auto named = numbers_.find(each.name); named != numbers_.end())
        number = named->second;
      if (number != 0 && number <= count()) continue;
      in_->mark(each.offset);
      in_->malformed("the pattern has no such group",
                     R"(refer to a group that it has, or write a byte as \x01)");
    }
  }

 private:
  struct reference {
    std::size_t node;
    std::size_t offset;
    std::string_view name;
  };

  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(tree_->group_names.size());
  }

  /// `\1` to `\7` always name a group, and a longer number does if that many have been opened.
  /// Hyperscan takes any other `\8` or `\9` for a digit, and PCRE2 for a group.
  [[nodiscard]] bool at_number() const {
    if (in_->at_any_of("89") && in_->modes().perl) return true;
    if (!in_->at_any_of("123456789")) return false;
    const pattern_reader::number number = pattern_reader{*in_}.read_number(10);
    return number.value < 8 || (number.digits > 1 && number.value <= count());
  }

  /// With a sign it counts from here, and gives 0 if that is before the first group.
  std::uint32_t read_signed_number() {
    const bool back = in_->take('-');
    const bool ahead = !back && in_->take('+');
    const std::uint32_t number = in_->read_number(10).value;
    if (number == 0) refuse_number();
    if (back) return number > count() ? 0 : count() + 1 - number;
    return ahead ? count() + number : number;
  }

  std::string_view read_name(char closing) {
    const std::string_view rest = in_->rest();
    const bool is_ripgrep = in_->modes().ripgrep;
    const kind_set letters = kinds::word | (is_ripgrep ? kinds::beyond_ascii : 0);
    if (in_->at_any_of("0123456789")) refuse_name();
    while ((kind_of(static_cast<unsigned char>(in_->peek())) & letters) != 0 ||
           (is_ripgrep && in_->at_any_of(".[]"))) {
      in_->skip(1);
    }
    const std::string_view name = rest.substr(0, rest.size() - in_->rest().size());
    if (name.empty() || !in_->take(closing)) refuse_name();
    return name;
  }

  syntax::backreference refer(std::uint32_t number, std::string_view name) {
    tree_->note_perl_syntax("a backreference", in_->column());
    references_.push_back({tree_->nodes.size(), in_->marked(), name});
    return {number, in_->modes().caseless, in_->modes().utf8};
  }

  [[noreturn]] void refuse_name() const {
    in_->malformed("the group's name is malformed",
                   "write (?<name>...), with letters, digits and _, and no digit first");
  }

  [[noreturn]] void refuse_number() const {
    in_->malformed("the backreference is malformed", R"(write it like \g{1}, \g{-1} or \k<name>)");
  }

  pattern_reader* in_;
  syntax_tree* tree_;
  std::map<std::string_view, std::uint32_t> numbers_;
  std::vector<reference> references_;
};

}  // namespace vyre::regex
