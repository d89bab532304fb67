// Reads facts and rules: atoms, comparisons and their groups, and arithmetic.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "datalog/syntax/syntax_tree.hpp"
#include "datalog/syntax/token_reader.hpp"

namespace vyre::datalog::detail {

class clause_parser {
 public:
  clause_parser(token_reader& tokens, std::vector<std::string>& symbols)
      : tokens_{tokens}, symbols_{symbols} {}

  clause read_clause();

 private:
  class nesting;

  formula read_list(formula::kind is);
  formula read_literal();
  formula read_atom();
  formula read_comparison();
  std::vector<expression> read_arguments();
  expression read_expression(int least_precedence = 0);
  expression read_operand();
  expression read_named_operand();
  expression read_aggregate(aggregate_kind kind);
  expression read_symbol();

  token_reader& tokens_;
  std::vector<std::string>& symbols_;
  string_interner symbol_numbers_;
  std::size_t depth_ = 0;
};

}  // namespace vyre::datalog::detail
