// Relations on the host, and nested loops that follow the definitions of the scores and measures.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <vyre/induce.hpp>

#include "support/bulk.hpp"

namespace vyre::test {

using pair_list = std::vector<std::pair<std::uint64_t, std::uint64_t>>;
using relation_list = std::vector<pair_list>;

inline std::vector<std::uint32_t> naive_counts(const relation_list& relations,
                                               const pair_list& examples) {
  std::vector<std::uint32_t> counts;
  for (unsigned shape = 0; shape < 4; ++shape) {
    for (const pair_list& left : relations) {
      for (const pair_list& right : relations) {
        std::uint32_t& count = counts.emplace_back();
        for (const auto& [x, y] : examples) {
          bool covered = false;
          for (const auto& [a, b] : left) {
            if (a != x) continue;
            for (const auto& [c, d] : right) {
              const bool holds[] = {b == c, b == y && c == x, c == x, b == y};
              covered = covered || (d == y && holds[shape]);
            }
          }
          count += covered ? 1 : 0;
        }
      }
    }
  }
  return counts;
}

inline std::vector<induce::mined_rule> naive_rules(const relation_list& relations,
                                                   const induce::mining_options& options) {
  using pair_set = std::set<std::pair<std::uint64_t, std::uint64_t>>;
  const auto count = static_cast<std::uint32_t>(relations.size());
  std::vector<pair_set> atoms(2 * count);
  for (std::uint32_t relation = 0; relation < count; ++relation) {
    for (const auto& [x, y] : relations[relation]) {
      if (options.object_identity && x == y) continue;
      atoms[relation].emplace(x, y);
      atoms[count + relation].emplace(y, x);
    }
  }

  std::vector<induce::mined_rule> rules;
  for (std::uint32_t head = 0; head < count; ++head) {
    std::set<std::uint64_t> subjects;
    std::set<std::uint64_t> objects;
    for (const auto& [x, y] : atoms[head]) {
      subjects.insert(x);
      objects.insert(y);
    }
    for (std::uint32_t body = 0; options.head.value_or(head) == head && body < 8 * count * count;
         ++body) {
      const bool is_chain = body < 4 * count * count;
      const std::uint32_t left = body / (2 * count) % (2 * count);
      const std::uint32_t right = body % (2 * count);
      if (!is_chain && (left > right || left == head || right == head)) continue;
      pair_set pairs;
      for (const auto& [a, b] : atoms[left]) {
        for (const auto& [c, d] : atoms[right]) {
          if (options.object_identity && (a == d || (is_chain && (b == a || b == d)))) continue;
          if (is_chain ? b == c : a == c && b == d) pairs.emplace(a, d);
        }
      }
      const auto shape = is_chain        ? induce::body_shape::chain
                         : left == right ? induce::body_shape::single
                                         : induce::body_shape::star;
      induce::mined_rule rule{head,
                              shape,
                              {left % count, left / count},
                              {right % count, right / count},
                              0,
                              atoms[head].size(),
                              pairs.size(),
                              0};
      for (const auto& [x, y] : pairs) {
        rule.support += atoms[head].count({x, y});
        rule.pca_body_pairs +=
            subjects.size() < objects.size() ? objects.count(y) : subjects.count(x);
      }
      const auto reaches = [&](std::uint64_t whole, double share) {
        return static_cast<double>(rule.support) / static_cast<double>(whole) >= share;
      };
      if (rule.support >= std::max<std::uint64_t>(options.min_support, 1) &&
          reaches(rule.head_pairs, options.min_head_coverage) &&
          reaches(rule.pca_body_pairs, options.min_pca_confidence))
        rules.push_back(rule);
    }
  }
  return rules;
}

/// With empty relations, repeats, self-loops, a hub, the extreme values, and unknown entities.
struct random_task {
  explicit random_task(std::uint64_t seed)
      : random{seed},
        entities{0, UINT64_MAX, UINT32_MAX, std::uint64_t{1} << 32U},
        relations(1 + random() % 4) {
    for (std::uint64_t more = random() % 25; more > 0; --more) entities.push_back(random());
    for (pair_list& relation : relations)
      relation = some_pairs(random() % 5 == 0 ? 0 : random() % 45);
    entities.push_back(12345);
    positives = some_pairs(random() % 40);
    negatives = some_pairs(seed % 4 == 0 ? 0 : random() % 40);
  }

  pair_list some_pairs(std::uint64_t count) {
    const auto entity = [&] {
      return entities[random() % 4 == 0 ? 1 : random() % entities.size()];
    };
    pair_list pairs;
    while (pairs.size() < count) pairs.push_back({entity(), entity()});
    return pairs;
  }

  std::mt19937_64 random;
  std::vector<std::uint64_t> entities;
  relation_list relations;
  pair_list positives;
  pair_list negatives;
};

template <class Value = std::uint64_t>
class device_pairs {
 public:
  template <class Backend>
  device_pairs(const Backend& backend, const pair_list& pairs) {
    std::vector<Value> heads;
    std::vector<Value> tails;
    for (const auto& [head, tail] : pairs) {
      heads.push_back(static_cast<Value>(head));
      tails.push_back(static_cast<Value>(tail));
    }
    heads_ = to_device(backend, heads);
    tails_ = to_device(backend, tails);
  }

  [[nodiscard]] induce::pairs<Value> view() const { return {heads_, tails_}; }

 private:
  buffer<Value> heads_;
  buffer<Value> tails_;
};

template <class Value = std::uint64_t, class Backend>
induce::fact_index index_of(const Backend& backend, const relation_list& relations) {
  std::vector<device_pairs<Value>> columns;
  std::vector<induce::pairs<Value>> views;
  views.reserve(relations.size());
  for (const pair_list& relation : relations)
    views.push_back(columns.emplace_back(backend, relation).view());
  return {backend, views};
}

/// Gives small tasks several waves, long segments, and both ways of counting supports.
template <class Backend>
struct small_waves : induce::default_policy<Backend> {
  static constexpr unsigned block_threads = Backend::lanes == 1 ? 1 : 2 * Backend::lanes;
  static constexpr unsigned max_blocks = 3;
  static constexpr unsigned warp_items = 5;
  static constexpr std::uint64_t wave_bytes = 1500;
  static constexpr std::uint64_t rules_per_fact = 4;
  static constexpr std::uint64_t bodies_per_witness = 2;
};

}  // namespace vyre::test
