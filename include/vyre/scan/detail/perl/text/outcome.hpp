// How an attempt at a match ends, whichever engine makes it.
#pragma once

#include <cstdint>

#include <vyre/scan/detail/perl/text/subject.hpp>

namespace vyre::scan::detail::perl {

enum class outcome : std::uint32_t { failed, matched, too_deep, too_far, too_long, undecided };

inline constexpr offset unset_slot = INT32_MIN;

struct found_match {
  offset size;
  const offset* slots;
};

}  // namespace vyre::scan::detail::perl
