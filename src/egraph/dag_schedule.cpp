// The sizes of a DAG extraction's search, and its order of stages.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/detail/annealing/schedule.hpp>

namespace vyre::egraph::detail::annealing {
namespace {

// A GPU's time follows the steps of one chain, and a CPU's those of all. These two allow a hard
// problem a fraction of a second on the one, and a few seconds on two cores.
constexpr std::uint64_t usual_chains = 256;
constexpr std::uint64_t usual_steps = 2'000'000;

constexpr std::uint64_t usual_chain_bytes = std::uint64_t{256} << 20U;
constexpr std::uint64_t fewest_island_chains = 8;
constexpr std::uint64_t fewest_stages = 32;     ///< Of a search that takes all its steps.
constexpr std::uint64_t steps_for_class = 400;  ///< In a window.
constexpr std::uint64_t fewest_window_classes = 8;
constexpr std::uint64_t fewest_sweeps = 8;  ///< By windows over a large DAG.
constexpr std::uint32_t temperatures = 6;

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
      leaders_{reduced.start},
      chains_{options.chains != 0 ? options.chains : chains_for(reduced)},
      may_end_early_{options.steps == 0},
      steps_{options.steps} {
  const std::uint64_t choices = choices_of(0).size();
  const std::uint64_t sweep = steps_for_class * choices;
  if (may_end_early_) steps_ = std::max(usual_steps, fewest_sweeps * sweep / chains_);
  stage_steps_ = ceil_div(steps_, fewest_stages);
  if (may_end_early_) {
    const std::uint64_t size = reduced.rows.size() + reduced.children.size();
    stage_steps_ = std::min(stage_steps_, std::max(sweep, size));
  }
  if (choices == 0) steps_ = 0;
  window_ =
      static_cast<std::uint32_t>(std::clamp(stage_steps_ / steps_for_class, fewest_window_classes,
                                            max_ids / chains_ + fewest_window_classes));

  // An island's windows should cover its DAG.
  island_chains_ = std::bit_ceil(std::min<std::uint64_t>(
      choices == 0 ? chains_ : std::max(fewest_island_chains, 2 * choices / window_), chains_));
  costs_.resize(ceil_div(chains_, island_chains_));
  for (std::uint64_t island = 1; island < islands(); ++island)
    leaders_.insert(leaders_.end(), reduced.start.begin(), reduced.start.end());
  next_merge_ = steps_ / (std::bit_width(islands() - 1) + 1);
}

std::optional<stage> schedule::next() {
  if (islands() > 1)
    return have_agreed_ || used_ >= next_merge_ ? merging_stage() : annealing_stage();
  // The longer gains took to come, the longer another is waited for.
  const bool has_stalled = may_end_early_ && stages_ >= 2 * last_gain_ + 2;
  if (used_ >= steps_ || has_stalled) return std::nullopt;
  return annealing_stage();
}

void schedule::finish(const stage& done, span<const chain_summary> summaries,
                      std::vector<class_state> leaders) {
  std::vector<fixed_cost> costs;
  std::uint64_t longest = done.steps;
  for (std::uint64_t first = 0; first < summaries.size(); first += done.group) {
    costs.push_back(summaries[first].cost);
    longest = std::max(longest, summaries[first].steps);
  }
  const bool has_gained = std::ranges::min(costs) < std::ranges::min(costs_);
  used_ += std::min(longest, steps_ - used_);
  stages_ += done.steps != 0 ? 1 : 0;
  if (has_gained) last_gain_ = stages_;
  if (may_end_early_ && !has_gained && std::ranges::min(costs) == std::ranges::max(costs))
    have_agreed_ = true;
  costs_ = std::move(costs);
  leaders_ = std::move(leaders);
}

std::vector<class_id> schedule::choices_of(std::uint32_t leader) const {
  const std::vector<class_entry>& classes = problem_->classes;
  std::vector<class_id> choices;
  for (class_id id = 0; id < classes.size(); ++id) {
    if (leaders_[leader * classes.size() + id].is_live() && classes[id].rows > 1)
      choices.push_back(id);
  }
  return choices;
}

/// An island's windows follow each other round its DAG. Its first chain is frozen, so that no
/// leader gets dearer.
stage schedule::annealing_stage() {
  stage made{{}, {}, std::min(stage_steps_, steps_ - used_), island_chains_};
  for (std::uint32_t island = 0; island < islands(); ++island) {
    const std::vector<class_id> choices = choices_of(island);
    const auto count = static_cast<std::uint32_t>(choices.size());
    std::uint64_t at = random_.below(count);
    for (std::uint64_t member = 0; member < island_chains_ && made.tasks.size() < chains_;
         ++member) {
      const auto first = static_cast<std::uint32_t>(made.windows.size());
      const std::uint32_t width = ceil_div(std::min(window_, count), 1U << random_.below(2));
      for (std::uint32_t taken = 0; taken < width; ++taken)
        made.windows.push_back(choices[at++ % count]);
      made.tasks.push_back({random_.next(), costs_[island], island, first, first + width,
                            member == 0 ? frozen : random_.below(temperatures)});
    }
  }
  return made;
}

/// One chain stands for each leader, and takes no step. Its window tells the crossover where the
/// leaders may differ.
stage schedule::merging_stage() {
  stage made{{}, {}, 0, 2};
  for (std::uint32_t island = 0; island < islands(); ++island) {
    const auto first = static_cast<std::uint32_t>(made.windows.size());
    for (const class_id id : choices_of(island)) made.windows.push_back(id);
    made.tasks.push_back({0, costs_[island], island, first,
                          static_cast<std::uint32_t>(made.windows.size()), frozen});
  }
  island_chains_ *= 2;
  // Each number of islands has an equal share of the steps.
  next_merge_ = used_ + (steps_ - used_) / std::bit_width(islands() - 1);
  return made;
}

}  // namespace vyre::egraph::detail::annealing
