// A program's types and relations, by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "datalog/rules/rule.hpp"

namespace vyre::datalog::detail {

struct declared_type {
  std::string_view name;
  column_type base;
  /// The primitive types and subtypes whose own values it has, ascending. One type is a subtype of
  /// another if it has no more of these.
  std::vector<std::uint32_t> members;
};

class declarations {
 public:
  /// Checks the declarations and the directives, and adds the relations to `program`.
  declarations(const syntax_tree& tree, compiled_program& program);

  [[nodiscard]] std::uint32_t type_named(std::string_view name, std::size_t line) const;
  [[nodiscard]] std::uint32_t relation_named(std::string_view name, std::size_t line) const;

  [[nodiscard]] const declared_type& type(std::uint32_t number) const { return types_[number]; }
  [[nodiscard]] const declaration& relation(std::uint32_t number) const {
    return relations_[number];
  }
  [[nodiscard]] const declared_type& type_of(std::uint32_t relation, std::size_t column) const {
    return types_[column_types_[relation][column]];
  }

 private:
  void add_types(const std::vector<type_declaration>& written);
  void add_relation(const relation_declaration& written, compiled_program& program);

  std::vector<declared_type> types_;
  std::vector<declaration>& relations_;
  std::vector<std::vector<std::uint32_t>> column_types_;
  std::unordered_map<std::string_view, std::uint32_t> type_numbers_;
  std::unordered_map<std::string_view, std::uint32_t> relation_numbers_;
};

}  // namespace vyre::datalog::detail
