// What an `any_scanner` also is in a job of several ranks.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/io/source.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::cli {

/// The calls are those of `mpi::range_scanner`.
class any_range_scanner {
 public:
  any_range_scanner() = default;
  any_range_scanner(const any_range_scanner&) = delete;
  any_range_scanner& operator=(const any_range_scanner&) = delete;
  virtual ~any_range_scanner() = default;

  virtual std::vector<scan::match> find_in_ranges(io::source& own) = 0;
  virtual std::vector<std::uint64_t> count_in_ranges(io::source& own) = 0;
};

}  // namespace vyre::cli
