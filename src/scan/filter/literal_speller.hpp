// Spells out what a match must read from some position on, as a small set of literals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "automata/sparse_nfa.hpp"
#include "scan/filter/text_model.hpp"

namespace vyre::scan::detail {

class literal_speller {
 public:
  /// Literals, and the letters of each, at most.
  struct bounds {
    std::uint32_t literals;
    std::uint32_t letters;
    double rare_enough = 1e-8;  ///< More literals are not worth their keys once they are this rare.
  };

  literal_speller(const automata::sparse_nfa& rule, const text_model& model)
      : rule_{rule}, model_{model}, next_{rule} {}

  /// Calls `visit(letters)` for the leaves of a trie over folded bytes. Every path from `position`
  /// to an accept begins with exactly one of them, which may be empty.
  template <class Visit>
  void spell(std::uint32_t position, bounds most, Visit visit) {
    positions_.assign(1, position);
    extend(0, most, 1, visit);
  }

 private:
  // The positions from `first` on may read the next letter.
  template <class Visit>
  void extend(std::size_t first, bounds most, double chance, Visit& visit) {
    const std::size_t end = positions_.size();
    symbol_set symbols;
    for (std::size_t at = first; at < end; ++at) symbols |= rule_.positions[positions_[at]].symbols;
    const byte_set bytes = bytes_of(symbols);
    const byte_set choices = bytes.folded();
    const std::uint32_t count = choices.size();
    if (spelt_.size() == most.letters || count == 0 ||
        count > (chance < most.rare_enough ? 1 : most.literals)) {
      return visit(std::span<const letter>{spelt_});
    }
    choices.for_each([&](std::uint32_t folded) {
      spelt_.push_back(letter::in(bytes, folded));
      if (add_successors(first, end, folded)) {
        extend(end, {most.literals / count, most.letters, most.rare_enough},
               chance * model_.chance_of_last(spelt_), visit);
      } else {
        visit(std::span<const letter>{spelt_});
      }
      spelt_.pop_back();
      positions_.resize(end);
    });
  }

  // Empty if the symbol may be the beginning or the end of the text, where there is no byte.
  static byte_set bytes_of(const symbol_set& symbols) {
    if (symbols[text_begin] || symbols[text_end]) return {};
    byte_set bytes{symbols};
    if (symbols[final_newline]) bytes.add('\n');
    return bytes;
  }

  // Returns false if a match may end with this letter.
  bool add_successors(std::size_t first, std::size_t end, std::uint32_t folded) {
    next_.clear();
    for (std::size_t at = first; at < end; ++at) {
      const automata::position& own = rule_.positions[positions_[at]];
      if (!bytes_of(own.symbols).folded().has(folded)) continue;
      if (own.accepts) return false;
      next_.add_successors(positions_[at]);
    }
    automata::append(positions_, next_.members());
    return true;
  }

  const automata::sparse_nfa& rule_;
  const text_model& model_;
  std::vector<letter> spelt_;
  std::vector<std::uint32_t> positions_;  // A set for each letter so far.
  automata::sparse_set next_;
};

}  // namespace vyre::scan::detail
