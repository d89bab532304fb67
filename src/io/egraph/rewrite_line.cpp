#include "io/egraph/rewrite_line.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <vyre/egraph/detail/binding.hpp>

namespace vyre::io::detail {
namespace {

using egraph::condition;
using atom_span = std::span<const s_atom>;

struct guard_form {
  std::string_view name;
  condition::kind kind;
  std::uint32_t arity;  ///< 0 for one or more.
  std::string_view usage;
};

constexpr guard_form guard_forms[] = {{"const", condition::kind::is_constant, 1, "(const ?x)"},
                                      {"symbol", condition::kind::is_symbol, 1, "(symbol ?x)"},
                                      {"=", condition::kind::equal, 2, "(= P Q)"},
                                      {"<", condition::kind::less, 2, "(< A B)"},
                                      {"<=", condition::kind::at_most, 2, "(<= A B)"},
                                      {"not", condition::kind::negation, 1, "(not G)"},
                                      {"or", condition::kind::any, 0, "(or G G...)"}};

atom_span take_subtree(atom_span& atoms) {
  std::size_t size = 0;
  for (std::size_t missing = 1; missing != 0; ++size) missing += atoms[size].arity - std::size_t{1};
  const atom_span subtree = atoms.first(size);
  atoms = atoms.subspan(size);
  return subtree;
}

class rewrite_line {
 public:
  rewrite_line(s_expression_line& line, name_table& operators)
      : line_{line}, operators_{operators} {}

  void add_to(std::vector<egraph::rewrite>& rewrites) {
    take_name();
    const s_expression left = take_side("left side");
    const bool both_ways = line_.take("<=>");
    if (!both_ways && !line_.take("=>")) {
      line_.refuse_stray_parenthesis();
      line_.refuse("=> or <=> must follow the left side",
                   "write NAME: LEFT => RIGHT, with spaces around the arrow");
    }
    const s_expression right = take_side("right side");
    made_.left = numbered(left);
    made_.right = numbered(right);
    if (line_.take_word("if")) take_guards();
    line_.require_end(
        "right side",
        "put one rewrite on a line, each list in parentheses, and `if` before guards");

    require_bound(right, "the left side", "use it on the left too, or remove it");
    rewrites.push_back(made_);
    if (!both_ways) return;
    std::swap(made_.left, made_.right);
    made_.name += "-rev";
    made_.is_reverse = true;
    require_bound(left, "the right side, which <=> also matches",
                  "use it on the right too, or write =>");
    rewrites.push_back(made_);
  }

 private:
  void take_name() {
    const std::string_view text = line_.rest();
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos || text.find_first_of("(?:") == 0) {
      line_.refuse("the line does not start with a name and a colon",
                   "write NAME: LEFT => RIGHT, or start a comment with #");
    }
    made_.name = trim_blanks(text.substr(0, colon));
    line_.take(text.substr(0, colon + 1));
  }

  s_expression take_side(const std::string& what) {
    if (line_.rest().starts_with("=>") || line_.rest().starts_with("<=>")) {
      line_.refuse("an arrow stands where the " + what + " should", "write NAME: LEFT => RIGHT");
    }
    s_expression side = line_.take_expression(what);
    require_size(side, egraph::max_pattern_size, "the " + what + " has");
    return side;
  }

  void require_size(atom_span atoms, std::size_t most, const std::string& subject) const {
    if (atoms.size() <= most) return;
    line_.refuse_at(atoms[most].offset,
                    subject + " more than " + std::to_string(most) + " operators and variables",
                    "split the rewrite", errc::limit_exceeded);
  }

  void take_guards() {
    do {
      if (line_.rest().starts_with('#')) line_.refuse("there is no guard", "remove the `if`");
      const s_expression guard = line_.take_expression("guard");
      guards_.insert(guards_.end(), guard.begin(), guard.end());
      require_size(guards_, egraph::max_conditions_size, "the guards have");
      made_.conditions.push_back(condition_of(guard));
    } while (!is_blank_or_comment(line_.rest()));
  }

  condition condition_of(atom_span atoms) {
    const s_atom& head = atoms[0];
    const auto* const form = std::ranges::find(guard_forms, head.name, &guard_form::name);
    if (form == std::end(guard_forms)) {
      std::string forms;
      for (const guard_form& each : guard_forms) forms.append(" ").append(each.usage);
      line_.refuse_at(head.offset, in_quotes(head.name) + " is no guard", "write one of" + forms);
    }
    if (head.arity == 0 || (form->arity != 0 && head.arity != form->arity)) {
      line_.refuse_at(head.offset,
                      in_quotes(head.name) + " has " + std::to_string(head.arity) +
                          (head.arity == 1 ? " operand" : " operands"),
                      "write " + std::string{form->usage});
    }
    using enum condition::kind;
    condition made{form->kind};
    for (atoms = atoms.subspan(1); !atoms.empty();) {
      const atom_span operand = take_subtree(atoms);
      if (made.test == negation || made.test == any) {
        made.parts.push_back(condition_of(operand));
        continue;
      }
      if (made.test == less || made.test == at_most) require_comparable(operand[0]);
      require_size(operand, egraph::max_pattern_size, "a guard's pattern has");
      made.operands.push_back(numbered(operand));
    }
    return made;
  }

  void require_comparable(const s_atom& atom) const {
    const egraph::numeral read = egraph::numeral::of(atom.name);
    if (atom.is_variable || (atom.arity == 0 && (read.value.is_number() || read.fault != nullptr)))
      return;
    line_.refuse_at(atom.offset, "only variables and numbers are compared",
                    "for a term in the e-graph, bind it first, as in (= ?s (+ ?a ?b)) (< ?s 0)");
  }

  /// `added` is the right side of `made_`, and `where` names its left.
  void require_bound(const s_expression& added, const std::string& where,
                     std::string_view remedy) const {
    const std::vector<bool> bound = egraph::detail::bound_variables(made_);
    const auto require = [&](atom_span atoms, const std::string& binder, std::string_view fix) {
      for (const s_atom& atom : atoms) {
        if (!atom.is_variable || bound[index_of(atom)]) continue;
        line_.refuse_at(atom.offset,
                        "the variable " + in_quotes(atom.name) + " is not bound by " + binder, fix);
      }
    };
    require(guards_, where, "use it there, or in a guard (= P Q) outside `not` and `or`");
    require(added, where, remedy);
  }

  [[nodiscard]] std::uint32_t index_of(const s_atom& variable) const {
    return static_cast<std::uint32_t>(std::ranges::find(made_.variables, variable.name) -
                                      made_.variables.begin());
  }

  egraph::pattern numbered(atom_span atoms) {
    egraph::pattern nodes;
    for (const s_atom& atom : atoms) {
      nodes.push_back({atom.is_variable ? index_of(atom) : operators_.add(atom.name), atom.arity,
                       atom.is_variable});
      if (atom.is_variable && nodes.back().symbol == made_.variables.size())
        made_.variables.push_back(atom.name);
    }
    line_.check_constants(atoms);
    return nodes;
  }

  s_expression_line& line_;
  name_table& operators_;
  egraph::rewrite made_;
  s_expression guards_;
};

}  // namespace

void read_rewrite(s_expression_line& line, name_table& operators,
                  std::vector<egraph::rewrite>& rewrites) {
  rewrite_line{line, operators}.add_to(rewrites);
}

}  // namespace vyre::io::detail
