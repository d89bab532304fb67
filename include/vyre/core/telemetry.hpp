// What a backend has been asked to do so far. Subtracting two snapshots gives the cost of the calls
// between them, so a test can assert "one synchronisation, and only the answer crosses the bus".
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace vyre {

/// Running totals. Each launch, fill and copy is one node of a captured graph. Empty ones are
/// neither issued nor counted.
struct telemetry {
  std::uint64_t launches = 0;          ///< One for each wave and each device-side loop.
  std::uint64_t bulk_calls = 0;        ///< On a GPU, each is several kernels of the vendor's.
  std::uint64_t fills = 0;             ///< Calls of `fill_bytes`.
  std::uint64_t synchronisations = 0;  ///< Times that the host waited for a stream or queue.
  std::uint64_t allocations = 0;
  std::uint64_t transfers_to_device = 0;
  std::uint64_t bytes_to_device = 0;
  std::uint64_t transfers_to_host = 0;
  std::uint64_t bytes_to_host = 0;
  std::uint64_t copies_on_device = 0;
  std::uint64_t plan_hits = 0;    ///< Calls of an algorithm that reused a cached plan.
  std::uint64_t plan_misses = 0;  ///< Calls that had to make one.
  std::uint64_t pinned_allocations = 0;

  friend bool operator==(const telemetry&, const telemetry&) = default;
};

namespace detail {

using telemetry_field = std::uint64_t telemetry::*;

inline constexpr std::array telemetry_fields{
    &telemetry::launches,          &telemetry::bulk_calls,        &telemetry::fills,
    &telemetry::synchronisations,  &telemetry::allocations,       &telemetry::transfers_to_device,
    &telemetry::bytes_to_device,   &telemetry::transfers_to_host, &telemetry::bytes_to_host,
    &telemetry::copies_on_device,  &telemetry::plan_hits,         &telemetry::plan_misses,
    &telemetry::pinned_allocations};
static_assert(telemetry_fields.size() * sizeof(std::uint64_t) == sizeof(telemetry));

/// The live totals, which any thread may add to.
class telemetry_counters {
 public:
  void add(telemetry_field field, std::uint64_t amount = 1) noexcept {
    std::atomic_ref{totals_.*field}.fetch_add(amount, std::memory_order_relaxed);
  }

  [[nodiscard]] telemetry snapshot() const noexcept {
    telemetry copy;
    for (const telemetry_field field : telemetry_fields) {
      copy.*field = std::atomic_ref{totals_.*field}.load(std::memory_order_relaxed);
    }
    return copy;
  }

 private:
  mutable telemetry totals_;  // std::atomic_ref cannot load from a constant.
};

}  // namespace detail

/// What happened between two snapshots.
[[nodiscard]] inline telemetry operator-(telemetry later, const telemetry& earlier) noexcept {
  for (const detail::telemetry_field field : detail::telemetry_fields) {
    later.*field -= earlier.*field;
  }
  return later;
}

}  // namespace vyre
