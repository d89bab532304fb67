#include "scan/perl/rule_factors.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <vyre/scan/detail/tables/prefilter_costs.hpp>

namespace vyre::scan::detail::perl {
namespace {

constexpr std::size_t most_branch_size = 64;
constexpr std::size_t most_factor_size = std::size_t{1} << 16U;

/// A guess at what its ends and their starts cost, for each byte of text.
double cost_of(double chance, const byte_extent& lead) {
  constexpr std::uint64_t word = 8;
  constexpr std::uint64_t line = 128;
  constexpr std::uint64_t text = std::uint64_t{1} << 20U;
  const std::uint64_t run = !lead.crosses_words() ? word : lead.bytes['\n'] ? text : line;
  return chance *
         static_cast<double>(prefilter_costs::end_cost + std::min(lead.most - lead.least, run));
}

class factor_chooser {
 public:
  explicit factor_chooser(std::span<sequence_item> items) : items_{items} {}

  optional_factor choose() && {
    byte_extent before;
    for (std::size_t first = 0; first < items_.size(); ++first) {
      const wide_item& item = items_[first].item;
      if (item.extent().least != 0) weigh_stretches(first, before.then(item.before_edge()), before);
      if (items_[first].inner) weigh_inner(std::move(items_[first].inner), before);
      before = before.then(item.extent());
    }
    return stretch_.empty() ? std::move(inner_) : spell_stretch();
  }

 private:
  using place = wide_item::place;

  bool is_best(double chance, const byte_extent& lead) {
    const double cost = cost_of(chance, lead);
    return cost < std::exchange(least_cost_, std::min(cost, least_cost_));
  }

  void weigh_inner(optional_factor inner, const byte_extent& before) {
    inner->place.lead = before.then(inner->place.lead);
    if (!is_best(inner->chance, inner->place.lead)) return;
    inner_ = std::move(inner);
    stretch_ = {};
  }

  /// An item alone stands for its first rounds, and the first of several for its last.
  void weigh_stretches(std::size_t first, const byte_extent& before_last_rounds,
                       const byte_extent& before) {
    pattern_measure open = items_[first].item.measure(place::edge);
    weigh(items_.subspan(first, 1), open, before);
    const std::size_t end = std::min(first + most_branch_size, items_.size());
    for (std::size_t last = first + 1; last < end && open.size < most_branch_size; ++last) {
      const wide_item& item = items_[last].item;
      weigh(items_.subspan(first, last - first + 1), open.then(item.measure(place::edge)),
            before_last_rounds);
      open = open.then(item.measure(place::inside));
    }
  }

  void weigh(std::span<const sequence_item> stretch, const pattern_measure& measure,
             const byte_extent& before) {
    const factor_place ends{before.then({measure.extent.least, measure.extent.most}),
                            measure.extent};
    if (!is_best(measure.chance, ends.lead)) return;
    stretch_ = stretch;
    measure_ = measure;
    place_ = ends;
  }

  [[nodiscard]] optional_factor spell_stretch() const {
    rule_factor made{{}, 1, measure_.size, measure_.chance, place_};
    for (const sequence_item& each : stretch_) {
      const bool is_edge = &each == &stretch_.front() || &each == &stretch_.back();
      each.item.append_to(made.nodes, is_edge ? place::edge : place::inside);
    }
    made.nodes.emplace_back(regex::syntax::sequence{static_cast<std::uint32_t>(stretch_.size())});
    return std::make_unique<rule_factor>(std::move(made));
  }

  std::span<sequence_item> items_;
  double least_cost_ = std::numeric_limits<double>::infinity();
  // The best so far is `stretch_`, or if that is empty, `inner_`.
  std::span<const sequence_item> stretch_;
  pattern_measure measure_;
  factor_place place_;
  optional_factor inner_;
};

}  // namespace

optional_factor best_factor(std::span<sequence_item> items) {
  return factor_chooser{items}.choose();
}

optional_factor united(optional_factor one, optional_factor other) {
  if (!one || !other || one->size + other->size > most_factor_size) return nullptr;
  automata::append(one->nodes, other->nodes);
  one->branches += other->branches;
  one->size += other->size;
  one->chance += other->chance;
  one->place = {one->place.lead.either(other->place.lead), one->place.own.either(other->place.own)};
  return one;
}

}  // namespace vyre::scan::detail::perl
