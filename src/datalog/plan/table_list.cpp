#include "datalog/plan/table_list.hpp"

#include <algorithm>
#include <bit>

namespace vyre::datalog::detail {

table_list::table_list(const compiled_program& program, const measures& measured,
                       const std::vector<std::uint32_t>& relations, stratum_code& code)
    : program_{program}, measured_{measured}, code_{code} {
  for (const std::uint32_t relation : relations) {
    const stored_relation& own = program.relations[relation];
    std::vector<std::uint32_t> columns;
    if (own.bit_column != none) columns.push_back(own.bit_column);
    for (std::uint32_t column = own.arity(); column-- > 0;)
      if (column != own.bit_column) columns.push_back(column);
    growing_[relation] = static_cast<std::uint32_t>(code.growing.size());
    code.growing.push_back({relation, add_key(relation, columns, true)});
  }
}

std::uint32_t table_list::sorted(const sorted_request& request) {
  const auto [known, is_new] = sorted_.try_emplace(request, code_.sorted.size());
  if (is_new) code_.sorted.push_back(request);
  return known->second;
}

std::uint32_t table_list::buckets(std::uint32_t relation, const std::vector<std::uint32_t>& key,
                                  const std::vector<std::uint32_t>& kept, bool has_mask) {
  const auto [known, is_new] =
      buckets_.try_emplace({relation, key, kept, has_mask}, code_.buckets.size());
  if (!is_new) return known->second;
  const auto has_bit_column = [&](const std::vector<std::uint32_t>& columns) {
    return std::ranges::find(columns, program_.relations[relation].bit_column) != columns.end();
  };
  const bit_use bits = has_mask               ? bit_use::mask
                       : has_bit_column(key)  ? bit_use::in_key
                       : has_bit_column(kept) ? bit_use::in_entry
                                              : bit_use::ignored;
  const key_layout layout = add_key(relation, key, has_mask);
  code_.buckets.push_back({growing(relation), layout,
                           static_cast<std::uint32_t>(code_.fields.size()),
                           static_cast<std::uint32_t>(kept.size()), bits});
  for (const std::uint32_t column : kept) code_.fields.push_back({column, 0, 0, 0, 0});
  return known->second;
}

std::vector<key_field> table_list::fields_of(const key_layout& key) const {
  std::vector<key_field> fields;
  do {
    fields.push_back(code_.fields[key.first_field + fields.size()]);
  } while ((fields.back().ends & key_field::ends_key) == 0);
  return fields;
}

key_layout table_list::add_key(std::uint32_t relation, const std::vector<std::uint32_t>& columns,
                               bool is_by_word) {
  constexpr std::uint64_t unit_values = UINT32_MAX - 1;
  constexpr std::uint8_t word_bits = 5;
  const stored_relation& own = program_.relations[relation];
  std::vector<key_field>& fields = code_.fields;
  key_layout layout{static_cast<std::uint32_t>(fields.size()), 1, 1};
  for (const std::uint32_t column : columns) {
    std::uint8_t shift = is_by_word && column == own.bit_column ? word_bits : 0;
    std::uint64_t radix = max<std::uint64_t>(
        ceil_div(measured_.codes[own.domains[column]], std::uint64_t{1} << shift), 1);
    // The low bits fill the unit, and the others begin the next.
    while (radix > unit_values / layout.keys) {
      if (const auto fitting =
              static_cast<std::uint32_t>(std::bit_floor(unit_values / layout.keys));
          fitting > 1) {
        fields.push_back({column, fitting, fitting - 1, shift, 0});
        shift = static_cast<std::uint8_t>(shift + std::countr_zero(fitting));
        radix = ceil_div(radix, fitting);
      }
      fields.back().ends |= key_field::ends_unit;
      ++layout.units;
      layout.keys = 1;
    }
    fields.push_back(
        {column, static_cast<std::uint32_t>(radix), ~0U, shift, key_field::ends_column});
    layout.keys *= radix;
  }
  if (columns.empty()) fields.push_back({0, 1, 0, 0, 0});
  fields.back().ends |= key_field::ends_unit | key_field::ends_key;
  return layout;
}

}  // namespace vyre::datalog::detail
