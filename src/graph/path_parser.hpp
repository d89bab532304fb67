// Reads a property path into an expression of automata/. Symbol k is a step along an edge with kind
// bit k, and symbol 64 + k a step against one, so the expression joins alternative steps by itself.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/path_query.hpp>

#include "automata/expression.hpp"
#include "automata/pattern_error.hpp"

namespace vyre::graph::detail {

inline automata::symbol_set step_symbols(std::uint64_t kinds, bool inverse) {
  return automata::symbol_set{kinds} << (inverse ? 64 : 0);
}

inline std::uint64_t step_kinds(const automata::symbol_set& symbols, bool inverse) {
  return ((symbols >> (inverse ? 64 : 0)) & step_symbols(UINT64_MAX, false)).to_ullong();
}

constexpr bool is_path_space(char each) {
  return each == ' ' || (each >= '\t' && each <= '\r');
}

constexpr bool ends_path_name(char each) {
  return is_path_space(each) || std::string_view{"/^&|()*+?"}.find(each) != std::string_view::npos;
}

/// `MaskOf` gives the mask for a `name_use`. Throws `pattern_error`.
template <class MaskOf>
class path_parser {
 public:
  path_parser(std::string_view text, MaskOf mask_of) : text_{text}, mask_of_{std::move(mask_of)} {}

  automata::expression parse() {
    if (text_.size() > path_limits::bytes) {
      automata::refuse_size("the expression has", path_limits::bytes, "bytes",
                            "give a set of kinds one name, with all their bits");
    }
    result_.root = alternatives(false, 0);
    if (!at_end()) refuse_after_step();
    return std::move(result_);
  }

  /// After `parse`: whether some step takes kinds that the expression does not name.
  [[nodiscard]] bool negates() const { return negated_sets_ != 0; }

 private:
  using tree_node = automata::node_id;

  tree_node alternatives(bool inverse, std::size_t depth) {
    std::vector<tree_node> branches{sequence(inverse, depth)};
    while (take('|')) branches.push_back(sequence(inverse, depth));
    return result_.add_alternation(branches);
  }

  tree_node sequence(bool inverse, std::size_t depth) {
    std::vector<tree_node> items{element(inverse, depth)};
    while (take('/')) items.push_back(element(inverse, depth));
    if (inverse) std::reverse(items.begin(), items.end());
    return result_.add_sequence(items);
  }

  tree_node element(bool inverse, std::size_t depth) {
    while (take('^')) inverse = !inverse;
    tree_node item = take('(')   ? group(inverse, depth + 1)
                     : take('!') ? negated_set(inverse)
                                 : step(inverse);
    while (take('*') || take('+') || take('?')) {
      const char repeat = text_[at_ - 1];
      item = result_.add_repeat(
          item, {repeat == '+' ? 1U : 0U, repeat == '?' ? 1U : automata::unbounded});
    }
    return item;
  }

  tree_node group(bool inverse, std::size_t depth) {
    const std::size_t opening = at_ - 1;
    if (depth > path_limits::nesting) {
      automata::refuse_size("groups nest", path_limits::nesting, "deep",
                            "leave out the parentheses that are not needed", opening + 1);
    }
    const tree_node inside = alternatives(inverse, depth);
    if (at_end()) refuse(opening, "this ( is never closed", "add a )");
    if (!take(')')) refuse_after_step();
    return inside;
  }

  tree_node step(bool inverse) { return result_.add_symbols(step_symbols(take_kinds(0), inverse)); }

  /// As in SPARQL, it steps in a direction only if it excludes some kind in that one, or is empty.
  tree_node negated_set(bool inverse) {
    std::uint64_t excluded[2]{};
    bool is_named[2]{};
    const bool is_list = take('(');
    const std::size_t opening = at_ - 1;
    if (!is_list || !take(')')) {
      do {
        const std::size_t side = take('^') ? 1 : 0;
        excluded[side] |= take_kinds(2 * negated_sets_ + 1 + side);
        is_named[side] = true;
      } while (is_list && take('|'));
      if (is_list && at_end()) refuse(opening, "this ( is never closed", "add a )");
      if (is_list && !take(')')) {
        refuse(at_, "a negated set holds only names", "write it like !(a|^b)");
      }
    }
    ++negated_sets_;
    return result_.add_symbols(
        step_symbols(is_named[0] || !is_named[1] ? ~excluded[0] : 0, inverse) |
        step_symbols(is_named[1] ? ~excluded[1] : 0, !inverse));
  }

  std::uint64_t take_kinds(std::size_t set) {
    if (at_end()) refuse(at_, "the expression ends where a kind should stand", "name a kind there");
    const std::size_t start = at_;
    if (ends_path_name(text_[start]) || text_[start] == '!') {
      refuse(start, vyre::detail::in_quotes(text_.substr(start, 1)) + " stands where a kind should",
             "name a kind before it, or write a name that holds it as <name>");
    }
    std::string name = text_[start] == '<' ? bracketed_name() : bare_name();
    return mask_of_(name_use{std::move(name), start + 1, set});
  }

  std::string bare_name() {
    const std::size_t start = at_;
    while (!name_ends_at(at_)) ++at_;
    return std::string{text_.substr(start, at_ - start)};
  }

  /// Only a > at which a bare name would end closes the name, so `<<init>>` needs no escape.
  std::string bracketed_name() {
    const std::size_t opening = at_++;
    std::string name;
    while (at_ < text_.size()) {
      const char next = text_[at_++];
      if (next == '>' && name_ends_at(at_)) return name;
      const bool escape =
          next == '\\' && at_ < text_.size() && (text_[at_] == '>' || text_[at_] == '\\');
      name += escape ? text_[at_++] : next;
    }
    refuse(opening, "this < is never closed", "end the name with a >, and then an operator");
  }

  [[nodiscard]] bool name_ends_at(std::size_t index) const {
    return index == text_.size() || ends_path_name(text_[index]);
  }

  /// Skips spaces first.
  bool at_end() {
    while (at_ < text_.size() && is_path_space(text_[at_])) ++at_;
    return at_ == text_.size();
  }

  bool take(char wanted) {
    if (at_end() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void refuse_after_step() const {
    if (text_[at_] == '&') {
      refuse(at_, "& asks for two paths at once, and a search follows one",
             "search for each side, and intersect the results", errc::unsupported);
    }
    if (text_[at_] == ')') refuse(at_, "this ) closes no group", "remove it, or add a (");
    refuse(at_, "two steps have no operator between them",
           "put / or | there, or write a name that holds a space, ^ or ( as <name>");
  }

  [[noreturn]] static void refuse(std::size_t index, std::string_view cause,
                                  std::string_view remedy, errc code = errc::syntax) {
    throw automata::pattern_error{code, index + 1, cause, remedy};
  }

  std::string_view text_;
  MaskOf mask_of_;
  std::size_t at_ = 0;
  std::size_t negated_sets_ = 0;
  automata::expression result_;
};

}  // namespace vyre::graph::detail
