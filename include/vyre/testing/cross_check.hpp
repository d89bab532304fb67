// Differential testing: runs one generic callable on two backends, seed after seed, and reports the
// first difference. It needs no test framework, and serves for users' kernels as for the library's.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <iterator>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/error.hpp>

namespace vyre::detail {

template <class T>
concept iterable = requires(const T& value) { std::begin(value) != std::end(value); };

template <class T>
concept tuple_like = requires { std::tuple_size<T>::value; };

template <class T>
concept optional_like = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
std::string show(const T& value) {
  std::ostringstream text;
  if constexpr (std::is_enum_v<T>) {
    text << +static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    text.precision(17);
    text << +value;  // The plus turns a byte into a number.
  } else if constexpr (requires { text << value; }) {
    text << value;
  } else {
    text << "bytes" << std::hex;
    const auto* bytes = reinterpret_cast<const unsigned char*>(&value);
    for (std::size_t i = 0; i < sizeof value; ++i) text << ' ' << bytes[i] / 16 << bytes[i] % 16;
  }
  return text.str();
}

struct difference {
  std::string path;  ///< From the whole value down to the part, such as `[3].get<1>`.
  std::string first;
  std::string second;
};

/// Ranges, tuples and optionals are opened; anything else is compared whole.
template <class T>
std::optional<difference> first_difference(const T& a, const T& b);

template <class T>
std::optional<difference> first_difference_in_range(const T& a, const T& b) {
  auto in_a = std::begin(a);
  auto in_b = std::begin(b);
  for (std::size_t i = 0; in_a != std::end(a) && in_b != std::end(b); ++i, ++in_a, ++in_b) {
    if (auto found = first_difference<std::iter_value_t<decltype(in_a)>>(*in_a, *in_b)) {
      found->path.insert(0, '[' + show(i) + ']');
      return found;
    }
  }
  if (in_a == std::end(a) && in_b == std::end(b)) return std::nullopt;
  return difference{".size()", show(std::distance(std::begin(a), std::end(a))),
                    show(std::distance(std::begin(b), std::end(b)))};
}

template <std::size_t Index = 0, class T>
std::optional<difference> first_difference_in_tuple(const T& a, const T& b) {
  if constexpr (Index == std::tuple_size_v<T>) {
    return std::nullopt;
  } else {
    using std::get;
    auto found = first_difference(get<Index>(a), get<Index>(b));
    if (!found) return first_difference_in_tuple<Index + 1>(a, b);
    found->path.insert(0, ".get<" + show(Index) + '>');
    return found;
  }
}

/// Floating point is compared bit for bit: a NaN equals itself, and the two zeros differ.
template <class T>
bool identical(const T& a, const T& b) {
  if constexpr (std::same_as<T, float> || std::same_as<T, double> || !std::equality_comparable<T>) {
    static_assert(std::floating_point<T> || std::has_unique_object_representations_v<T>,
                  "give this type an operator==, or copy it to the host with vyre::to_host");
    return std::memcmp(&a, &b, sizeof(T)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
  } else {
    return a == b;
  }
}

template <class T>
std::optional<difference> first_difference(const T& a, const T& b) {
  if constexpr (optional_like<T>) {
    if (a.has_value() && b.has_value()) return first_difference(*a, *b);
    if (a.has_value() == b.has_value()) return std::nullopt;
    return difference{".has_value()", show(a.has_value()), show(b.has_value())};
  } else if constexpr (iterable<T>) {
    return first_difference_in_range(a, b);
  } else if constexpr (tuple_like<T>) {
    return first_difference_in_tuple(a, b);
  } else {
    if (identical(a, b)) return std::nullopt;
    return difference{"", show(a), show(b)};
  }
}

}  // namespace vyre::detail

namespace vyre::testing {

struct cross_check_options {
  std::uint64_t first_seed = 0;
  std::uint64_t runs = 100;  ///< At least 1.
};

/// True if the backends agreed on every seed.
struct [[nodiscard]] cross_check_result {
  std::optional<std::uint64_t> failed_seed;
  /// Such as "seed 7: result[12] is 5 on cuda and 4 on cpu".
  std::string message;

  explicit operator bool() const noexcept { return !failed_seed.has_value(); }

  friend std::ostream& operator<<(std::ostream& out, const cross_check_result& result) {
    return out << result.message;
  }
};

/// Compares `run(first, seed)` with `run(second, seed)`. `run` makes its input from the seed alone,
/// and returns host data: a value, or ranges, tuples and optionals of values.
///
/// An exception fails the check even if both backends would throw it, so that a test cannot pass by
/// doing nothing. To compare errors, catch them in `run` and return their code.
template <backend First, backend Second, class Run>
cross_check_result cross_check(const First& first, const Second& second, Run&& run,
                               cross_check_options options = {}) {
  static_assert(std::is_same_v<std::invoke_result_t<Run&, const First&, std::uint64_t>,
                               std::invoke_result_t<Run&, const Second&, std::uint64_t>>,
                "the result's type must not depend on the backend");
  if (options.runs == 0) {
    throw error{errc::invalid_argument, "cross_check", "runs is 0", "ask for at least one run"};
  }
  const std::string first_name{First::name};
  const std::string second_name{Second::name};
  for (std::uint64_t i = 0; i < options.runs; ++i) {
    const std::uint64_t seed = options.first_seed + i;
    const auto failure = [seed](const std::string& what) {
      return cross_check_result{seed, "seed " + std::to_string(seed) + ": " + what};
    };
    const std::string* running = &first_name;
    try {
      const auto first_result = run(first, seed);
      running = &second_name;
      if (const auto found = detail::first_difference(first_result, run(second, seed))) {
        return failure("result" + found->path + " is " + found->first + " on " + first_name +
                       " and " + found->second + " on " + second_name);
      }
    } catch (const std::exception& thrown) {
      return failure(*running + " threw: " + thrown.what());
    }
  }
  return {std::nullopt, first_name + " and " + second_name + " agree on " +
                            std::to_string(options.runs) + " seeds"};
}

}  // namespace vyre::testing
