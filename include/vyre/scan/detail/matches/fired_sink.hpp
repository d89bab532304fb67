// Which rules fire on each record. A match goes straight there, and may do so any number of times.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::scan::detail {

/// An atomic minimum for a value that many threads offer and few improve.
template <class Context>
VYRE_HOST_DEVICE void lower_to(Context& ctx, std::uint64_t* least, std::uint64_t value) {
  if (value < vyre::detail::relaxed::load(ctx, least)) {
    vyre::detail::relaxed::lower(ctx, least, value);
  }
}

/// It has one of `matrix` and `lowest_ids`, if it is wanted.
struct fired_sink {
  vyre::detail::bit_rows matrix{};  ///< By record, then rank.
  std::uint64_t* lowest_ids = nullptr;
  /// The records of the column that are the caller's.
  std::uint32_t first_record = 0;
  std::uint32_t records = 0;

  [[nodiscard]] VYRE_HOST_DEVICE bool is_wanted() const { return records != 0; }

  template <class Context>
  VYRE_HOST_DEVICE void fire(Context& ctx, std::uint32_t record, std::uint32_t rank,
                             const std::uint32_t& id) const {
    const std::uint32_t own = record - first_record;
    if (own >= records) return;
    if (lowest_ids != nullptr) return lower_to(ctx, lowest_ids + own, id);
    matrix[own].set(ctx, rank);
  }
};

}  // namespace vyre::scan::detail
