#include "datalog/rules/declarations.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

constexpr std::uint32_t primitive_types = 3;
constexpr std::size_t most_types = 4096;

/// The types in an order in which each follows its parts.
std::vector<std::uint32_t> parts_first(const std::vector<std::vector<std::uint32_t>>& parts,
                                       const std::vector<type_declaration>& written) {
  std::vector<std::uint32_t> order;
  std::vector<bool> is_placed(parts.size());
  for (std::size_t before = 1; std::exchange(before, order.size()) != order.size();) {
    for (std::uint32_t type = 0; type < parts.size(); ++type) {
      if (is_placed[type] ||
          !std::ranges::all_of(parts[type], [&](std::uint32_t part) { return is_placed[part]; }))
        continue;
      is_placed[type] = true;
      order.push_back(type);
    }
  }
  for (std::uint32_t type = 0; type < parts.size(); ++type) {
    if (is_placed[type]) continue;
    const type_declaration& cyclic = written[type - primitive_types];
    refuse(cyclic.line,
           "the definition of the type " + in_quotes(cyclic.name) + " leads in a circle",
           "base it on number, unsigned or symbol");
  }
  return order;
}

}  // namespace

declarations::declarations(const syntax_tree& tree, compiled_program& program)
    : relations_{program.declarations} {
  add_types(tree.types);
  for (const relation_declaration& each : tree.relations) add_relation(each, program);
  for (const io_directive& each : tree.directives) {
    declaration& named = relations_[relation_named(each.relation, each.file.line)];
    if (each.is == io_directive::kind::printsize) {
      named.prints_size = true;
      continue;
    }
    const bool is_input = each.is == io_directive::kind::input;
    file_directive file = each.file;
    if (file.filename.empty()) file.filename = named.name + (is_input ? ".facts" : ".csv");
    std::vector<file_directive>& files = is_input ? named.inputs : named.outputs;
    if (std::ranges::none_of(files, [&](const file_directive& other) {
          return other.filename == file.filename && other.delimiter == file.delimiter;
        }))
      files.push_back(std::move(file));
  }
}

void declarations::add_types(const std::vector<type_declaration>& written) {
  types_ = {{"number", column_type::number, {}},
            {"unsigned", column_type::unsigned_number, {}},
            {"symbol", column_type::symbol, {}}};
  for (std::uint32_t type = 0; type < primitive_types; ++type)
    type_numbers_[types_[type].name] = type;
  for (const type_declaration& each : written) {
    require_at_most(types_.size() + 1 - primitive_types, most_types, each.line, "types",
                    "merge some");
    if (!type_numbers_.emplace(each.name, types_.size()).second)
      refuse(each.line, "there is a type " + in_quotes(each.name) + " already",
             "rename one of them");
    types_.push_back({each.name, {}, {}});
  }
  std::vector<std::vector<std::uint32_t>> parts(types_.size());
  for (std::size_t index = 0; index < written.size(); ++index)
    for (const std::string_view part : written[index].parts)
      parts[primitive_types + index].push_back(type_named(part, written[index].line));

  // An alias stands for its part, and a subtype's values are also those of each type above it.
  const std::vector<std::uint32_t> order = parts_first(parts, written);
  std::vector<std::uint32_t> meaning(types_.size(), none);
  std::vector<std::uint32_t> above(types_.size(), none);
  for (const std::uint32_t type : order) {
    if (type >= primitive_types) {
      const type_declaration& own = written[type - primitive_types];
      const std::uint32_t first = parts[type][0];
      types_[type].base = types_[first].base;
      if (std::ranges::any_of(parts[type], [&](std::uint32_t part) {
            return types_[part].base != types_[first].base;
          }))
        refuse(own.line, "the union " + in_quotes(own.name) + " mixes primitive types",
               "unite only subtypes of one of number, unsigned and symbol");
      if (!own.is_subtype) {
        meaning[type] = parts[type].size() == 1 ? meaning[first] : none;
        continue;
      }
      above[type] = meaning[first];
      if (above[type] == none)
        refuse(own.line,
               in_quotes(own.name) + " is a subtype of the union " + in_quotes(own.parts[0]),
               "derive it from one of the union's parts");
    }
    meaning[type] = type;
    for (std::uint32_t each = type; each != none; each = above[each])
      types_[each].members.push_back(type);
  }
  for (const std::uint32_t type : order) {
    std::vector<std::uint32_t>& members = types_[type].members;
    for (const std::uint32_t part :
         meaning[type] != type ? parts[type] : std::vector<std::uint32_t>{})
      members.insert(members.end(), types_[part].members.begin(), types_[part].members.end());
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
  }
}

void declarations::add_relation(const relation_declaration& written, compiled_program& program) {
  const auto [known, is_new] = relation_numbers_.emplace(written.name, relations_.size());
  if (!is_new) {
    refuse(written.line,
           in_quotes(written.name) + " is declared in line " +
               std::to_string(relations_[known->second].line) + " too",
           "rename or remove one of them");
  }
  declaration& added = relations_.emplace_back();
  added.name = written.name;
  added.line = written.line;
  std::vector<std::uint32_t>& types = column_types_.emplace_back();
  for (std::size_t column = 0; column < written.column_names.size(); ++column) {
    const std::string_view name = written.column_names[column];
    if (std::ranges::find(added.column_names, name) != added.column_names.end())
      refuse(written.line, "two columns are called " + in_quotes(name), "rename one of them");
    types.push_back(type_named(written.column_types[column], written.line));
    added.column_names.emplace_back(name);
    added.column_types.push_back(types_[types.back()].base);
  }
  program.add_relation(added.name, added.line, types.size());
}

std::uint32_t declarations::type_named(std::string_view name, std::size_t line) const {
  if (const auto known = type_numbers_.find(name); known != type_numbers_.end())
    return known->second;
  close_spellings close{name};
  for (const declared_type& each : types_) close.consider(each.name);
  refuse(line, "the type " + in_quotes(name) + " is not declared", close.remedy());
}

std::uint32_t declarations::relation_named(std::string_view name, std::size_t line) const {
  if (const auto known = relation_numbers_.find(name); known != relation_numbers_.end())
    return known->second;
  close_spellings close{name};
  for (const declaration& each : relations_) close.consider(each.name);
  refuse(line, "the relation " + in_quotes(name) + " is not declared",
         "add its .decl" + (relations_.empty() ? "" : ", or " + close.remedy()));
}

}  // namespace vyre::datalog::detail
