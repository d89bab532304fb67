// Union-find on the host. The least member of a set stands for it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace vyre::datalog::detail {

class disjoint_sets {
 public:
  explicit disjoint_sets(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  std::uint32_t unite(std::uint32_t a, std::uint32_t b) {
    const auto [least, other] = std::minmax({find(a), find(b)});
    return parents_[other] = least;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace vyre::datalog::detail
