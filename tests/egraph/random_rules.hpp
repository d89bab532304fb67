// Seeded texts of rewrites, with folds and guards, and of terms, goals and unions for them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace vyre::test {

class random_rules {
 public:
  explicit random_rules(std::uint64_t seed) : random_{seed} {
    if (!one_in(5)) rewrites = "@fold + add\n@fold * mul\n@fold f neg\n@fold g le\n@fold g not\n";
    if (one_in(3)) rewrites += "@prune\n";
    if (one_in(2)) rewrites += "comm: (+ ?a ?b) => (+ ?b ?a)\n";
    if (one_in(4)) rewrites += "assoc: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)\n";
    for (std::uint64_t count = 1 + random_() % 4; count > 0; --count) add_rewrite(count);
    variables_.clear();
    for (std::uint64_t count = 4 + random_() % 8; count > 0; --count)
      terms += tree(3, false) + '\n';
    for (std::uint64_t count = random_() % 3; count > 0; --count)
      terms += "@union " + tree(2, false) + " (h " + tree(1, false) + ")\n";
  }

  std::string rewrites;
  std::string terms;

 private:
  bool one_in(std::uint64_t chances) { return random_() % chances == 0; }

  std::string pick(std::initializer_list<const char*> names) {
    return names.begin()[random_() % names.size()];
  }

  std::string variable(bool binds) {
    if (binds) return variables_.emplace_back(pick({"?a", "?b", "?c", "?d"}));
    return variables_.empty() ? pick({"x", "y", "z"}) : variables_[random_() % variables_.size()];
  }

  std::string leaf(bool binds) {
    return one_in(4) ? pick({"x", "0", "1", "-2", "0.5", "1/2", "true"}) : variable(binds);
  }

  std::string list(unsigned height, bool binds) {
    std::string text = '(' + pick({"+", "+", "*", "f", "g", "h"});
    for (int arity = text[1] == 'f' || (text[1] > 'f' && one_in(2)) ? 1 : 2; arity > 0; --arity)
      text += ' ' + tree(height - 1, binds);
    return text + ')';
  }

  std::string tree(unsigned height, bool binds) {
    return height == 0 || one_in(3) ? leaf(binds) : list(height, binds);
  }

  std::string guard(bool is_top) {
    const auto number = [&] {
      return variables_.empty() || one_in(3) ? pick({"0", "0.75", "-1"}) : variable(false);
    };
    std::string text;
    const auto append = [&](const std::string& part) { text += part + ' '; };
    const std::string name =
        pick({"const", "symbol", "<", "<=", "not", "not", "or", "=", "=", "="});
    append(name);
    if (name == "=") {
      append(one_in(2) ? tree(1, false) : list(1, is_top));
      append(tree(is_top ? 2 : 1, is_top));
    } else if (name == "not" || name == "or") {
      for (int parts = name == "or" ? 2 : 1; parts > 0; --parts) append(guard(false));
    } else if (name[0] == '<') {
      append(number());
      append(number());
    } else {
      append(tree(one_in(4) ? 1 : 0, false));
    }
    return '(' + text + ')';
  }

  void add_rewrite(std::uint64_t number) {
    variables_.clear();
    const std::string left = one_in(12) ? variable(true) : list(1 + random_() % 2, true);
    std::string guards;
    for (std::uint64_t count = random_() % 3; count > 0; --count) guards += ' ' + guard(true);
    rewrites += 'r' + std::to_string(number) + ": " + left + " => " + tree(2, false) +
                (guards.empty() ? "" : " if") + guards + '\n';
  }

  std::mt19937_64 random_;
  std::vector<std::string> variables_;
};

}  // namespace vyre::test
