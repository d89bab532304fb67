// vyre::bulk for the CUDA backend, over CUB. Each primitive and element type that a file uses adds
// seconds to its compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// At -O1, GCC takes an empty member of CUB's scan for an uninitialised one.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>
#pragma GCC diagnostic pop

#include <vyre/backends/cuda/bulk_library.cuh>
#include <vyre/core/error.hpp>

namespace vyre::detail {
namespace cuda {

/// `count` for a call that takes an `int` before CUB's version `WideSince`, which came with the
/// CUDA Toolkit `toolkit`.
template <int WideSince>
auto cub_count(std::size_t count, [[maybe_unused]] const char* call,
               [[maybe_unused]] const char* toolkit) {
  if constexpr (CUB_VERSION >= WideSince) {
    return count;
  } else {
    if (count > INT32_MAX) {
      throw error{errc::limit_exceeded, call,
                  std::to_string(count) + " elements are more than this version of CUB can count",
                  std::string{"compile with CUDA "} + toolkit + " or later"};
    }
    return static_cast<int>(count);
  }
}

}  // namespace cuda

template <class Key>
void bulk_library<cuda_backend>::sort(span<const Key> keys, span<Key> sorted, unsigned key_bits) {
  run([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(), keys.size(),
                                          0, static_cast<int>(key_bits), stream);
  });
}

template <class Key, class Value>
void bulk_library<cuda_backend>::sort_by_key(span<const Key> keys, span<const Value> values,
                                             span<Key> sorted_keys, span<Value> sorted_values,
                                             unsigned key_bits) {
  run([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted_keys.data(),
                                           values.data(), sorted_values.data(), keys.size(), 0,
                                           static_cast<int>(key_bits), stream);
  });
}

template <class T, class Combine>
void bulk_library<cuda_backend>::exclusive_scan(span<const T> values, span<T> prefixes, T initial,
                                                Combine combine) {
  const auto size = cuda::cub_count<200700>(values.size(), "bulk::exclusive_scan", "12.8");
  run([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveScan(scratch, bytes, values.data(), prefixes.data(), combine,
                                          initial, size, stream);
  });
}

template <class T, class Combine>
void bulk_library<cuda_backend>::inclusive_scan(span<const T> values, span<T> prefixes,
                                                Combine combine) {
  const auto size = cuda::cub_count<200700>(values.size(), "bulk::inclusive_scan", "12.8");
  run([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, values.data(), prefixes.data(), combine,
                                          size, stream);
  });
}

template <class T, class Predicate>
void bulk_library<cuda_backend>::select(span<const T> values, span<T> kept, std::uint64_t* count,
                                        Predicate keep) {
  const auto size = cuda::cub_count<200800>(values.size(), "bulk::select", "12.9");
  run([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSelect::If(scratch, bytes, values.data(), kept.data(), count, size, keep,
                                 stream);
  });
}

template <class T, class Combine>
void bulk_library<cuda_backend>::reduce(span<const T> values, T* total, T initial,
                                        Combine combine) {
  run([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceReduce::Reduce(scratch, bytes, values.data(), total, values.size(), combine,
                                     initial, stream);
  });
}

}  // namespace vyre::detail
