// Runs a DAG extraction's stages on a backend, and moves its tables there and back.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/dag_options.hpp>
#include <vyre/egraph/detail/annealing/kernels.hpp>
#include <vyre/egraph/detail/annealing/problem.hpp>
#include <vyre/egraph/detail/annealing/schedule.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::egraph::detail::annealing {

template <class Backend>
class search {
 public:
  search(const Backend& backend, const problem& reduced, const schedule& plan)
      : backend_{backend},
        classes_{to_device(backend, reduced.classes)},
        rows_{to_device(backend, reduced.rows)},
        children_{to_device(backend, reduced.children)},
        uses_{to_device(backend, reduced.uses)},
        estimates_{to_device(backend, reduced.estimates)},
        leaders_{backend, max(plan.leaders().size(), plan.islands() * classes_.size())},
        summaries_{backend, plan.most_tasks()},
        states_{backend, summaries_.size() * classes_.size()},
        lists_{backend, states_.size()},
        marks_{backend, states_.size()},
        journal_room_{reduced.journal_room},
        blocks_{affordable_blocks()},
        paths_{backend, blocks_ * classes_.size()},
        components_{backend, paths_.size()},
        journals_{backend, blocks_ * journal_room_} {
    backend.copy_to_device(plan.leaders(), leaders_.view().first(plan.leaders().size()));
  }

  /// Synchronises twice.
  void run(const stage& next, schedule& plan) {
    const population all = view();
    const auto chains = static_cast<std::uint32_t>(next.tasks.size());
    const auto tasks = to_device(backend_, next.tasks);
    const auto windows = to_device(backend_, next.windows);
    for_each_index(backend_, all.offset_of(chains),
                   copy_leaders{all, tasks.data(), leaders_.data()});
    launch(chains, anneal_chains{all, tasks.data(), windows.data(), chains, next.steps});
    for (std::uint64_t distance = 1; distance < next.group; distance *= 2)
      launch(ceil_div(chains, 2 * distance), cross_chains{all, chains, distance});
    const auto winners = leaders_.view().first(all.offset_of(ceil_div(chains, next.group)));
    for_each_index(backend_, winners.size(), copy_winners{all, next.group, winners.data()});
    plan.finish(next, to_host(backend_, summaries_.view().first(chains)),
                to_host(backend_, winners));
  }

 private:
  /// As many as run at once, within half of what the budget has left. Only time depends on it.
  [[nodiscard]] std::uint64_t affordable_blocks() const {
    const std::uint64_t block_bytes = classes_.size() * (sizeof(walk_frame) + sizeof(class_id)) +
                                      journal_room_ * sizeof(journal_entry);
    const std::uint64_t room = (backend_.budget() - backend_.bytes_in_use()) / 2;
    const std::uint64_t resident =
        backend_.template attributes<anneal_chains>(Backend::lanes, 0).resident_blocks;
    return max<std::uint64_t>(min(min(resident, summaries_.size()), room / block_bytes), 1);
  }

  population view() {
    return {{classes_.data(), rows_.data(), children_.data(), uses_.data(), estimates_.data(),
             static_cast<std::uint32_t>(classes_.size())},
            summaries_.data(),
            states_.data(),
            lists_.data(),
            marks_.data(),
            paths_.data(),
            components_.data(),
            journals_.data(),
            journal_room_};
  }

  template <class Kernel>
  void launch(std::uint64_t jobs, const Kernel& kernel) const {
    backend_.launch({.blocks = min(jobs, blocks_), .threads = Backend::lanes}, kernel);
  }

  Backend backend_;
  buffer<class_entry> classes_;
  buffer<row_entry> rows_;
  buffer<class_id> children_;
  buffer<use_entry> uses_;
  buffer<fixed_cost> estimates_;
  buffer<class_state> leaders_;
  buffer<chain_summary> summaries_;
  buffer<class_state> states_;
  buffer<class_id> lists_;
  buffer<std::uint8_t> marks_;
  std::uint32_t journal_room_;
  std::uint64_t blocks_;
  buffer<walk_frame> paths_;
  buffer<class_id> components_;
  buffer<journal_entry> journals_;
};

/// The cheapest DAG that the chains find, starting from `trees`.
template <class Backend>
host_terms improve(const Backend& backend, const host_graph& graph, host_terms trees,
                   const dag_options& options) {
  const problem reduced = reduce(graph, trees);
  schedule plan{reduced, options};
  std::optional<search<Backend>> chains;
  while (const std::optional<stage> next = plan.next()) {
    if (options.checkpoint != nullptr) options.checkpoint();
    if (!chains) chains.emplace(backend, reduced, plan);
    chains->run(*next, plan);
  }
  // The chains' costs are rounded, so the doubles have the last word.
  host_terms best = restore(graph, trees, reduced, plan.leaders());
  return std::move(best.dag_cost < trees.dag_cost && std::isfinite(best.dag_cost) ? best : trees);
}

}  // namespace vyre::egraph::detail::annealing
