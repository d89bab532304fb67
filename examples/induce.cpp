// Learns what an uncle is, from three relations and a few examples for and against.
#include <cstdint>
#include <iostream>
#include <vector>

#include <vyre/induce.hpp>

#include "backend.hpp"

namespace induce = vyre::induce;

namespace {

enum person : std::uint32_t { ann, bob, cat, dan, eve, fay, gus };

/// Two columns in device memory.
struct relation {
  vyre::buffer<std::uint32_t> heads;
  vyre::buffer<std::uint32_t> tails;

  [[nodiscard]] induce::pairs<std::uint32_t> view() const { return {heads, tails}; }
};

}  // namespace

int main() try {
  const example_backend backend;
  const auto upload = [&](const std::vector<std::uint32_t>& heads,
                          const std::vector<std::uint32_t>& tails) {
    return relation{vyre::to_device(backend, heads), vyre::to_device(backend, tails)};
  };
  const char* const names[] = {"parent", "brother", "friend"};
  const relation parents = upload({ann, ann, eve}, {cat, dan, fay});
  const relation brothers = upload({bob, gus}, {ann, eve});
  const relation friends = upload({bob, gus}, {ann, ann});
  const relation uncles = upload({bob, bob, gus}, {cat, dan, fay});
  const relation not_uncles = upload({gus, bob}, {cat, fay});

  const induce::fact_index index{backend,
                                 std::vector{parents.view(), brothers.view(), friends.view()}};
  induce::scorer scorer{backend, index};
  const auto counts = scorer.score(uncles.view(), not_uncles.view());
  const auto best = induce::rank(backend, counts.positives, counts.negatives, 2);

  for (const induce::ranked_rule& rule : vyre::to_host(backend, best)) {
    if (rule.shape != induce::shape::chain) continue;
    std::cout << "uncle(X,Y) :- " << names[rule.left] << "(X,Z), " << names[rule.right]
              << "(Z,Y) covers " << rule.positives << " for and " << rule.negatives << " against\n";
  }
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
