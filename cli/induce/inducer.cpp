#include "induce/inducer.hpp"

#include <utility>

#include "mpi/divided.hpp"

namespace vyre::cli {

void inducer::index(const host_relations& relations) {
  const device_pairs facts{backend_, relations.facts};
  std::vector<induce::pairs<std::uint32_t>> columns;
  for (std::size_t next = 1; next < relations.offsets.size(); ++next) {
    const std::size_t first = relations.offsets[next - 1];
    const std::size_t size = relations.offsets[next] - first;
    columns.push_back(
        {facts.view().heads.subspan(first, size), facts.view().tails.subspan(first, size)});
  }
  index_ = induce::index_facts(backend_, columns);
  backend_.synchronize();  // So that --stats charges the time to this step.
}

std::vector<induce::ranked_rule> inducer::rank(const host_pairs& positives,
                                               const host_pairs& negatives,
                                               std::optional<std::uint64_t> best) {
  induce::rule_counts counts = score(index_.value(), positives, negatives);
  if (!best) return induce::rank_all(backend_, std::move(counts));
  return to_host(backend_, induce::rank(backend_, counts.positives, counts.negatives, *best));
}

std::vector<induce::mined_rule> inducer::mine(const induce::mining_options& options) {
  return to_host(backend_, induce::mine(backend_, index_.value(), options));
}

induce::rule_counts inducer::score(const induce::fact_index& facts, const host_pairs& positives,
                                   const host_pairs& negatives) {
  return induce::score(backend_, facts, device_pairs{backend_, positives}.view(),
                       device_pairs{backend_, negatives}.view());
}

std::unique_ptr<inducer> make_inducer(const any_backend& backend, int ranks) {
  return ranks > 1 ? make_divided_inducer(backend) : std::make_unique<inducer>(backend);
}

}  // namespace vyre::cli
