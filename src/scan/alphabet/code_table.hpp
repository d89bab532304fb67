// Divides the code points beyond ASCII into the *cells* that no set of some rules cuts, and gives
// each cell a code.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scan/rules/compiled_rules.hpp"

namespace vyre::scan::detail {

class code_table {
 public:
  /// Cuts each cell into its members of `set` and the others.
  void refine(std::span<const interval> set);

  /// From now on a code's kind tells whether its characters are those of words. Unicode's `\w` must
  /// be among the sets.
  void tell_words_apart() { tells_words_ = true; }

  /// For rules that ignore case throughout. The Kelvin sign and the long s get the codes `k` and
  /// `s`, so that a word with those letters stays a fixed string, which the filter needs no
  /// automaton for. It comes last, once the cells fit.
  void fold_into_ascii() { folds_ = true; }

  /// Whether there is a code for every cell, as the calls below need.
  [[nodiscard]] bool fits() const;

  [[nodiscard]] alphabet make_alphabet() const;
  [[nodiscard]] text_encoding make_encoding() const;

  /// A code point from each cell. Unless words are told apart, their codes are 0x80 and on.
  [[nodiscard]] const std::vector<std::uint32_t>& samples() const { return samples_; }

 private:
  struct run {
    std::uint32_t last;
    std::uint32_t cell;
  };

  /// By cell. It is short if they do not fit.
  [[nodiscard]] std::vector<std::uint8_t> assign_codes() const;

  std::vector<run> runs_{{regex::last_code_point, 0}};
  std::vector<std::uint32_t> samples_{regex::beyond_ascii.first};
  bool tells_words_ = false;
  bool folds_ = false;
};

}  // namespace vyre::scan::detail
