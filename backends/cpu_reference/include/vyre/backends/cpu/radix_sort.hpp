// A stable radix sort, lowest digit first. In each pass every worker counts the digits of one part
// of the array, and then moves that part to the places that the counts give it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <vyre/backends/cpu/function_ref.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>

namespace vyre::detail::cpu {

struct no_value {};

template <class Key, class Value>
struct columns {
  Key* keys;
  Value* values;
};

template <class Backend>
class radix_sorter {
 public:
  explicit radix_sorter(const Backend& backend) : backend_{backend} {}

  template <class Key, class Value>
  void sort(columns<const Key, const Value> from, columns<Key, Value> sorted, std::size_t size,
            unsigned key_bits) {
    const unsigned passes = ceil_div(key_bits, max_digit_bits);
    const unsigned digit_bits = ceil_div(key_bits, passes);
    columns<Key, Value> to{spare<Key>(spare_keys_, size), spare<Value>(spare_values_, size)};
    columns<Key, Value> next = sorted;
    if (passes % 2 == 1) std::swap(to, next);  // So that the last pass writes `sorted`.
    for (unsigned pass = 0; pass < passes; ++pass) {
      distribute(from, to, size, pass * digit_bits, std::size_t{1} << digit_bits);
      from = {to.keys, to.values};
      std::swap(to, next);
    }
  }

 private:
  // The cache lines that a pass is filling, two for each digit, should fit in the second level.
  static constexpr unsigned max_digit_bits = 11;
  static constexpr std::size_t min_part_size = std::size_t{1} << 16;

  template <class Key, class Value>
  void distribute(columns<const Key, const Value> from, columns<Key, Value> to, std::size_t size,
                  unsigned shift, std::size_t digits) {
    const std::size_t parts =
        std::clamp<std::size_t>(size / min_part_size, 1, backend_.traits().multiprocessors);
    const span<std::size_t> places = grow(backend_, places_, parts * digits);
    // Calls `visit(item, the entry of its part and digit in places)`.
    const auto for_each_item = [&](auto visit) {
      on_workers(parts, [&](std::size_t part) {
        std::size_t* const mine = &places[part * digits];
        const Key* const keys = from.keys;
        const unsigned low = shift;  // Copies, which the stores in the loop cannot alias.
        const std::size_t mask = digits - 1;
        const std::size_t share = ceil_div(size, parts);
        const std::size_t end = min(size, (part + 1) * share);
        for (std::size_t item = part * share; item < end; ++item) {
          visit(item, mine[(keys[item] >> low) & mask]);
        }
      });
    };

    std::fill(places.begin(), places.end(), 0);
    for_each_item([](std::size_t /*item*/, std::size_t& count) { ++count; });
    std::size_t before = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      for (std::size_t part = 0; part < parts; ++part) {
        before += std::exchange(places[part * digits + digit], before);
      }
    }
    for_each_item([from, to](std::size_t item, std::size_t& next) {
      const std::size_t place = next++;
      append(to.keys + place, from.keys[item]);
      if constexpr (!std::is_same_v<Value, no_value>) append(to.values + place, from.values[item]);
    });
  }

  // The processor's own prefetcher cannot follow thousands of streams.
  template <class T>
  static void append(T* place, const T& value) {
    *place = value;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the next line may be past the array's end.
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(place) + 64), 1);
  }

  // Straight to the device, since telemetry does not count the launches inside a bulk call.
  void on_workers(std::size_t parts, function_ref<void(std::size_t)> work) const {
    backend_.device().launch({.blocks = parts, .threads = Backend::lanes}, {.grid_blocks = parts},
                             [&](typename Backend::context& ctx) {
                               if (ctx.lane() == 0) work(ctx.block());
                             });
  }

  template <class T>
  T* spare(buffer<std::byte>& scratch, std::size_t size) {
    if constexpr (std::is_same_v<T, no_value>) size = 0;
    return reinterpret_cast<T*>(grow(backend_, scratch, size * sizeof(T)).data());
  }

  Backend backend_;
  buffer<std::byte> spare_keys_;
  buffer<std::byte> spare_values_;
  buffer<std::size_t> places_;
};

}  // namespace vyre::detail::cpu
