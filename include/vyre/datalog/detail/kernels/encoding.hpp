// From the caller's values to ordinals and codes, and back.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/column.hpp>
#include <vyre/datalog/detail/tables/code.hpp>
#include <vyre/parallel/inspect.hpp>
#include <vyre/parallel/sorted_relation.hpp>

namespace vyre::datalog::detail {

/// For `inspect`: writes the ordinals of the values from `least` to `most`, and refuses the others.
struct read_ordinals {
  column values;
  std::int64_t least;
  std::int64_t most;
  const std::uint32_t* of_symbols;  ///< Or null.
  std::uint32_t* ordinals;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row, inspection& found) const {
    const std::int64_t value = values[row];
    const bool fits = value >= least && value <= most;
    found.require(fits, row);
    if (fits)
      ordinals[row] =
          of_symbols != nullptr ? of_symbols[value] : static_cast<std::uint32_t>(value - least);
  }
};

/// For `for_each_index`, in place.
struct encode_ordinals {
  sorted_relation dictionary;
  std::uint32_t* values;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row) const {
    values[row] = dictionary.starting_with(values[row]).first;
  }
};

/// For `for_each_index`, in place, on four rows at a time.
struct decode_values {
  const std::uint32_t* dictionary;  ///< Or null, and likewise the next.
  const std::uint32_t* symbols;
  std::uint32_t sign;
  span<std::uint32_t> values;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    std::uint32_t* const first = values.data() + 4 * index;
    const std::uint64_t left = values.size() - 4 * index;
    if (left < 4) {
      for (std::uint32_t row = 0; row < left; ++row) first[row] = decoded(first[row]);
      return;
    }
    auto four = *reinterpret_cast<const vector16*>(first);
    VYRE_UNROLL
    for (std::uint32_t& code : four.word) code = decoded(code);
    *reinterpret_cast<vector16*>(first) = four;
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t decoded(std::uint32_t code) const {
    const std::uint32_t ordinal = dictionary != nullptr ? dictionary[code] : code;
    return symbols != nullptr ? symbols[ordinal] : ordinal ^ sign;
  }
};

}  // namespace vyre::datalog::detail
