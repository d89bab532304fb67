// The calls of rule induction, on the relations "plus one" and "plus two".
#pragma once

#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include <vyre/induce.hpp>

#include "embedding/jobs.hpp"

namespace vyre::test {

struct sample_relations {
  static constexpr std::uint64_t pairs = 20;
  buffer<std::uint64_t> numbers;

  template <class Backend>
  explicit sample_relations(const Backend& backend) {
    std::vector<std::uint64_t> host(2 * pairs);
    std::iota(host.begin(), host.end(), 0U);
    numbers = to_device(backend, host);
  }

  [[nodiscard]] induce::pairs<> plus(std::uint64_t step) const {
    return {numbers.view().first(pairs), numbers.view().subspan(step, pairs)};
  }
};

template <class Backend>
struct score_job {
  Backend backend;
  std::optional<induce::fact_index> index{};
  std::optional<induce::scorer<Backend>> scorer{};

  answer run() {
    const sample_relations facts{backend};
    auto& scores =
        once(scorer, backend, once(index, backend, std::vector{facts.plus(1), facts.plus(2)}));
    const auto counts = scores.score(facts.plus(3), facts.plus(2));
    answer found;
    for (const auto& rule :
         to_host(backend, induce::rank(backend, counts.positives, counts.negatives, 3))) {
      found.add(rule.shape, rule.left, rule.right, rule.positives, rule.negatives);
    }
    return found;
  }
};

template <class Backend>
struct mine_job {
  Backend backend;

  answer run() {
    const sample_relations facts{backend};
    const induce::fact_index index{backend, std::vector{facts.plus(1), facts.plus(2)}};
    answer found;
    for (const auto& rule : to_host(backend, induce::mine(backend, index))) {
      found.add(rule.head, rule.left.relation, rule.right.relation, rule.support, rule.body_pairs);
    }
    return found;
  }
};

}  // namespace vyre::test
