// The calls of <vyre/runtime/induce.hpp> as an interface, and over one backend.
#pragma once

#include <cstdint>

#include <vyre/induce.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/runtime/induce.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

/// Ranking leaves out rules with no positives. One more for each rule that covers anything lets
/// them in, and changes no order.
struct lend_positive {
  std::uint32_t* positives;
  const std::uint32_t* negatives;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t slot) const {
    if (positives[slot] != 0 || negatives[slot] != 0) ++positives[slot];
  }
};

class induce_calls : public interface {
 public:
  virtual induce::fact_index index(span<const induce::pairs<std::uint32_t>> relations) = 0;
  virtual induce::fact_index index(span<const induce::pairs<std::uint64_t>> relations) = 0;
  virtual induce::rule_counts score(const induce::fact_index& facts,
                                    const induce::pairs<std::uint32_t>& positives,
                                    const induce::pairs<std::uint32_t>& negatives) = 0;
  virtual induce::rule_counts score(const induce::fact_index& facts,
                                    const induce::pairs<std::uint64_t>& positives,
                                    const induce::pairs<std::uint64_t>& negatives) = 0;
  virtual buffer<induce::ranked_rule> rank(span<const std::uint32_t> positives,
                                           span<const std::uint32_t> negatives,
                                           std::uint64_t best) = 0;
  virtual void lend_positives(induce::rule_counts& counts) = 0;
  virtual buffer<induce::mined_rule> mine(const induce::fact_index& facts,
                                          const induce::mining_options& options) = 0;
};

template <class Backend>
class calls_on<induce_calls, Backend> final : public induce_calls {
 public:
  explicit calls_on(const Backend& backend) : backend_{backend} {}

  induce::fact_index index(span<const induce::pairs<std::uint32_t>> relations) override {
    return {backend_, relations};
  }

  induce::fact_index index(span<const induce::pairs<std::uint64_t>> relations) override {
    return {backend_, relations};
  }

  induce::rule_counts score(const induce::fact_index& facts,
                            const induce::pairs<std::uint32_t>& positives,
                            const induce::pairs<std::uint32_t>& negatives) override {
    return induce::scorer{backend_, facts}.score(positives, negatives);
  }

  induce::rule_counts score(const induce::fact_index& facts,
                            const induce::pairs<std::uint64_t>& positives,
                            const induce::pairs<std::uint64_t>& negatives) override {
    return induce::scorer{backend_, facts}.score(positives, negatives);
  }

  buffer<induce::ranked_rule> rank(span<const std::uint32_t> positives,
                                   span<const std::uint32_t> negatives,
                                   std::uint64_t best) override {
    return induce::rank(backend_, positives, negatives, best);
  }

  void lend_positives(induce::rule_counts& counts) override {
    for_each_index(backend_, counts.positives.size(),
                   lend_positive{counts.positives.data(), counts.negatives.data()});
  }

  buffer<induce::mined_rule> mine(const induce::fact_index& facts,
                                  const induce::mining_options& options) override {
    return induce::mine(backend_, facts, options);
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
