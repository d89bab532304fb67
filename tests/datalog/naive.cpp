#include "datalog/naive.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace vyre::test::naive {
namespace {

std::string text_of(const term& each) {
  if (each.op.empty()) return 'v' + std::to_string(each.value);
  if (each.op == "_") return "_";
  if (each.op == "#") {
    if (each.of == type::symbol) return '"' + symbol_texts()[each.value] + '"';
    return '(' + std::to_string(each.value) + (each.of == type::number ? ")" : "u)");
  }
  const std::string first = text_of(each.operands[0]);
  if (each.op == "as")
    return "as(" + first + (each.of == type::number ? ", number)" : ", unsigned)");
  if (each.operands.size() == 1) return '(' + each.op + ' ' + first + ')';
  if (each.op == "min" || each.op == "max")
    return each.op + '(' + first + ", " + text_of(each.operands[1]) + ')';
  return '(' + first + ' ' + each.op + ' ' + text_of(each.operands[1]) + ')';
}

bool is_aggregate(const literal& each) {
  return each.op == "count" || each.op == "sum" || each.op == "min" || each.op == "max";
}

std::string text_of(const literal& each, std::mt19937_64& random) {
  std::vector<std::string> parts;
  parts.reserve(each.terms.size() + each.parts.size());
  for (const term& part : each.terms) parts.push_back(text_of(part));
  for (const literal& part : each.parts) parts.push_back(text_of(part, random));
  if (each.op == "!") return '!' + parts[0];
  if (is_aggregate(each))
    return parts[0] + " = " + each.op + ' ' + (each.op == "count" ? "" : parts[1]) + " : { " +
           parts.back() + " }";
  if (each.op != "atom" && each.parts.empty())
    return parts[0] + ' ' + (each.op == "let" ? "=" : each.op) + ' ' + parts[1];
  if (each.op == "and") std::ranges::shuffle(parts, random);
  std::string list;
  for (const std::string& part : parts)
    list += (list.empty() ? "" : each.op == "or" ? " ; " : ", ") + part;
  return (each.op == "atom" ? 'r' + std::to_string(each.relation) : "") + '(' + list + ')';
}

std::int64_t wrapped(std::uint64_t value, type to) {
  return to == type::number ? std::int64_t{static_cast<std::int32_t>(value)}
                            : std::int64_t{static_cast<std::uint32_t>(value)};
}

class evaluator {
 public:
  explicit evaluator(const program& whole) : program_{whole} {
    for (const relation& each : whole.relations) known_.push_back(each.facts);
  }

  std::optional<std::vector<rows>> run() {
    for (unsigned level = 0; level < program_.relations.size(); ++level) {
      for (bool has_grown = true; std::exchange(has_grown, false) && steps_ < most_steps;) {
        for (const rule& each : program_.rules) {
          if (program_.relations[each.head.relation].level != level) continue;
          rows derived;
          solve(each.body, [&] {
            row made;
            for (const term& column : each.head.terms) made.push_back(value_of(column));
            derived.insert(made);
          });
          for (const row& made : derived)
            has_grown |= known_[each.head.relation].insert(made).second;
        }
      }
    }
    return steps_ < most_steps ? std::optional{known_} : std::nullopt;
  }

 private:
  using continuation = std::function<void()>;
  static constexpr std::uint64_t most_steps = 400'000;

  std::int64_t value_of(const term& each) {
    if (each.op.empty()) return values_.at(each.value);
    if (each.op == "#") return each.value;
    const std::int64_t a = value_of(each.operands[0]);
    const std::int64_t b = value_of(each.operands.back());
    const auto bits = static_cast<std::uint64_t>(a);
    const std::string& op = each.op;
    if (op == "min" || op == "max") return op == "min" ? std::min(a, b) : std::max(a, b);
    std::uint64_t result = op == "^" ? 1 : bits;
    for (std::int64_t times = 0; op == "^" && times < b; ++times) result *= bits;
    if (op == "+") result = bits + b;
    if (op == "-") result = each.operands.size() == 1 ? -a : a - b;
    if (op == "*") result = bits * b;
    if (op == "/") result = a / b;
    if (op == "%") result = a % b;
    if (op == "band") result = a & b;
    if (op == "bor") result = a | b;
    if (op == "bxor") result = a ^ b;
    if (op == "bnot") result = ~a;
    if (op == "bshl") result = bits << (b & 31);
    if (op == "bshr") result = a >> (b & 31);
    if (op == "bshru") result = (bits & UINT32_MAX) >> (b & 31);
    if (op == "land") result = a != 0 && b != 0 ? 1 : 0;
    if (op == "lor") result = a != 0 || b != 0 ? 1 : 0;
    if (op == "lxor") result = (a != 0) != (b != 0) ? 1 : 0;
    if (op == "lnot") result = a == 0 ? 1 : 0;
    return wrapped(result, each.of);
  }

  void with_value(const term& name, std::int64_t value, const continuation& then) {
    values_[name.value] = value;
    then();
    values_.erase(name.value);
  }

  void match(const literal& atom, const row& tried, std::size_t column, const continuation& then) {
    if (column == tried.size()) return then();
    const term& own = atom.terms[column];
    if (own.op.empty() && !values_.contains(own.value))
      return with_value(own, tried[column], [&] { match(atom, tried, column + 1, then); });
    if (own.op == "_" || value_of(own) == tried[column]) match(atom, tried, column + 1, then);
  }

  void solve_all(const std::vector<literal>& parts, std::size_t first, const continuation& then) {
    if (first == parts.size()) return then();
    solve(parts[first], [&] { solve_all(parts, first + 1, then); });
  }

  void aggregate(const literal& each, const continuation& then) {
    const auto joins = std::ranges::count_if(each.parts[0].parts, [](const literal& part) {
      return part.op == "atom" ? true : is_aggregate(part);
    });
    std::set<std::map<std::int64_t, std::int64_t>> seen;
    std::vector<std::int64_t> targets;
    solve(each.parts[0], [&] {
      if (seen.insert(values_).second || each.op != "sum" || joins < 2)
        targets.push_back(each.op == "count" ? 1 : value_of(each.terms[1]));
    });
    std::uint64_t sum = 0;
    for (const std::int64_t target : targets) sum += target;
    if (each.op == "count" || each.op == "sum")
      return with_value(each.terms[0], wrapped(sum, each.terms[0].of), then);
    if (targets.empty()) return;
    const std::int64_t best =
        each.op == "min" ? std::ranges::min(targets) : std::ranges::max(targets);
    if (!each.has_witness) return with_value(each.terms[0], best, then);
    solve(each.parts[0], [&] {
      if (value_of(each.terms[1]) == best) with_value(each.terms[0], best, then);
    });
  }

  void solve(const literal& each, const continuation& then) {
    if (each.op == "atom") {
      for (const row& tried : known_[each.relation])
        if (++steps_ < most_steps) match(each, tried, 0, then);
    } else if (each.op == "and") {
      solve_all(each.parts, 0, then);
    } else if (each.op == "or") {
      for (const literal& part : each.parts) solve(part, then);
    } else if (each.op == "!") {
      bool holds = false;
      solve(each.parts[0], [&] { holds = true; });
      if (!holds) then();
    } else if (is_aggregate(each)) {
      aggregate(each, then);
    } else if (each.op == "let") {
      with_value(each.terms[0], value_of(each.terms[1]), then);
    } else {
      const std::int64_t a = value_of(each.terms[0]);
      const std::int64_t b = value_of(each.terms[1]);
      if (each.op == "!=" ? a != b
                          : each.op.find(a < b   ? '<'
                                         : a > b ? '>'
                                                 : '=') != std::string::npos)
        then();
    }
  }

  const program& program_;
  std::vector<rows> known_;
  std::map<std::int64_t, std::int64_t> values_;
  std::uint64_t steps_ = 0;
};

}  // namespace

std::vector<std::string> symbol_texts() {
  std::vector<std::string> texts{"", "é", "Z", "a b"};
  for (int number = 0; number < 96; ++number) texts.push_back('s' + std::to_string(number));
  std::ranges::sort(texts);
  return texts;
}

std::string text_of(const program& whole, std::mt19937_64& random) {
  std::string text;
  for (std::size_t number = 0; number < whole.relations.size(); ++number) {
    const relation& each = whole.relations[number];
    const std::string name = 'r' + std::to_string(number);
    text += ".decl " + name + '(';
    for (std::size_t column = 0; column < each.columns.size(); ++column) {
      text += (column == 0 ? "c" : ", c") + std::to_string(column);
      text += each.columns[column] == type::number   ? ": number"
              : each.columns[column] == type::symbol ? ": symbol"
                                                     : ": unsigned";
    }
    text += std::string{")"} + (each.is_input ? " .input " + name : "") +
            (each.is_output ? " .output " : " .printsize ") + name + '\n';
    for (const row& fact : each.is_input ? rows{} : each.facts) {
      literal written{.op = "atom", .relation = number};
      for (std::size_t column = 0; column < fact.size(); ++column)
        written.terms.push_back({"#", each.columns[column], fact[column]});
      text += text_of(written, random) + ". ";
    }
  }
  for (const rule& each : whole.rules)
    text += '\n' + text_of(each.head, random) + " :- " + text_of(each.body, random) + '.';
  return text;
}

std::optional<std::vector<rows>> evaluate(const program& whole) {
  return evaluator{whole}.run();
}

}  // namespace vyre::test::naive
