// The tables that a stratum's joins read and write, each listed once, and the layout of their keys.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "datalog/rules/rule.hpp"

namespace vyre::datalog::detail {

class table_list {
 public:
  /// `relations` are the stratum's, in the order of their stages.
  table_list(const compiled_program& program, const measures& measured,
             const std::vector<std::uint32_t>& relations, stratum_code& code);

  [[nodiscard]] std::uint32_t growing(std::uint32_t relation) const {
    return growing_.at(relation);
  }
  std::uint32_t sorted(const sorted_request& request);

  /// An entry has the columns `kept`, and then a mask if `has_mask`.
  std::uint32_t buckets(std::uint32_t relation, const std::vector<std::uint32_t>& key,
                        const std::vector<std::uint32_t>& kept, bool has_mask);

  /// The fields of a table's key, whose sources are columns.
  [[nodiscard]] std::vector<key_field> fields_of(const key_layout& key) const;

 private:
  /// The first of `columns` is the least significant.
  key_layout add_key(std::uint32_t relation, const std::vector<std::uint32_t>& columns,
                     bool is_by_word);

  const compiled_program& program_;
  const measures& measured_;
  stratum_code& code_;
  std::map<std::uint32_t, std::uint32_t> growing_;
  std::map<sorted_request, std::uint32_t> sorted_;
  std::map<std::tuple<std::uint32_t, std::vector<std::uint32_t>, std::vector<std::uint32_t>, bool>,
           std::uint32_t>
      buckets_;
};

}  // namespace vyre::datalog::detail
