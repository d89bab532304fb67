// `any_inducer` over one backend: it brings facts and examples to the device and the rules back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/induce.hpp>
#include <vyre/parallel/for_each_index.hpp>

#include "induce/any_inducer.hpp"

namespace vyre::cli {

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

struct device_pairs {
  buffer<std::uint32_t> heads;
  buffer<std::uint32_t> tails;

  template <class Backend>
  device_pairs(const Backend& backend, const host_pairs& host)
      : heads{to_device(backend, host.heads)}, tails{to_device(backend, host.tails)} {}

  [[nodiscard]] induce::pairs<std::uint32_t> view() const { return {heads, tails}; }
};

template <class Backend>
class backend_inducer : public any_inducer {
 public:
  explicit backend_inducer(const Backend& backend) : backend_{backend} {}

  void index(const host_relations& relations) override {
    const device_pairs facts{backend_, relations.facts};
    std::vector<induce::pairs<std::uint32_t>> columns;
    for (std::size_t next = 1; next < relations.offsets.size(); ++next) {
      const std::size_t first = relations.offsets[next - 1];
      const std::size_t size = relations.offsets[next] - first;
      columns.push_back(
          {facts.view().heads.subspan(first, size), facts.view().tails.subspan(first, size)});
    }
    index_.emplace(backend_, columns);
    backend_.synchronize();  // So that --stats charges the time to this step.
  }

  std::vector<induce::ranked_rule> rank(const host_pairs& positives, const host_pairs& negatives,
                                        std::optional<std::uint64_t> best) override {
    induce::rule_counts counts = score(backend_, index_.value(), positives, negatives);
    if (best) return ranked(counts, *best);

    vyre::detail::for_each_index(backend_, counts.positives.size(),
                                 lend_positive{counts.positives.data(), counts.negatives.data()});
    std::vector<induce::ranked_rule> rules = ranked(counts, UINT64_MAX);
    for (induce::ranked_rule& rule : rules) {
      --rule.positives;
      if (rule.next_positives != 0) --rule.next_positives;
    }
    return rules;
  }

  std::vector<induce::mined_rule> mine(const induce::mining_options& options) override {
    return to_host(backend_, induce::mine(backend_, index_.value(), options));
  }

  [[nodiscard]] backend_report report() const override { return report_on(backend_); }

 private:
  virtual induce::rule_counts score(const Backend& backend, const induce::fact_index& facts,
                                    const host_pairs& positives, const host_pairs& negatives) {
    return induce::scorer{backend, facts}.score(device_pairs{backend, positives}.view(),
                                                device_pairs{backend, negatives}.view());
  }

  [[nodiscard]] std::vector<induce::ranked_rule> ranked(const induce::rule_counts& counts,
                                                        std::uint64_t best) const {
    return to_host(backend_, induce::rank(backend_, counts.positives, counts.negatives, best));
  }

  Backend backend_;
  std::optional<induce::fact_index> index_;
};

}  // namespace vyre::cli
