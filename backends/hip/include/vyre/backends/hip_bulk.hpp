// vyre::bulk for the HIP backend, over rocPRIM. Each primitive and element type that a file uses
// adds seconds to its compile.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/backends/hip.hpp>  // rocPRIM expects HIP's runtime to be declared.

#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>

#include <vyre/backends/gpu/bulk_runner.hpp>
#include <vyre/core/bulk.hpp>

namespace vyre::detail {

template <>
class bulk_library<hip_backend> : public gpu::bulk_runner<hip::runtime> {
 public:
  using bulk_runner::bulk_runner;

  template <class Key>
  void sort(span<const Key> keys, span<Key> sorted, unsigned key_bits) {
    run([&](void* scratch, std::size_t& bytes, hipStream_t stream) {
      return rocprim::radix_sort_keys(scratch, bytes, keys.data(), sorted.data(), keys.size(), 0,
                                      key_bits, stream);
    });
  }

  template <class Key, class Value>
  void sort_by_key(span<const Key> keys, span<const Value> values, span<Key> sorted_keys,
                   span<Value> sorted_values, unsigned key_bits) {
    run([&](void* scratch, std::size_t& bytes, hipStream_t stream) {
      return rocprim::radix_sort_pairs(scratch, bytes, keys.data(), sorted_keys.data(),
                                       values.data(), sorted_values.data(), keys.size(), 0,
                                       key_bits, stream);
    });
  }

  template <class T, class Combine>
  void exclusive_scan(span<const T> values, span<T> prefixes, T initial, Combine combine) {
    run([&](void* scratch, std::size_t& bytes, hipStream_t stream) {
      return rocprim::exclusive_scan(scratch, bytes, values.data(), prefixes.data(), initial,
                                     values.size(), combine, stream);
    });
  }

  template <class T, class Combine>
  void inclusive_scan(span<const T> values, span<T> prefixes, Combine combine) {
    run([&](void* scratch, std::size_t& bytes, hipStream_t stream) {
      return rocprim::inclusive_scan(scratch, bytes, values.data(), prefixes.data(), values.size(),
                                     combine, stream);
    });
  }

  template <class T, class Predicate>
  void select(span<const T> values, span<T> kept, std::uint64_t* count, Predicate keep) {
    run([&](void* scratch, std::size_t& bytes, hipStream_t stream) {
      return rocprim::select(scratch, bytes, values.data(), kept.data(), count, values.size(), keep,
                             stream);
    });
  }

  template <class T, class Combine>
  void reduce(span<const T> values, T* total, T initial, Combine combine) {
    run([&](void* scratch, std::size_t& bytes, hipStream_t stream) {
      return rocprim::reduce(scratch, bytes, values.data(), total, initial, values.size(), combine,
                             stream);
    });
  }
};

}  // namespace vyre::detail
