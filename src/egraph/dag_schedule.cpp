// The sizes of a DAG extraction's search, and its order of stages.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/detail/annealing/schedule.hpp>

namespace vyre::egraph::detail::annealing {
namespace {

// A GPU's time follows the steps of one chain, and a CPU's those of all. These two allow a hard
// problem a fraction of a second on the one, and some seconds on two cores.
constexpr std::uint64_t usual_chains = 256;
constexpr std::uint64_t usual_steps = 2'000'000;
constexpr std::uint64_t usual_chain_bytes = std::uint64_t{256} << 20U;

constexpr std::uint64_t stages_for_all_steps = 32;
constexpr std::uint64_t shortest_stage = 8000;
constexpr std::uint64_t longest_stage = 250'000;  ///< So that checkpoints come often.
constexpr std::uint64_t steps_for_class = 400;    ///< To anneal one class of a window.
constexpr std::uint64_t sweeps = 8;               ///< By the windows over a large DAG.
constexpr std::uint64_t narrowest_window = 8;
constexpr std::uint64_t fewest_island_chains = 8;
constexpr std::uint32_t temperatures = 6;
constexpr std::uint32_t enough_agreements = 3;

std::uint32_t chains_for(const problem& reduced) {
  const std::uint64_t bytes =
      reduced.classes.size() * (sizeof(class_state) + sizeof(class_id) + sizeof(std::uint8_t));
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(usual_chain_bytes / bytes, 2, usual_chains));
}

}  // namespace

schedule::schedule(const problem& reduced, const dag_options& options)
    : problem_{&reduced},
      random_{options.seed},
      leaders_{starting_dags(reduced)},
      chains_{options.chains != 0 ? options.chains : chains_for(reduced)},
      may_end_early_{options.steps == 0},
      steps_{options.steps} {
  const std::uint64_t choices =
      choices_of(std::ranges::min_element(leaders_.costs) - leaders_.costs.begin()).size();
  if (choices == 0) {  // There is no other DAG.
    steps_ = 0;
    return;
  }
  const std::uint64_t sweep = steps_for_class * choices;
  if (may_end_early_) steps_ = std::clamp(sweeps * sweep / chains_, usual_steps, 4 * usual_steps);
  stage_steps_ = std::min(ceil_div(steps_, stages_for_all_steps), longest_stage);
  if (may_end_early_) {
    const std::uint64_t size = reduced.rows.size() + reduced.children.size();
    stage_steps_ = std::min(stage_steps_, std::max({sweep, size, shortest_stage}));
  }
  window_ = std::max(std::min(stage_steps_ / steps_for_class, max_ids / chains_), narrowest_window);
  // An island's windows should cover its DAG.
  island_chains_ = std::bit_ceil(
      std::min<std::uint64_t>(std::max(fewest_island_chains, 2 * choices / window_), chains_));
  plan_next_merge();
}

std::uint64_t schedule::most_tasks() const {
  return std::max<std::uint64_t>(chains_, leaders_.costs.size());
}

std::optional<stage> schedule::next() {
  if (steps_ == 0) return std::nullopt;
  if (islands() > 1 && (used_ >= next_merge_ || agreements_ >= enough_agreements)) {
    island_chains_ *= 2;
    plan_next_merge();
  }
  if (leaders_.costs.size() > (stages_ == 0 ? 1 : islands())) return merging_stage();
  // The longer the gains took to come, the longer another is waited for.
  const bool has_stalled = may_end_early_ && islands() == 1 && stages_ >= 2 * last_gain_ + 3;
  if (used_ >= steps_ || has_stalled) return std::nullopt;
  return annealing_stage();
}

void schedule::finish(const stage& done, span<const chain_summary> summaries,
                      std::vector<class_state> states) {
  const fixed_cost least_before = std::ranges::min(leaders_.costs);
  leaders_ = {std::move(states), {}};
  std::uint64_t longest = done.steps;
  for (std::uint64_t first = 0; first < summaries.size(); first += done.group) {
    leaders_.costs.push_back(summaries[first].cost);
    longest = std::max(longest, summaries[first].steps);
  }
  const auto [least, most] = std::ranges::minmax(leaders_.costs);
  if (done.steps != 0) {
    ++stages_;
    used_ += std::min(longest, steps_ - used_);
    if (may_end_early_ && least == least_before && most == least) ++agreements_;
  }
  if (least < least_before) last_gain_ = stages_;
}

/// Each number of islands has an equal share of the steps.
void schedule::plan_next_merge() {
  next_merge_ = used_ + ceil_div(steps_ - used_, std::bit_width(islands() - 1) + 1U);
}

std::vector<class_id> schedule::choices_of(std::uint64_t leader) const {
  const std::vector<class_entry>& classes = problem_->classes;
  std::vector<class_id> choices;
  for (class_id id = 0; id < classes.size(); ++id) {
    if (leaders_.states[leader * classes.size() + id].is_live() && classes[id].rows > 1)
      choices.push_back(id);
  }
  return choices;
}

/// An island's windows follow each other round its DAG, in which near ids are near classes. Its
/// first chain is frozen, so that no leader gets dearer.
stage schedule::annealing_stage() {
  stage made{{}, {}, std::min(stage_steps_, steps_ - used_), island_chains_};
  for (std::uint32_t island = 0; island < islands(); ++island) {
    const std::uint32_t leader = stages_ == 0 ? 0 : island;
    const std::vector<class_id> choices = choices_of(leader);
    std::uint64_t at = random_.next();
    const std::uint64_t members = std::min(island_chains_, chains_ - made.tasks.size());
    for (std::uint64_t member = 0; member < members; ++member) {
      const auto first = static_cast<std::uint32_t>(made.windows.size());
      const std::uint64_t width = ceil_div(std::min(window_, choices.size()), 1 + random_.below(2));
      while (made.windows.size() < first + width)
        made.windows.push_back(choices[at++ % choices.size()]);
      made.tasks.push_back({random_.next(), leaders_.costs[leader], leader, first,
                            static_cast<std::uint32_t>(made.windows.size()),
                            member == 0 ? frozen : random_.below(temperatures)});
    }
  }
  return made;
}

/// One chain stands for each leader, and takes no step. Its window tells the crossover where the
/// leaders may differ.
stage schedule::merging_stage() const {
  stage made{{}, {}, 0, 2};
  for (std::uint32_t leader = 0; leader < leaders_.costs.size(); ++leader) {
    const auto first = static_cast<std::uint32_t>(made.windows.size());
    for (const class_id id : choices_of(leader)) made.windows.push_back(id);
    made.tasks.push_back({0, leaders_.costs[leader], leader, first,
                          static_cast<std::uint32_t>(made.windows.size()), frozen});
  }
  return made;
}

}  // namespace vyre::egraph::detail::annealing
