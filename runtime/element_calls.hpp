// The calls of <vyre/runtime/detail/elements.hpp> as an interface, and over one backend.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/runtime/detail/elements.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/options.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

/// For each element, or each byte of bits.
struct write_elements {
  selection from;
  element_type type;
  std::byte* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (type == element_type::bit) {
      unsigned bits = 0;
      for (unsigned bit = 0; bit < 8 && 8 * index + bit < from.size(); ++bit)
        bits |= (from[8 * index + bit] != 0 ? 1U : 0U) << bit;
      return write<std::uint8_t>(index, bits);
    }
    const std::int64_t value = from[index];
    if (type == element_type::boolean) return write<std::uint8_t>(index, value != 0 ? 1 : 0);
    if (bytes_of(type) == 1) return write<std::uint8_t>(index, value);
    if (bytes_of(type) == 2) return write<std::uint16_t>(index, value);
    if (bytes_of(type) == 4) return write<std::uint32_t>(index, value);
    write<std::uint64_t>(index, value);
  }

 private:
  template <class T>
  VYRE_HOST_DEVICE void write(std::uint64_t index, std::int64_t value) const {
    reinterpret_cast<T*>(to)[index] = static_cast<T>(value);
  }
};

struct is_nonzero {
  selection from;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t index) const {
    return from[index] != 0 ? 1 : 0;
  }
};

struct write_counted_indices {
  const std::uint64_t* before;
  std::uint64_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (before[index + 1] != before[index]) to[before[index]] = index;
  }
};

struct measure_range {
  struct result {
    std::uint64_t end;
    std::uint64_t not_first_outside;  ///< Inverted, so that a fill of zeros starts it.
  };

  element_view values;
  std::uint64_t bound;
  result* all;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    result own{};
    stride_over(ctx, values.size, [&](std::uint64_t index) {
      const auto value = static_cast<std::uint64_t>(values[index]);
      if (value < bound) own.end = max(own.end, value + 1);
      if (value >= bound) own.not_first_outside = max(own.not_first_outside, ~index);
    });
    own = {ctx.reduce_max(own.end), ctx.reduce_max(own.not_first_outside)};
    if (ctx.lane() != 0) return;
    relaxed::raise(ctx, &all->end, own.end);
    relaxed::raise(ctx, &all->not_first_outside, own.not_first_outside);
  }
};

/// None of them takes an empty array.
class element_calls : public interface {
 public:
  virtual void convert(const selection& from, element_type type, std::byte* to) const = 0;
  [[nodiscard]] virtual buffer<std::uint64_t> find_nonzero(const selection& from) const = 0;
  [[nodiscard]] virtual value_range find_range(const element_view& values,
                                               std::uint64_t end) const = 0;
};

template <class Backend>
class calls_on<element_calls, Backend> final : public element_calls {
 public:
  explicit calls_on(const Backend& backend) : backend_{backend} {}

  void convert(const selection& from, element_type type, std::byte* to) const override {
    for_each_index(
        backend_, type == element_type::bit ? ceil_div(from.size(), std::uint64_t{8}) : from.size(),
        write_elements{from, type, to});
  }

  [[nodiscard]] buffer<std::uint64_t> find_nonzero(const selection& from) const override {
    const scan::detail::running_counts counts = scan::detail::sum_up<scan::default_policy<Backend>>(
        backend_, from.size(), is_nonzero{from});
    buffer<std::uint64_t> indices{backend_, counts.total};
    for_each_index(backend_, from.size(),
                   write_counted_indices{counts.before.data(), indices.data()});
    return indices;
  }

  [[nodiscard]] value_range find_range(const element_view& values,
                                       std::uint64_t end) const override {
    auto all = filled<measure_range::result>(backend_, 1, 0);
    backend_.launch(striding_grid(backend_, values.size), measure_range{values, end, all.data()});
    const measure_range::result found = read_element(backend_, all.data());
    if (found.not_first_outside == 0) return {found.end, std::nullopt};
    return {found.end, ~found.not_first_outside};
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
