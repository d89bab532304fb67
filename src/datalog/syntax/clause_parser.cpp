#include "datalog/syntax/clause_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

namespace vyre::datalog::detail {
namespace {

// Later steps recurse as deep.
constexpr std::size_t most_nesting = 200;
constexpr std::size_t most_height = 1000;

struct infix {
  std::string_view text;
  int precedence;
  operation op;
};

constexpr int prefix_precedence = 10;
constexpr std::array<infix, 15> infixes{{{"lor", 1, operation::logical_or},
                                         {"lxor", 2, operation::logical_xor},
                                         {"land", 3, operation::logical_and},
                                         {"bor", 4, operation::bit_or},
                                         {"bxor", 5, operation::bit_xor},
                                         {"band", 6, operation::bit_and},
                                         {"bshl", 7, operation::shift_left},
                                         {"bshr", 7, operation::shift_right},
                                         {"bshru", 7, operation::shift_right_unsigned},
                                         {"+", 8, operation::add},
                                         {"-", 8, operation::subtract},
                                         {"*", 9, operation::multiply},
                                         {"/", 9, operation::divide},
                                         {"%", 9, operation::remainder},
                                         {"^", 11, operation::power}}};

struct relation_sign {
  std::string_view text;
  comparison test;
  bool is_mirrored;
};

constexpr std::array<relation_sign, 6> relation_signs{{{"=", comparison::equal, false},
                                                       {"!=", comparison::unequal, false},
                                                       {"<", comparison::less, false},
                                                       {"<=", comparison::less_or_equal, false},
                                                       {">", comparison::less, true},
                                                       {">=", comparison::less_or_equal, true}}};

/// In the order of `aggregate_kind`.
constexpr std::array<std::string_view, 4> aggregate_names{"count", "sum", "min", "max"};

struct refused_name {
  std::string_view text;
  std::string_view features;
  std::string_view remedy;
};

constexpr std::string_view on_strings = "make the symbols beforehand, and give them as facts";
constexpr std::string_view on_floats = "scale the values to integers";
constexpr std::string_view on_numbering = "number the values beforehand, and give them as facts";
constexpr std::string_view on_records = "give each field a column of its own";
constexpr std::array<refused_name, 19> refused_names{{
    {"cat", "string functors", on_strings},
    {"strlen", "string functors", on_strings},
    {"substr", "string functors", on_strings},
    {"match", "string functors", on_strings},
    {"contains", "string functors", on_strings},
    {"to_string", "string functors", on_strings},
    {"to_float", "floats", on_floats},
    {"mean", "floats", "divide a sum by a count"},
    {"ord", "ordinals of symbols", on_numbering},
    {"autoinc", "counters", on_numbering},
    {"recursive_iteration_cnt", "counters", "count the rounds in a column"},
    {"__ITERATION__", "counters", "count the rounds in a column"},
    {"range", "ranges", "count in a rule, as in n(i + 1) :- n(i), i < 9"},
    {"nil", "records", on_records},
    {"[", "records", on_records},
    {"@", "user functors", "write the function as a relation"},
    {"$", "counters and algebraic data types", "give each case a relation of its own"},
    {"__FILE__", "names of the preprocessor", "write the value out"},
    {"__LINE__", "names of the preprocessor", "write the value out"},
}};

template <class Table>
const typename Table::value_type* entry_for(const Table& table, const token& found) {
  const auto entry = std::ranges::find(table, found.text, &Table::value_type::text);
  return entry != table.end() ? &*entry : nullptr;
}

[[noreturn]] void refuse_name(const refused_name& name, const token& found) {
  refuse_feature(found.line,
                 std::string{name.features} + ", such as " + in_quotes(found.text) + ',',
                 std::string{name.remedy});
}

/// Whether `NAME(` begins an expression and not an atom.
bool is_functor(const token& name) {
  constexpr std::array others{"as",    "bnot", "lnot", "to_number", "to_unsigned",
                              "count", "sum",  "min",  "max"};
  return std::ranges::find(others, name.text) != others.end() ||
         entry_for(refused_names, name) != nullptr;
}

expression constant(std::uint32_t line, std::uint32_t bits) {
  return {.is = expression::kind::number, .line = line, .value = bits};
}

expression apply(operation op, expression left, expression right) {
  expression applied{.is = expression::kind::operation,
                     .line = left.line,
                     .op = op,
                     .height = std::max(left.height, right.height) + 1};
  require_at_most(applied.height, most_height, right.line, "operators in a row",
                  "name a part of it with a variable");
  applied.operands.push_back(std::move(left));
  applied.operands.push_back(std::move(right));
  return applied;
}

std::optional<std::uint32_t> digits_in(std::string_view text, int base) {
  std::uint32_t value = 0;
  const auto [stop, fault] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return fault == std::errc{} && stop == text.data() + text.size() ? std::optional{value}
                                                                   : std::nullopt;
}

/// Soufflé reads `10.0.0.1` as one number.
std::optional<std::uint32_t> address_in(std::string_view text) {
  std::uint32_t address = 0;
  for (int part = 0; part < 4; ++part) {
    const std::optional<std::uint32_t> byte = digits_in(text.substr(0, text.find('.')), 10);
    if (!byte || *byte > UINT8_MAX) return std::nullopt;
    address = address << 8U | *byte;
    text.remove_prefix(text.find('.') + 1);
  }
  return address;
}

expression read_number(const token& found, bool is_negated) {
  std::string_view digits = found.text;
  const auto dots = std::ranges::count(digits, '.');
  if (dots == 1) refuse_name({"", "floats", on_floats}, found);
  const bool has_suffix = digits.ends_with('u');
  digits.remove_suffix(has_suffix ? 1 : 0);
  const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : 10;
  const auto bits =
      dots == 3 ? address_in(digits) : digits_in(digits.substr(base == 10 ? 0 : 2), base);

  // Bits that are spelled out may fill a number's sign.
  const bool fits_signed =
      bits && !has_suffix && (base != 10 || dots == 3 || *bits < sign_bit + (is_negated ? 1 : 0));
  const bool fits_unsigned = bits && (!is_negated || *bits == 0);
  if (!fits_signed && !fits_unsigned) {
    refuse(
        found.line,
        in_quotes((is_negated ? "-" : "") + std::string{found.text}) + " is no integer of 32 bits",
        "keep a number within -2147483648 to 2147483647, and an unsigned within 0 to 4294967295");
  }
  expression number = constant(found.line, is_negated ? 0U - *bits : *bits);
  number.text = found.text;
  number.types = (fits_signed ? set_of(column_type::number) : 0) |
                 (fits_unsigned ? set_of(column_type::unsigned_number) : 0);
  return number;
}

}  // namespace

class clause_parser::nesting {
 public:
  explicit nesting(clause_parser& parser) : depth_{parser.depth_} {
    require_at_most(++depth_, most_nesting, parser.tokens_.peek().line, "levels of nesting",
                    "move a part to a rule of its own");
  }
  nesting(const nesting&) = delete;
  nesting& operator=(const nesting&) = delete;
  ~nesting() { --depth_; }

 private:
  std::size_t& depth_;
};

clause clause_parser::read_clause() {
  clause read{{}, {.is = formula::kind::all, .line = tokens_.peek().line}};
  do {
    read.heads.push_back(read_atom());
  } while (tokens_.accept(","));
  if (tokens_.at("<="))
    refuse_feature(tokens_.peek().line, "subsumption rules",
                   "keep the best rows with min or max in a later rule");
  if (tokens_.accept(":-")) {
    read.body = read_list(formula::kind::any);
  } else if (read.heads.size() > 1) {
    tokens_.unexpected("':-'", "end each fact with a dot");
  }
  tokens_.expect(".", "part a body's terms with commas, and end each fact or rule with a dot");
  return read;
}

formula clause_parser::read_list(formula::kind is) {
  formula list{.is = is, .line = tokens_.peek().line};
  do {
    list.parts.push_back(is == formula::kind::any ? read_list(formula::kind::all) : read_literal());
  } while (tokens_.accept(is == formula::kind::any ? ";" : ","));
  return list;
}

formula clause_parser::read_literal() {
  const nesting deeper{*this};
  const token& first = tokens_.peek();
  if (tokens_.accept("!")) {
    formula negation{.is = formula::kind::negation, .line = first.line};
    negation.parts.push_back(read_literal());
    return negation;
  }
  if (tokens_.accept("true")) return {.is = formula::kind::all, .line = first.line};
  if (tokens_.accept("false")) return {.is = formula::kind::any, .line = first.line};
  if (first.is == token::kind::name &&
      (tokens_.peek(1).text == "(" ? !is_functor(first) : tokens_.peek(1).text == "."))
    return read_atom();

  // A bracket opens arithmetic if an operator follows its end.
  const token& after = tokens_.token_at(first.closer + 1);
  if (!tokens_.at("(") || entry_for(infixes, after) != nullptr ||
      entry_for(relation_signs, after) != nullptr)
    return read_comparison();
  tokens_.take();
  formula group = read_list(formula::kind::any);
  tokens_.expect(")", "close the group");
  return group;
}

formula clause_parser::read_atom() {
  const token& name = tokens_.expect(token::kind::name, "a relation's name",
                                     "write a directive such as .decl, a fact or a rule");
  if (tokens_.at(".") && tokens_.peek(1).is == token::kind::name &&
      tokens_.peek(1).line == name.line)
    refuse_feature(name.line, "components, and names with dots,",
                   "give each relation a plain name");
  return {.is = formula::kind::atom,
          .line = name.line,
          .relation = name.text,
          .arguments = read_arguments()};
}

formula clause_parser::read_comparison() {
  formula compared{.is = formula::kind::comparison, .line = tokens_.peek().line};
  compared.arguments.push_back(read_expression());
  const relation_sign* sign = entry_for(relation_signs, tokens_.peek());
  if (sign == nullptr)
    tokens_.unexpected("a comparison", "write an atom as NAME(...), and negate one with !");
  tokens_.take();
  compared.test = sign->test;
  compared.arguments.push_back(read_expression());
  if (sign->is_mirrored) std::swap(compared.arguments[0], compared.arguments[1]);
  return compared;
}

std::vector<expression> clause_parser::read_arguments() {
  tokens_.expect("(", "put the arguments in brackets, even if there are none");
  std::vector<expression> arguments;
  if (tokens_.accept(")")) return arguments;
  do {
    arguments.push_back(read_expression());
  } while (tokens_.accept(","));
  tokens_.expect(")", "part the arguments with commas, and close the bracket");
  return arguments;
}

expression clause_parser::read_expression(int least_precedence) {
  const nesting deeper{*this};
  expression left = read_operand();
  for (const infix* sign = nullptr; (sign = entry_for(infixes, tokens_.peek())) != nullptr &&
                                    sign->precedence >= least_precedence;) {
    tokens_.take();
    const int right_precedence = sign->precedence + (sign->op == operation::power ? 0 : 1);
    left = apply(sign->op, std::move(left), read_expression(right_precedence));
  }
  return left;
}

expression clause_parser::read_operand() {
  const token& first = tokens_.peek();
  if (const refused_name* name = entry_for(refused_names, first);
      name != nullptr &&
      (first.is == token::kind::sign || tokens_.peek(1).text == "(" || first.text == "nil" ||
       first.text == "mean" || first.text.starts_with("__")))
    refuse_name(*name, first);
  if (tokens_.accept("-")) {
    if (tokens_.at(token::kind::number) && tokens_.peek(1).text != "^")
      return read_number(tokens_.take(), true);
    return apply(operation::subtract, constant(first.line, 0), read_expression(prefix_precedence));
  }
  if (tokens_.accept("bnot"))
    return apply(operation::bit_xor, read_expression(prefix_precedence), constant(first.line, ~0U));
  if (tokens_.accept("lnot"))
    return apply(operation::logical_xor, read_expression(prefix_precedence),
                 constant(first.line, 1));
  if (tokens_.accept("(")) {
    expression inner = read_expression();
    tokens_.expect(")", "close the bracket");
    return inner;
  }
  if (tokens_.at(token::kind::number)) return read_number(tokens_.take(), false);
  if (tokens_.at(token::kind::string)) return read_symbol();
  if (!tokens_.at(token::kind::name) || entry_for(infixes, first) != nullptr)
    tokens_.unexpected("a value", "write a variable, a number, or a symbol in double quotes");
  return read_named_operand();
}

expression clause_parser::read_named_operand() {
  const token& name = tokens_.take();
  const bool is_call = tokens_.at("(");
  if ((name.text == "min" || name.text == "max") && is_call && tokens_.peek().has_comma) {
    std::vector<expression> values = read_arguments();
    for (std::size_t index = 1; index < values.size(); ++index)
      values[0] = apply(name.text == "min" ? operation::min : operation::max, std::move(values[0]),
                        std::move(values[index]));
    return std::move(values[0]);
  }
  if (const auto* aggregate = std::ranges::find(aggregate_names, name.text);
      aggregate != aggregate_names.end())
    return read_aggregate(static_cast<aggregate_kind>(aggregate - aggregate_names.begin()));
  if (!is_call) {
    return {.is = name.text == "_" ? expression::kind::wildcard : expression::kind::variable,
            .line = name.line,
            .text = name.text};
  }
  if (!is_functor(name)) {
    refuse(name.line, in_quotes(name.text) + " is no functor, and a relation has no value",
           "put the atom in the body, and use one of its variables here");
  }
  const std::string form = "write as(VALUE, TYPE), to_number(VALUE) or to_unsigned(VALUE)";
  expression cast{.is = expression::kind::cast,
                  .line = name.line,
                  .text = name.text.substr(std::min<std::size_t>(name.text.size(), 3))};
  tokens_.take();
  cast.operands.push_back(read_expression());
  cast.height = cast.operands[0].height + 1;
  if (name.text == "as") {
    tokens_.expect(",", form);
    cast.text = tokens_.expect(token::kind::name, "a type", form).text;
  }
  tokens_.expect(")", form);
  return cast;
}

expression clause_parser::read_aggregate(aggregate_kind kind) {
  const std::string name{aggregate_names[static_cast<std::size_t>(kind)]};
  const std::string form = "write " + name + (kind == aggregate_kind::count ? "" : " VALUE") +
                           " : { BODY }, and call no variable " + name;
  expression aggregate{
      .is = expression::kind::aggregate, .line = tokens_.peek().line, .aggregate = kind};
  if (kind != aggregate_kind::count) {
    if (tokens_.at(token::kind::sign) && !tokens_.at("(") && !tokens_.at("-"))
      tokens_.unexpected("a value", form);
    aggregate.operands.push_back(read_expression());
    aggregate.height = aggregate.operands[0].height + 1;
  }
  tokens_.expect(":", form);
  const bool has_braces = tokens_.accept("{");
  aggregate.body =
      std::make_shared<const formula>(has_braces ? read_list(formula::kind::any) : read_atom());
  if (has_braces) tokens_.expect("}", form);
  return aggregate;
}

expression clause_parser::read_symbol() {
  const token& string = tokens_.take();
  std::string text = unquote(string);
  const std::uint32_t number = symbol_numbers_.intern(text);
  if (number == symbols_.size()) symbols_.push_back(std::move(text));
  return {.is = expression::kind::symbol,
          .line = string.line,
          .text = string.text,
          .value = number,
          .types = set_of(column_type::symbol)};
}

}  // namespace vyre::datalog::detail
