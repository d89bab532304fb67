// Numbers the bodies of mined rules, so that they can index counts and be sorted.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/induce/detail/index_view.hpp>

namespace vyre::induce::detail {

/// A body as a number: the chains, and then the stars. A star of one atom twice is that atom alone.
struct body_code {
  std::uint32_t atoms;

  struct parts {
    bool is_star;
    std::uint32_t left;
    std::uint32_t right;
  };

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t count() const { return 2 * atoms * atoms; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t chain(std::uint32_t left,
                                                     std::uint32_t right) const {
    return left * atoms + right;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t star(std::uint32_t one, std::uint32_t other) const {
    return atoms * atoms + chain(min(one, other), max(one, other));
  }
  [[nodiscard]] VYRE_HOST_DEVICE parts split(std::uint32_t body) const {
    return {body >= atoms * atoms, body / atoms % atoms, body % atoms};
  }
};

}  // namespace vyre::induce::detail
