// vyre::bulk for the CPU backends, at any lane count: the standard library's algorithms, on the
// calling thread.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include <vyre/backends/cpu/options.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>

namespace vyre::detail {

template <class Backend>
  requires std::same_as<typename Backend::options, cpu_options>
class bulk_library<Backend> {
 public:
  explicit bulk_library(const Backend& backend) : backend_{backend} {}

  template <class Key>
  void sort(span<const Key> keys, span<Key> sorted, unsigned /*key_bits*/) {
    std::copy(keys.begin(), keys.end(), sorted.begin());
    std::sort(sorted.begin(), sorted.end());
  }

  // Sorts indices in a buffer, since std::stable_sort would allocate outside the budget.
  template <class Key, class Value>
  void sort_by_key(span<const Key> keys, span<const Value> values, span<Key> sorted_keys,
                   span<Value> sorted_values, unsigned /*key_bits*/) {
    const span<std::size_t> order = grow(backend_, order_, keys.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(), [keys](std::size_t a, std::size_t b) {
      return keys[a] != keys[b] ? keys[a] < keys[b] : a < b;
    });
    for (std::size_t i = 0; i < order.size(); ++i) {
      sorted_keys[i] = keys[order[i]];
      sorted_values[i] = values[order[i]];
    }
  }

  template <class T, class Combine>
  void exclusive_scan(span<const T> values, span<T> prefixes, T initial, Combine combine) {
    std::exclusive_scan(values.begin(), values.end(), prefixes.begin(), initial, combine);
  }

  template <class T, class Combine>
  void inclusive_scan(span<const T> values, span<T> prefixes, Combine combine) {
    std::partial_sum(values.begin(), values.end(), prefixes.begin(), combine);
  }

  template <class T, class Predicate>
  void select(span<const T> values, span<T> kept, std::uint64_t* count, Predicate keep) {
    const T* end = std::copy_if(values.begin(), values.end(), kept.begin(), keep);
    *count = static_cast<std::uint64_t>(end - kept.begin());
  }

  template <class T, class Combine>
  void reduce(span<const T> values, T* total, T initial, Combine combine) {
    *total = std::accumulate(values.begin(), values.end(), initial, combine);
  }

 private:
  Backend backend_;
  buffer<std::size_t> order_;
};

}  // namespace vyre::detail
