// A rule as a tuple, which the package can keep and pickle.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include <vyre/scan/rule.hpp>

#include "bindings.hpp"

namespace vyre::python {

/// The id, pattern, flags, name and dialect.
using rule_fields = std::tuple<std::uint32_t, nb::bytes, std::string, nb::bytes, std::uint8_t>;

inline scan::rule rule_of(const rule_fields& given) {
  const auto& [id, pattern, flags, name, dialect] = given;
  return {id, string_of(pattern), flags, string_of(name), scan::dialect{dialect}};
}

inline rule_fields fields_of(const scan::rule& rule) {
  return {rule.id, nb::bytes{rule.pattern.data(), rule.pattern.size()}, rule.flags,
          nb::bytes{rule.name.data(), rule.name.size()}, static_cast<std::uint8_t>(rule.dialect)};
}

}  // namespace vyre::python
