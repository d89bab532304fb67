// A file of rewrites, and its directives.
#include <vyre/io/read_rewrites.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "io/egraph/rewrite_line.hpp"
#include "io/egraph/s_expression.hpp"

namespace vyre::io {
namespace detail {
namespace {

/// In the order of `egraph::meaning`.
constexpr std::string_view meaning_names[] = {"add", "sub", "mul", "div", "neg",    "min",
                                              "max", "lt",  "le",  "gt",  "ge",     "eq",
                                              "ne",  "and", "or",  "not", "implies"};

/// A rewrite's name may start with `@` too. Such a line has a colon and then an arrow, and not in a
/// comment after a directive.
bool is_directive(std::string_view text) {
  if (!text.starts_with('@')) return false;
  std::string_view rest = text;
  const std::string_view word = take_word(rest);
  const std::size_t comment = text.find_first_of("(#;");
  if ((word == "@fold" || word == "@cost" || word == "@prune") &&
      comment != std::string_view::npos && text[comment] != '(')
    text = text.substr(0, comment);
  const std::size_t colon = text.find(':');
  return colon == std::string_view::npos || text.find("=>", colon + 2) == std::string_view::npos;
}

class ruleset_reader {
 public:
  ruleset_reader(std::string contents, std::string_view file, name_table& operators)
      : text_{std::move(contents), file}, file_{file}, operators_{operators} {}

  egraph::ruleset read(bool takes_directives) {
    std::optional<error> bad_constant;
    for (auto cursor = text_.lines(); const auto next = cursor.next();) {
      if (is_blank_or_comment(next->text)) continue;
      s_expression_line line{*next, file_, bad_constant};
      if (!is_directive(line.rest())) {
        read_rewrite(line, operators_, rules_.rewrites);
      } else if (takes_directives) {
        read_directive(line);
      } else {
        line.refuse("a list of rewrites cannot hold a directive", "read the file as a ruleset");
      }
    }
    if (!rules_.folds.empty() && bad_constant) throw error{*bad_constant};
    add_costs();
    return std::move(rules_);
  }

 private:
  struct stated_cost {
    std::string name;
    double cost;
    error repeated;
  };

  void read_directive(s_expression_line& line) {
    if (line.take_word("@fold")) {
      read_fold(line);
    } else if (line.take_word("@cost")) {
      read_cost(line);
    } else if (line.take_word("@prune")) {
      rules_.prunes = true;
    } else {
      std::string_view text = line.rest();
      line.refuse(in_quotes(take_word(text)) + " is no directive",
                  "write @fold OP MEANING, @cost OP N or @prune");
    }
    line.require_end("directive", "put one directive on a line");
  }

  static s_atom take_name(s_expression_line& line, const std::string& what, const char* usage) {
    if (is_blank_or_comment(line.rest())) line.refuse("there is no " + what, usage);
    const s_expression atoms = line.take_expression(what);
    if (atoms.size() != 1 || atoms[0].is_variable)
      line.refuse_at(atoms[0].offset, "the " + what + " is a pattern", usage);
    return atoms[0];
  }

  void read_fold(s_expression_line& line) {
    const char* const usage = "write @fold OP MEANING, as in @fold + add";
    const s_atom op = take_name(line, "operator", usage);
    const s_atom name = take_name(line, "meaning", usage);
    const auto* const found = std::ranges::find(meaning_names, name.name);
    if (found == std::end(meaning_names)) {
      std::string known = "write one of";
      for (const std::string_view each : meaning_names) known.append(" ").append(each);
      line.refuse_at(name.offset, in_quotes(name.name) + " is no meaning", known);
    }
    const egraph::fold made{operators_.add(op.name),
                            static_cast<egraph::meaning>(found - std::begin(meaning_names))};
    const egraph::meaning first =
        meanings_.try_emplace({made.op, arity_of(made.meaning)}, made.meaning).first->second;
    if (first != made.meaning) {
      line.refuse_at(name.offset,
                     "with as many operands, " + in_quotes(op.name) + " already means " +
                         std::string{meaning_names[static_cast<unsigned>(first)]},
                     "keep one of the two");
    }
    rules_.folds.push_back(made);
  }

  void read_cost(s_expression_line& line) {
    const char* const usage = "write @cost OP N, as in @cost * 4";
    const s_atom op = take_name(line, "operator", usage);
    const s_atom number = take_name(line, "cost", usage);
    const std::optional<double> cost = number_in<double>(number.name);
    if (!cost || !std::isfinite(*cost) || *cost < 0) {
      line.refuse_at(number.offset, in_quotes(number.name) + " is no cost",
                     "write a number that is not negative, such as 4 or 0.5");
    }
    line.check_constants({&op, 1});
    costs_.push_back({op.name, *cost,
                      line.refusal_at(op.offset, in_quotes(op.name) + " already has another cost",
                                      "keep one of the two")});
  }

  /// Only now is it known whether 0.5 and 1/2 are one leaf.
  void add_costs() {
    std::map<egraph::operator_id, double> known;
    for (const stated_cost& each : costs_) {
      const egraph::constant value = egraph::numeral::of(each.name).value;
      const egraph::operator_id op =
          operators_.add(value.exists() && !rules_.folds.empty() ? to_string(value) : each.name);
      if (known.try_emplace(op, each.cost).first->second != each.cost) throw error{each.repeated};
      rules_.costs.push_back({op, each.cost});
    }
  }

  typed_text text_;
  std::string_view file_;
  name_table& operators_;
  egraph::ruleset rules_;
  std::map<std::pair<egraph::operator_id, unsigned>, egraph::meaning> meanings_;
  std::vector<stated_cost> costs_;
};

}  // namespace
}  // namespace detail

egraph::ruleset parse_ruleset(std::string contents, std::string_view name, name_table& operators) {
  return detail::ruleset_reader{std::move(contents), name, operators}.read(
      /*takes_directives=*/true);
}

std::vector<egraph::rewrite> parse_rewrites(std::string contents, std::string_view name,
                                            name_table& operators) {
  return detail::ruleset_reader{std::move(contents), name, operators}
      .read(/*takes_directives=*/false)
      .rewrites;
}

}  // namespace vyre::io
