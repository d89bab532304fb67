// From a program's text to its schedule.
#include <numeric>
#include <utility>

#include <vyre/datalog/program.hpp>

#include "datalog/rules/analyses.hpp"
#include "datalog/rules/scopes.hpp"
#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog {
namespace detail {
namespace {

/// How many terms and variables a program may come to, beyond one for each byte of its text.
constexpr std::size_t spare_terms = std::size_t{1} << 18U;

/// A relation with both facts and rules has its facts in another, and one more rule that copies
/// them.
void set_facts_apart(compiled_program& program) {
  std::vector<bool> has_rules(program.relations.size());
  for (const rule& each : program.rules) has_rules[each.head.relation] = true;
  for (std::uint32_t number = 0; number < program.declarations.size(); ++number) {
    const declaration& declared = program.declarations[number];
    if (!has_rules[number]) program.relations[number].facts_of = number;
    if (!has_rules[number] ||
        (declared.inputs.empty() && program.relations[number].written_rows == 0))
      continue;
    const std::size_t arity = declared.column_types.size();
    const std::uint32_t apart =
        program.add_relation("facts of " + declared.name, declared.line, arity);
    program.relations[apart].facts_of = number;
    std::swap(program.relations[apart].written, program.relations[number].written);
    std::swap(program.relations[apart].written_rows, program.relations[number].written_rows);

    rule copy{
        {}, {number, std::vector<variable>(arity), declared.line}, {}, {declared.line, number}};
    std::iota(copy.head.arguments.begin(), copy.head.arguments.end(), 0);
    for (std::size_t column = 0; column < arity; ++column)
      copy.variables.push_back(
          {declared.column_names[column], declared.line, declared.column_types[column]});
    copy.atoms.push_back({apart, copy.head.arguments, declared.line});
    program.rules.push_back(std::move(copy));
  }
}

void compile_into(std::string_view text, compiled_program& program) {
  syntax_tree tree = parse_program(text);
  program.symbols = std::move(tree.symbols);
  const declarations declared{tree, program};
  std::size_t spare = spare_terms + text.size();
  for (const clause& written : tree.clauses) {
    for (scoped_rule& each : resolve_scopes(written, declared, spare)) {
      check_types(each, declared);
      flatten(std::move(each), program);
    }
  }
  set_facts_apart(program);
  store_computed_keys(program);
  stratify(program);
  assign_domains(program);
  choose_bit_columns(program);
}

}  // namespace

std::string schedule::place(std::size_t line) const {
  return name + ':' + std::to_string(line);
}

}  // namespace detail

program compile(std::string_view text, std::string_view name) {
  const auto compiled = std::make_shared<detail::compiled_program>();
  compiled->name = name;
  try {
    detail::compile_into(text, *compiled);
  } catch (const detail::refusal& fault) {
    throw error{fault.code, compiled->place(fault.line), fault.what(), fault.remedy.what()};
  }
  program result;
  result.schedule_ = compiled;
  return result;
}

const std::string& program::name() const {
  return schedule_->name;
}

std::span<const declaration> program::relations() const {
  return schedule_->declarations;
}

std::span<const std::string> program::symbols() const {
  return schedule_->symbols;
}

std::size_t program::index_of(std::string_view relation) const {
  const std::span<const declaration> all = relations();
  if (const auto found = std::ranges::find(all, relation, &declaration::name); found != all.end())
    return static_cast<std::size_t>(found - all.begin());
  detail::close_spellings close{relation};
  for (const declaration& each : all) close.consider(each.name);
  throw error{errc::invalid_argument, name(),
              "it declares no relation " + detail::in_quotes(relation), close.remedy()};
}

}  // namespace vyre::datalog
