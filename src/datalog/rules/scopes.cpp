#include "datalog/rules/scopes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

constexpr std::size_t most_literals = 4096;
constexpr std::size_t most_aggregates = 64;

struct literal {
  const formula* written;
  bool is_negated;
};

using conjunction = std::vector<literal>;
using name_set = std::set<std::string_view>;

void spend(std::size_t& spare_literals, std::size_t literals, std::size_t line) {
  if (literals <= spare_literals) {
    spare_literals -= literals;
    return;
  }
  throw refusal{errc::limit_exceeded, line,
                "multiplying out the groups with ';' makes too many rules",
                "give some of the groups a relation of their own"};
}

/// The disjunctive normal form. `false` stays, so that the rest of its rule is still checked.
std::vector<conjunction> alternatives(const formula& each, bool is_negated, std::size_t& spare) {
  if (each.is == formula::kind::negation) return alternatives(each.parts[0], !is_negated, spare);
  if (each.parts.empty()) return {{{&each, is_negated}}};
  const bool is_product = (each.is == formula::kind::all) != is_negated;
  std::vector<conjunction> all(is_product ? 1 : 0);
  for (const formula& part : each.parts) {
    const std::vector<conjunction> own = alternatives(part, is_negated, spare);
    if (!is_product) {
      all.insert(all.end(), own.begin(), own.end());
      continue;
    }
    if (all.size() * own.size() == 1) {
      all[0].insert(all[0].end(), own[0].begin(), own[0].end());
      continue;
    }
    std::vector<conjunction> product;
    for (const conjunction& left : all) {
      for (const conjunction& right : own) {
        spend(spare, left.size() + right.size(), each.line);
        product.push_back(left);
        product.back().insert(product.back().end(), right.begin(), right.end());
      }
    }
    all = std::move(product);
  }
  return all;
}

void add_names(const formula& each, name_set& names);

void add_names(const expression& each, name_set& names) {
  if (each.is == expression::kind::variable) names.insert(each.text);
  for (const expression& operand : each.operands) add_names(operand, names);
  if (each.body) add_names(*each.body, names);
}

void add_names(const formula& each, name_set& names) {
  for (const expression& argument : each.arguments) add_names(argument, names);
  for (const formula& part : each.parts) add_names(part, names);
}

/// An aggregate whose scope is yet to be built.
struct written_aggregate {
  const expression* written;
  conjunction literals{};
  name_set names{};
  name_set in_target{};
  name_set given_values{};  ///< By an atom or an equality of its own body.
};

class scope_builder {
 public:
  using name_map = std::map<std::string_view, variable>;

  scope_builder(const declarations& declared, std::vector<variable_info>& variables,
                std::size_t& spare_literals, name_map shared = {})
      : declared_{declared},
        variables_{variables},
        spare_{spare_literals},
        names_{std::move(shared)} {}

  atom add_head(const formula& written) {
    for (const expression& argument : written.arguments) {
      if (argument.is == expression::kind::wildcard)
        refuse(argument.line, "a head has '_', which stands for no value",
               "put a variable of the body or a constant there");
    }
    return to_atom(written, false);
  }

  variable to_variable(const expression& written) {
    term value = to_term(written);
    if (value.is_variable()) return value.value;
    const variable named = fresh("", written.line);
    built_.constraints.push_back(
        {comparison::equal, term::of(named), std::move(value), written.line});
    return named;
  }

  scope finish(const conjunction& literals, const std::vector<variable>& injected) && {
    for (const literal& each : literals) {
      require_at_most(literals.size(), most_literals, each.written->line, "terms in a rule",
                      "split it");
      add(*each.written, each.is_negated);
    }
    if (!pending_.empty()) share_variables(injected);
    return std::move(built_);
  }

 private:
  variable fresh(std::string_view name, std::size_t line) {
    spend(spare_, 1, line);
    variables_.push_back({std::string{name}, line});
    return static_cast<variable>(variables_.size() - 1);
  }

  void add(const formula& written, bool is_negated) {
    if (written.is == formula::kind::atom) {
      built_.atoms.push_back(to_atom(written, is_negated));
      return;
    }
    if (written.is != formula::kind::comparison) {
      if ((written.is == formula::kind::all) == is_negated)
        built_.constraints.push_back({comparison::unequal, {}, {}, written.line});
      return;
    }
    constraint made{written.test, to_term(written.arguments[0]), to_term(written.arguments[1]),
                    written.line};
    if (is_negated) {
      // Each comparison has its opposite beside it, once an order's sides have changed places.
      made.test = static_cast<comparison>(static_cast<unsigned>(made.test) ^ 1U);
      std::swap(made.left, made.right);
    }
    built_.constraints.push_back(std::move(made));
  }

  atom to_atom(const formula& written, bool is_negated) {
    atom made{
        declared_.relation_named(written.relation, written.line), {}, written.line, is_negated};
    const declaration& relation = declared_.relation(made.relation);
    if (const std::size_t columns = relation.column_types.size();
        written.arguments.size() != columns) {
      refuse(
          written.line,
          in_quotes(relation.name) + " has " + std::to_string(columns) +
              (columns == 1 ? " column" : " columns") + ", but is given " +
              std::to_string(written.arguments.size()),
          "follow its .decl in line " + std::to_string(relation.line) + ", with _ for any value");
    }
    for (const expression& argument : written.arguments)
      made.arguments.push_back(argument.is == expression::kind::wildcard ? none
                                                                         : to_variable(argument));
    return made;
  }

  term to_term(const expression& written) {
    switch (written.is) {
      case expression::kind::variable: {
        const auto [named, is_new] = names_.try_emplace(written.text);
        if (is_new) named->second = fresh(written.text, written.line);
        return term::of(named->second);
      }
      case expression::kind::wildcard:
        return term::of(fresh("_", written.line));
      case expression::kind::number:
        return {.is = term::kind::number, .value = written.value, .types = written.types};
      case expression::kind::symbol:
        return {.is = term::kind::symbol, .value = written.value, .types = written.types};
      case expression::kind::operation: {
        spend(spare_, 1, written.line);
        term left = to_term(written.operands[0]);
        return term::of(written.op, std::move(left), to_term(written.operands[1]));
      }
      case expression::kind::cast: {
        const variable inner = to_variable(written.operands[0]);
        const variable outer = fresh("", written.line);
        built_.constraints.push_back({comparison::equal, term::of(outer), term::of(inner),
                                      written.line,
                                      declared_.type_named(written.text, written.line)});
        return term::of(outer);
      }
      case expression::kind::aggregate:
        break;
    }
    require_at_most(pending_.size() + 1, most_aggregates, written.line, "aggregates in a rule",
                    "split it");
    pending_.push_back(survey(written));
    built_.aggregates.push_back({written.aggregate, written.line, fresh("", written.line)});
    return term::of(built_.aggregates.back().result);
  }

  written_aggregate survey(const expression& written) {
    std::vector<conjunction> bodies = alternatives(*written.body, false, spare_);
    if (bodies.size() != 1)
      refuse_feature(written.line, "alternatives inside an aggregate",
                     "give them a relation of their own");
    written_aggregate found{&written, std::move(bodies[0])};
    add_names(written, found.names);
    for (const expression& target : written.operands) add_names(target, found.in_target);
    for (const auto& [each, is_negated] : found.literals) {
      if (each->is == formula::kind::atom
              ? is_negated
              : each->test != (is_negated ? comparison::unequal : comparison::equal))
        continue;
      for (const expression& argument : each->arguments)
        if (argument.is == expression::kind::variable) found.given_values.insert(argument.text);
    }
    return found;
  }

  /// What has a value in this scope, if all aggregates but one have theirs.
  [[nodiscard]] variable_set grounded_without(const std::vector<variable>& injected,
                                              const aggregate_scope* left_out) const {
    variable_set bound(variables_.size());
    for (const variable each : injected) bound[each] = true;
    for (const aggregate_scope& each : built_.aggregates) {
      if (&each == left_out) continue;
      bound[each.result] = true;
      for (const variable witness : each.witnesses) bound[witness] = true;
    }
    return grounded(built_, std::move(bound));
  }

  /// As in Soufflé, a name with a value outside is injected, unless the aggregate's target has it.
  /// One that only the aggregate gives a value to is a witness.
  void share_variables(const std::vector<variable>& injected) {
    const variable_set before_witnesses = grounded_without(injected, nullptr);
    for (std::size_t index = 0; index < pending_.size(); ++index) {
      if (built_.aggregates[index].kind < aggregate_kind::min) continue;
      for (const auto& [name, each] : names_)
        if (!before_witnesses[each] && pending_[index].given_values.contains(name))
          built_.aggregates[index].witnesses.push_back(each);
    }
    const variable_set with_all = grounded_without(injected, nullptr);
    for (std::size_t index = 0; index < pending_.size(); ++index) {
      aggregate_scope& own = built_.aggregates[index];
      const written_aggregate& written = pending_[index];
      const variable_set outside = grounded_without(injected, &own);
      name_map shared;
      for (const auto& [name, each] : names_) {
        const bool is_given = written.given_values.contains(name);
        if (std::ranges::find(own.witnesses, each) != own.witnesses.end()) {
          shared[name] = each;
        } else if (outside[each] && written.names.contains(name) &&
                   !(is_given && written.in_target.contains(name))) {
          own.injected.push_back(shared[name] = each);
        } else if (!with_all[each] && is_given) {
          refuse(own.line,
                 "the variable " + in_quotes(name) +
                     " is ungrounded outside this aggregate, and only min and max have witnesses",
                 "give it a value outside with an atom, to aggregate for each of its values");
        }
      }
      scope_builder inner{declared_, variables_, spare_, std::move(shared)};
      if (own.kind != aggregate_kind::count)
        own.target = inner.to_variable(written.written->operands[0]);
      own.inner = std::move(inner).finish(written.literals, own.injected);
    }
  }

  const declarations& declared_;
  std::vector<variable_info>& variables_;
  std::size_t& spare_;
  name_map names_;
  scope built_;
  std::vector<written_aggregate> pending_;
};

}  // namespace

std::vector<scoped_rule> resolve_scopes(const clause& written, const declarations& declared,
                                        std::size_t& spare_literals) {
  std::vector<scoped_rule> rules;
  for (const conjunction& literals : alternatives(written.body, false, spare_literals)) {
    for (const formula& head : written.heads) {
      spend(spare_literals, literals.size(), head.line);
      scoped_rule& made = rules.emplace_back();
      scope_builder builder{declared, made.variables, spare_literals};
      made.head = builder.add_head(head);
      made.outer = std::move(builder).finish(literals, {});
    }
  }
  return rules;
}

}  // namespace vyre::datalog::detail
