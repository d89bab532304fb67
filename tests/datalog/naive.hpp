// The oracle: programs as trees of its own, their text, and an evaluator that tries every row of
// every atom, left to right, until nothing changes. It shares nothing with the library.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace vyre::test::naive {

enum class type : std::uint8_t { number, unsigned_number, symbol };

/// A symbol is its place among the sorted `symbol_texts`.
using row = std::vector<std::int64_t>;
using rows = std::set<row>;

std::vector<std::string> symbol_texts();

struct term {
  std::string op;  ///< "" for a variable, "#" for a constant, or as Soufflé spells it.
  type of = type::number;
  std::int64_t value = 0;  ///< A constant, or a variable's number.
  std::vector<term> operands{};
};

struct literal {
  /// "atom", "!", "and", "or", a comparison, "let", or an aggregate, whose terms are its result and
  /// then its target.
  std::string op;
  std::vector<term> terms{};
  std::vector<literal> parts{};
  std::size_t relation = 0;
  bool has_witness = false;
};

struct rule {
  literal head;
  literal body;
};

struct relation {
  std::vector<type> columns;
  unsigned level = 0;  ///< It is negated and aggregated only at higher ones.
  rows facts{};
  bool is_input = false;  ///< Otherwise its facts are in the text.
  bool is_output = true;
};

struct program {
  std::vector<relation> relations;
  std::vector<rule> rules;
};

/// Relation i is called `r` and i. The terms of each conjunction come in a random order.
std::string text_of(const program& whole, std::mt19937_64& random);

/// Nothing if it takes too long.
std::optional<std::vector<rows>> evaluate(const program& whole);

program random_program(std::mt19937_64& random);

}  // namespace vyre::test::naive
