// Whole-array primitives: sort, prefix scan, select and reduce. The vendors' libraries behind them
// are slow to compile, so each backend supplies them in a header of its own, such as cpu_bulk.hpp.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>

namespace vyre {
namespace detail {

/// The unchecked primitives. If it is incomplete, the backend's bulk header was not included.
template <class Backend>
class bulk_library;

/// The `key_bits` of a sort whose keys are at most `most`.
constexpr unsigned key_bits_for(std::uint64_t most) {
  return static_cast<unsigned>(std::bit_width(most | 1U));
}

struct wrapping_sum {
  template <class T>
  VYRE_HOST_DEVICE constexpr T operator()(T a, T b) const {
    return static_cast<T>(a + b);
  }
};

}  // namespace detail

/// Each call queues its work on the backend's stream and does not synchronise. It allocates only to
/// grow the scratch memory that this object keeps, which serves one thread at a time.
///
/// Spans are in device memory, inputs have the size of their outputs, and only the scans may work
/// in place. Operators and predicates are VYRE_HOST_DEVICE function objects.
template <backend Backend>
class bulk {
  template <class T>
  using input = std::type_identity_t<span<const T>>;

 public:
  explicit bulk(const Backend& backend) : backend_{backend}, library_{backend} {}

  /// Ascending. A promise that keys differ only in their low `key_bits` makes it faster.
  template <std::unsigned_integral Key>
  void sort(input<Key> keys, span<Key> sorted, unsigned key_bits = 8 * sizeof(Key)) {
    require_key_bits<Key>(key_bits);
    begin("bulk::sort", keys.size(), keys, sorted);
    if (!keys.empty()) library_.sort(keys, sorted, key_bits);
  }

  /// As `sort`, with a value riding on each key. Equal keys keep their order.
  template <std::unsigned_integral Key, class Value>
  void sort_by_key(input<Key> keys, input<Value> values, span<Key> sorted_keys,
                   span<Value> sorted_values, unsigned key_bits = 8 * sizeof(Key)) {
    require_key_bits<Key>(key_bits);
    begin("bulk::sort_by_key", keys.size(), keys, values, sorted_keys, sorted_values);
    if (!keys.empty()) library_.sort_by_key(keys, values, sorted_keys, sorted_values, key_bits);
  }

  /// `prefixes[i]` combines `initial` with the values before `i`. `combine` is associative.
  template <class T, class Combine = detail::wrapping_sum>
  void exclusive_scan(input<T> values, span<T> prefixes, std::type_identity_t<T> initial = {},
                      Combine combine = {}) {
    begin("bulk::exclusive_scan", values.size(), values, prefixes);
    if (!values.empty()) library_.exclusive_scan(values, prefixes, initial, combine);
  }

  /// `prefixes[i]` combines the values up to and including `i`. `combine` is associative.
  template <class T, class Combine = detail::wrapping_sum>
  void inclusive_scan(input<T> values, span<T> prefixes, Combine combine = {}) {
    begin("bulk::inclusive_scan", values.size(), values, prefixes);
    if (!values.empty()) library_.inclusive_scan(values, prefixes, combine);
  }

  /// Copies the values that `keep` accepts, in order, and leaves their number in device memory.
  template <class T, class Predicate>
  void select(input<T> values, span<T> kept, std::uint64_t* count, Predicate keep) {
    backend_.require_reachable(count, sizeof *count, "bulk::select");
    begin("bulk::select", values.size(), values, kept);
    library_.select(values, kept, count, keep);
  }

  /// Leaves `initial` combined with every value in device memory. `combine` is associative and
  /// commutative.
  template <class T, class Combine = detail::wrapping_sum>
  void reduce(input<T> values, T* total, std::type_identity_t<T> initial = {},
              Combine combine = {}) {
    backend_.require_reachable(total, sizeof *total, "bulk::reduce");
    begin("bulk::reduce", values.size(), values);
    library_.reduce(values, total, initial, combine);
  }

 private:
  template <class... T>
  void begin(const char* call, std::size_t size, span<T>... spans) const {
    if (((spans.size() != size) || ...)) {
      throw error{errc::invalid_argument, call, "the spans differ in size",
                  "give each of them " + std::to_string(size) + " elements, as the first has"};
    }
    (backend_.require_reachable(spans.data(), spans.size_bytes(), call), ...);
    backend_.count(&telemetry::bulk_calls);
  }

  template <class Key>
  static void require_key_bits(unsigned key_bits) {
    if (key_bits != 0 && key_bits <= 8 * sizeof(Key)) return;
    throw error{errc::invalid_argument, "bulk::sort", "key_bits is " + std::to_string(key_bits),
                "pass a number from 1 to " + std::to_string(8 * sizeof(Key))};
  }

  Backend backend_;
  detail::bulk_library<Backend> library_;
};

}  // namespace vyre
