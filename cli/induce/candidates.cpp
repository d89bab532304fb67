#include "induce/candidates.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace vyre::cli {

candidate_relations candidates_in(const io::edge_list& facts,
                                  std::optional<std::uint32_t> left_out) {
  std::vector<std::uint32_t> by_name(facts.kind_names.size());
  std::iota(by_name.begin(), by_name.end(), 0U);
  if (left_out) std::erase(by_name, *left_out);
  std::ranges::sort(by_name, {}, [&](std::uint32_t kind) { return facts.kind_names[kind]; });

  std::vector<std::size_t> next_of(facts.kind_names.size());
  for (const std::uint32_t kind : facts.kinds) ++next_of[kind];
  candidate_relations candidates;
  auto& [pairs, offsets] = candidates.relations;
  offsets.push_back(0);
  for (const std::uint32_t kind : by_name) {
    candidates.names.add(facts.kind_names[kind]);
    const std::size_t first = offsets.back();
    offsets.push_back(first + std::exchange(next_of[kind], first));
  }

  pairs.heads.resize(offsets.back());
  pairs.tails.resize(offsets.back());
  for (std::size_t fact = 0; fact < facts.kinds.size(); ++fact) {
    if (facts.kinds[fact] == left_out) continue;
    const std::size_t place = next_of[facts.kinds[fact]]++;
    pairs.heads[place] = facts.sources[fact];
    pairs.tails[place] = facts.targets[fact];
  }
  return candidates;
}

host_pairs distinct_pairs_of(const io::edge_list& facts, std::uint32_t relation) {
  host_pairs pairs;
  for (std::size_t fact = 0; fact < facts.kinds.size(); ++fact) {
    if (facts.kinds[fact] != relation) continue;
    pairs.heads.push_back(facts.sources[fact]);
    pairs.tails.push_back(facts.targets[fact]);
  }
  return distinct_pairs(pairs);
}

host_pairs distinct_pairs(const host_pairs& all) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> found;
  found.reserve(all.heads.size());
  for (std::size_t row = 0; row < all.heads.size(); ++row) {
    found.emplace_back(all.heads[row], all.tails[row]);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  host_pairs pairs;
  for (const auto& [head, tail] : found) {
    pairs.heads.push_back(head);
    pairs.tails.push_back(tail);
  }
  return pairs;
}

}  // namespace vyre::cli
