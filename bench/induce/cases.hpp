// The rule induction benchmarks, on any backend.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <vyre/runtime/induce.hpp>

#include "harness.hpp"
#include "induce/scan_relations.hpp"
#include "induce/task.hpp"

namespace vyre::bench::rules {

/// Keeps the columns that it uploads.
class device_columns {
 public:
  template <class Backend>
  induce::pairs<> add(const Backend& backend, const host_pairs& pairs) {
    const span<const std::uint64_t> heads = columns_.emplace_back(to_device(backend, pairs.heads));
    return {heads, columns_.emplace_back(to_device(backend, pairs.tails))};
  }

  template <class Backend>
  std::vector<induce::pairs<>> add(const Backend& backend, const std::vector<host_pairs>& all) {
    std::vector<induce::pairs<>> views;
    views.reserve(all.size());
    for (const host_pairs& pairs : all) views.push_back(add(backend, pairs));
    return views;
  }

 private:
  std::vector<buffer<std::uint64_t>> columns_;
};

/// Runs the work once, and gives the device memory that it took.
template <class Backend>
std::string peak_of(const Backend& backend, const std::function<void()>& run) {
  backend.reset_peak_bytes();
  run();
  return std::to_string((backend.peak_bytes() - backend.bytes_in_use()) >> 10U) +
         " KiB at the peak";
}

template <class Backend>
trial scoring_trial(const Backend& backend, const task& work, bool scans) {
  const auto columns = std::make_shared<device_columns>();
  const std::vector<induce::pairs<>> relations = columns->add(backend, work.candidates);
  const std::vector<induce::pairs<>> examples =
      columns->add(backend, std::vector{work.positives, work.negatives});
  const std::uint64_t rules = induce::rule_count(static_cast<std::uint32_t>(relations.size()));
  const auto found = std::make_shared<std::vector<std::vector<std::uint32_t>>>(
      2, std::vector<std::uint32_t>(rules));
  const std::function<void()> run = [backend, prebuilt = any_backend{backend}, columns, relations,
                                     examples, rules, found, scans] {
    induce::rule_counts counts;
    if (scans) {
      const buffer<induce::pairs<>> on_device = to_device(backend, relations);
      counts = {{backend, rules}, {backend, rules}};
      backend.fill_bytes(counts.positives.view(), 0);
      backend.fill_bytes(counts.negatives.view(), 0);
      backend.launch({.blocks = rules},
                     scan_relations{on_device, examples[0], counts.positives.data()});
      backend.launch({.blocks = rules},
                     scan_relations{on_device, examples[1], counts.negatives.data()});
    } else {
      const induce::fact_index index = induce::index_facts(prebuilt, relations);
      counts = induce::score(prebuilt, index, examples[0], examples[1]);
    }
    backend.copy_to_host(counts.positives.view(), found->front());
    backend.copy_to_host(counts.negatives.view(), found->back());
  };
  const std::string peak = peak_of(backend, run);
  if (found->front() != work.counts(work.positives) || found->back() != work.counts(work.negatives))
    throw std::runtime_error{"the counts are wrong"};
  return {0, run, std::to_string(rules) + " rules, " + peak};
}

inline trial mining_trial(const any_backend& backend, const task& work) {
  const auto columns = std::make_shared<device_columns>();
  const auto mine = [backend, columns, relations = columns->add(backend, work.relations())] {
    return to_host(backend, induce::mine(backend, induce::index_facts(backend, relations)));
  };
  std::vector<induce::mined_rule> rules;
  const std::string peak = peak_of(backend, [&] { rules = mine(); });
  work.check(rules);
  return {0, [mine] { static_cast<void>(mine()); },
          std::to_string(rules.size()) + " rules, " + peak};
}

template <class Backend>
void add_cases(const std::string& contender) {
  const lazy<Backend> device{[] { return Backend{}; }};
  const auto add_scoring = [&](const std::string& name, const lazy<task>& work,
                               bool with_baseline) {
    add_benchmark("induce/" + name + "/" + contender,
                  [=] { return scoring_trial(device.get(), work.get(), false); });
    if (with_baseline)
      add_benchmark("induce/" + name + "/scanning",
                    [=] { return scoring_trial(device.get(), work.get(), true); });
  };
  const auto add_mining = [&](const std::string& name, const lazy<task>& work) {
    add_benchmark("induce/mine-" + name + "/" + contender,
                  [=] { return mining_trial(device.get(), work.get()); });
  };
  const lazy<task> generated{task::generate};
  add_scoring("generated", generated, true);
  add_mining("generated", generated);

  const char* root = std::getenv("VYRE_DATA_DIR");
  if (root == nullptr) return;
  const auto real = [folder = std::string{root} + "/rules/"](const char* name, const char* target) {
    return lazy<task>{[=] { return task::read(folder, name, target); }};
  };
  const lazy<task> freebase = real("fb15k237", "/people/person/nationality");
  const lazy<task> tenfold{[freebase] { return freebase.get().repeated(10); }};
  add_scoring("kinship", real("kinship", "term16"), true);
  add_scoring("umls", real("umls", "affects"), true);
  add_scoring("wn18rr", real("wn18rr", "_hypernym"), false);
  add_scoring("fb15k237", freebase, false);
  add_scoring("fb15k237-x10", tenfold, false);
  add_mining("fb15k237", freebase);
  add_mining("fb15k237-x10", tenfold);
}

}  // namespace vyre::bench::rules
