// A row as the key of a `key_table`, and back. Its columns are the digits of as few units as their
// domains allow.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/tables/code.hpp>
#include <vyre/parallel/key_table.hpp>

namespace vyre::datalog::detail {

template <class CodeOf>
struct packed_units {
  const key_field* fields;
  CodeOf code_of;

  VYRE_HOST_DEVICE std::uint32_t next() {
    std::uint32_t unit = 0;
    for (std::uint32_t weight = 1;;) {
      const key_field field = *fields++;
      unit += (code_of(field.source) >> field.shift & field.mask) * weight;
      if ((field.ends & key_field::ends_unit) != 0) return unit;
      weight *= field.radix;
    }
  }
};

/// `code_of(source)` gives the code that a field is part of.
template <class CodeOf>
VYRE_HOST_DEVICE table_key<packed_units<CodeOf>> pack_key(const key_field* fields, CodeOf code_of) {
  packed_units<CodeOf> units{fields, code_of};
  const std::uint32_t first = units.next();
  return {first, units};
}

/// Calls `take(column, code)` for each column.
template <class Take>
VYRE_HOST_DEVICE void unpack_key(const key_field* fields, table_key<stored_units> key, Take take) {
  std::uint32_t unit = key.first;
  for (std::uint32_t code = 0;;) {
    const key_field field = *fields++;
    const bool ends_unit = (field.ends & key_field::ends_unit) != 0;
    const std::uint32_t higher = ends_unit ? 0 : unit / field.radix;
    code |= (unit - higher * field.radix) << field.shift;
    if ((field.ends & key_field::ends_column) != 0) {
      take(field.source, code);
      code = 0;
    }
    if ((field.ends & key_field::ends_key) != 0) return;
    unit = ends_unit ? key.rest.next() : higher;
  }
}

}  // namespace vyre::datalog::detail
