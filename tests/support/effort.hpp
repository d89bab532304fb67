// How much a seeded test does, by its backend and its build. VYRE_RUNS sets the number of seeds,
// for a longer search.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include <vyre/core/detail/checked.hpp>

namespace vyre::test {

inline std::uint64_t number_from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

/// Whether lanes are fibers, which are a thousand times slower than a GPU's.
template <class Backend>
inline constexpr bool is_simulated = Backend::lanes > 1 && Backend::name.starts_with("cpu");

/// How many times less to do than in an optimised build.
#ifdef VYRE_SANITIZED
inline constexpr unsigned slowdown = 6;
#else
inline constexpr unsigned slowdown = 1;
#endif

/// `usual` for an optimised build, and `fewer` times less than that on fibers.
template <class Backend>
constexpr std::uint64_t scaled(std::uint64_t usual, unsigned fewer = Backend::lanes / 4) {
  return detail::ceil_div(usual, slowdown * (is_simulated<Backend> ? fewer : 1));
}

/// The sanitizers slow one lane down too, though less.
template <class Backend>
std::uint64_t seeds_for(std::uint64_t simulated, std::uint64_t otherwise) {
  if (slowdown > 1) {
    simulated = detail::ceil_div(simulated, 4U);
    otherwise = detail::min(otherwise, 16 * simulated);
  }
  return number_from_environment("VYRE_RUNS", is_simulated<Backend> ? simulated : otherwise);
}

}  // namespace vyre::test
