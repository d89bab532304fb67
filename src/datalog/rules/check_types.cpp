// Types, in two steps. All that meets in one comparison or column has one primitive type. Then a
// variable's declared types must overlap, and fit the head.
#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include "datalog/rules/disjoint_sets.hpp"
#include "datalog/rules/scopes.hpp"
#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

std::string describe(type_set types) {
  if (types == set_of(column_type::symbol)) return "a symbol";
  return types == set_of(column_type::unsigned_number) ? "an unsigned" : "a number";
}

/// The literals of a rule and of all its aggregates.
struct all_literals {
  std::vector<const atom*> atoms;
  std::vector<constraint*> constraints;
  std::vector<const aggregate_scope*> aggregates;

  void add(scope& each) {
    for (const atom& own : each.atoms) atoms.push_back(&own);
    for (constraint& own : each.constraints) constraints.push_back(&own);
    for (aggregate_scope& own : each.aggregates) {
      aggregates.push_back(&own);
      add(own.inner);
    }
  }
};

/// Its nodes are the variables, and then the constraints.
class primitive_typing {
  using declared_column = std::pair<const declaration*, std::size_t>;

 public:
  primitive_typing(scoped_rule& checked, const all_literals& all, const declarations& declared)
      : variables_{checked.variables},
        sets_{variables_.size() + all.constraints.size()},
        allowed_(variables_.size() + all.constraints.size(), any_type),
        columns_(variables_.size()) {
    for (const atom* each : all.atoms) add(*each, declared);
    add(checked.head, declared);
    for (const aggregate_scope* each : all.aggregates) {
      if (each->kind != aggregate_kind::count) unite(each->result, each->target, each->line);
      if (each->kind < aggregate_kind::min)
        narrow(each->result, any_integer, each->line, "the aggregate");
    }
    auto node = static_cast<std::uint32_t>(variables_.size());
    for (const constraint* each : all.constraints) {
      add(each->left, node, each->line);
      if (each->cast_to == none) {
        add(each->right, node, each->line);
      } else {
        narrow(node, set_of(declared.type(each->cast_to).base), each->line, "the cast");
      }
      ++node;
    }
    for (const constraint* each : all.constraints) {
      if (each->cast_to != none) add_cast(*each);
    }

    for (node = 0; node < variables_.size(); ++node) variables_[node].type = type_of(node);
    for (constraint* each : all.constraints) each->type = type_of(node++);
  }

 private:
  /// A number, where the rule leaves it open.
  column_type type_of(std::uint32_t node) {
    return static_cast<column_type>(std::countr_zero(allowed_[sets_.find(node)]));
  }

  void add(const atom& each, const declarations& declared) {
    const declaration& relation = declared.relation(each.relation);
    for (std::size_t column = 0; column < each.arguments.size(); ++column) {
      const type_set type = set_of(relation.column_types[column]);
      if (each.arguments[column] == none) continue;
      const variable root = sets_.find(each.arguments[column]);
      const bool fits = (allowed_[root] & type) != 0;
      if (!fits) mismatch(root, type, each.line, name_of({&relation, column}));
      allowed_[root] = type;
      if (columns_[root].first == nullptr) columns_[root] = {&relation, column};
    }
  }

  void add(const term& each, std::uint32_t node, std::size_t line) {
    if (each.is_variable()) return unite(node, each.value, line);
    if (each.is_constant()) return narrow(node, each.types, line, "the constant");
    for (const term& operand : each.operands) add(operand, node, line);
    if (each.op < operation::min) narrow(node, any_integer, line, "an operand of arithmetic");
  }

  void add_cast(const constraint& cast) {
    const bool is_to_symbol = type_of(cast.left.value) == column_type::symbol;
    const type_set kinds = is_to_symbol ? set_of(column_type::symbol) : any_integer;
    if ((allowed_[sets_.find(cast.right.value)] & kinds) == 0) {
      refuse_feature(cast.line, "string functors, and casts between symbols and numbers,",
                     "give both forms as facts of one relation");
    }
    narrow(cast.right.value, kinds, cast.line, "");
  }

  void unite(std::uint32_t a, std::uint32_t b, std::size_t line) {
    const std::uint32_t other = sets_.find(b);
    if ((allowed_[sets_.find(a)] & allowed_[other]) == 0) {
      mismatch(a, allowed_[other], line, name_of(other));
    }
    const type_set both = allowed_[sets_.find(a)] & allowed_[other];
    allowed_[sets_.unite(a, b)] = both;
  }

  void narrow(std::uint32_t node, type_set types, std::size_t line, const char* other) {
    if ((allowed_[sets_.find(node)] & types) == 0) mismatch(node, types, line, other);
    allowed_[sets_.find(node)] &= types;
  }

  std::string name_of(std::uint32_t node) {
    for (variable each = 0; each < variables_.size(); ++each)
      if (sets_.find(each) == sets_.find(node) && !variables_[each].name.empty())
        return in_quotes(variables_[each].name);
    for (variable each = 0; each < variables_.size(); ++each)
      if (sets_.find(each) == sets_.find(node) && columns_[each].first != nullptr)
        return name_of(columns_[each]);
    return "a value";
  }

  static std::string name_of(declared_column each) {
    return "the column " + in_quotes(each.first->column_names[each.second]) + " of " +
           in_quotes(each.first->name);
  }

  [[noreturn]] void mismatch(std::uint32_t node, type_set wanted, std::size_t line,
                             const std::string& other) {
    const type_set found = allowed_[sets_.find(node)];
    refuse(line,
           "type mismatch: " + name_of(node) + " is " + describe(found) + ", but " + other +
               " is " + describe(wanted),
           (found | wanted) == any_integer
               ? "keep constants within their type, and convert with as(VALUE, TYPE)"
               : "check the order of the arguments, and put only symbols in double quotes");
  }

  std::vector<variable_info>& variables_;
  disjoint_sets sets_;
  std::vector<type_set> allowed_;
  std::vector<declared_column> columns_;  // The first of each variable.
};

class subtyping {
 public:
  subtyping(const scoped_rule& checked, const all_literals& all, const declarations& declared)
      : variables_{checked.variables}, sets_{variables_.size()}, known_(variables_.size()) {
    // As in Soufflé, variables that are compared have one type, and a computed value fits any.
    for (const constraint* each : all.constraints)
      if (each->cast_to == none && each->left.is_variable() && each->right.is_variable())
        sets_.unite(each->left.value, each->right.value);
    variable_set is_computed(variables_.size());
    for (const constraint* each : all.constraints) {
      if (each->cast_to != none) meet(each->left.value, declared.type(each->cast_to), each->line);
      if (each->test == comparison::equal && each->left.is_variable() != each->right.is_variable())
        is_computed[sets_.find((each->left.is_variable() ? each->left : each->right).value)] = true;
    }
    for (const atom* each : all.atoms)
      for (std::size_t column = 0; column < each->arguments.size(); ++column)
        if (!each->is_negated && each->arguments[column] != none)
          meet(each->arguments[column], declared.type_of(each->relation, column), each->line);

    const atom& head = checked.head;
    for (std::size_t column = 0; column < head.arguments.size(); ++column) {
      const variable each = sets_.find(head.arguments[column]);
      const declared_type& wanted = declared.type_of(head.relation, column);
      if (!known_[each] || is_computed[each] ||
          std::ranges::includes(wanted.members, known_[each]->members))
        continue;
      refuse(head.line,
             "type mismatch: " + name_of(head.arguments[column]) + " has the type " +
                 in_quotes(known_[each]->name) + ", which is no subtype of the head's " +
                 in_quotes(wanted.name),
             "convert it with as(VALUE, " + std::string{wanted.name} + "), or change a .decl");
    }
  }

 private:
  [[nodiscard]] std::string name_of(variable each) const {
    return variables_[each].name.empty() ? "a value" : in_quotes(variables_[each].name);
  }

  void meet(variable each, const declared_type& type, std::size_t line) {
    std::optional<declared_type>& known = known_[sets_.find(each)];
    if (!known || std::ranges::includes(known->members, type.members)) {
      known = type;
      return;
    }
    std::vector<std::uint32_t> common;
    std::ranges::set_intersection(known->members, type.members, std::back_inserter(common));
    if (common.empty()) {
      refuse(line,
             "type mismatch: " + name_of(each) + " would have both the types " +
                 in_quotes(known->name) + " and " + in_quotes(type.name) + ", which share no value",
             "check the order of the arguments, or convert with as(VALUE, TYPE)");
    }
    known->members = std::move(common);
  }

  const std::vector<variable_info>& variables_;
  disjoint_sets sets_;
  std::vector<std::optional<declared_type>> known_;
};

}  // namespace

void check_types(scoped_rule& checked, const declarations& declared) {
  all_literals all;
  all.add(checked.outer);
  [[maybe_unused]] const primitive_typing primitives{checked, all, declared};
  [[maybe_unused]] const subtyping subtypes{checked, all, declared};
}

}  // namespace vyre::datalog::detail
