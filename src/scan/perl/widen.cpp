// From a rule's syntax tree to its factor. Groups vanish, atomic or not, as do assertions, and a
// backreference becomes any text that its group's bytes can make.
#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <vyre/scan/detail/tables/widened_rules.hpp>

#include "scan/perl/rule_factors.hpp"
#include "scan/rules/compiled_rules.hpp"

namespace vyre::scan::detail::perl {
namespace {

namespace syntax = regex::syntax;

/// A factor that is guessed to end more often is not worth a scanner's time.
constexpr double most_chance = 0.5;

class widener {
 public:
  widener(const regex::syntax_modes& modes, item_maker& maker) : modes_{modes}, maker_{maker} {}

  optional_factor run(std::span<const syntax::node> nodes) && {
    for (const syntax::node& each : nodes)
      stack_.push_back(std::visit([&](const auto& item) { return add(item); }, each));
    return best_factor(stack_.back());
  }

 private:
  /// Each node is a sequence, so that a factor can reach across the edges of groups.
  using item_list = std::vector<sequence_item>;

  static item_list only(wide_item item, optional_factor inner = nullptr) {
    item_list list;
    list.push_back({std::move(item), std::move(inner)});
    return list;
  }

  static wide_pattern joined(const item_list& items) {
    wide_pattern whole;
    for (const sequence_item& each : items) {
      each.item.append_to(whole.nodes, wide_item::place::inside);
      whole.measure = whole.measure.then(each.item.measure(wide_item::place::inside));
    }
    whole.nodes.emplace_back(syntax::sequence{static_cast<std::uint32_t>(items.size())});
    return whole;
  }

  item_list pop() {
    item_list top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  static item_list add(syntax::character item) { return only(item_maker::of(item)); }
  item_list add(syntax::set item) { return only(maker_.of(item, modes_)); }

  static item_list add(syntax::anchor /*item*/) { return {}; }
  static item_list add(syntax::line_end /*item*/) { return {}; }
  static item_list add(syntax::word_edge /*item*/) { return {}; }

  item_list add(syntax::atomic_group /*item*/) { return pop(); }

  item_list add(syntax::group item) {
    byte_extent& extent = groups_[item.number];
    for (const sequence_item& each : stack_.back()) extent = extent.then(each.item.extent());
    return pop();
  }

  item_list add(syntax::sequence item) {
    item_list all;
    for (item_list& part : std::span{stack_}.last(item.items))
      std::ranges::move(part, std::back_inserter(all));
    stack_.resize(stack_.size() - item.items);
    return all;
  }

  item_list add(syntax::alternation item) {
    item_list branch = pop();
    wide_pattern whole = joined(branch);
    optional_factor inner = best_factor(branch);
    for (std::uint32_t left = item.branches - 1; left > 0; --left) {
      branch = pop();
      const wide_pattern own = joined(branch);
      append(whole.nodes, own.nodes);
      whole.measure = {whole.measure.size + own.measure.size + 1,
                       std::min(whole.measure.chance + own.measure.chance, 1.0),
                       whole.measure.extent.either(own.measure.extent)};
      if (inner) inner = united(std::move(inner), best_factor(branch));
    }
    whole.nodes.emplace_back(item);
    return only(maker_.rounds_of(std::move(whole), 1, 1), std::move(inner));
  }

  item_list add(syntax::repeat item) {
    item_list body = pop();
    const repeat_bounds& bounds = item.bounds;
    if (bounds.max == 0) return {};
    if (bounds.min == 1 && bounds.max == 1) return body;
    const std::uint64_t most = bounds.max == unbounded ? byte_extent::endless : bounds.max;
    return only(maker_.rounds_of(joined(body), bounds.min, most),
                bounds.min == 0 ? nullptr : best_factor(body));
  }

  /// It reads nothing, but what it requires can be the factor.
  item_list add(syntax::lookaround item) {
    item_list body = pop();
    if (item.negated) return {};
    if (!item.behind) return only({joined({})}, best_factor(body));
    wide_item whole = maker_.rounds_of(joined(body), 1, 1);
    if (whole.extent().least == 0) return {};
    const pattern_measure measure = whole.measure(wide_item::place::edge);
    rule_factor behind{{}, 1, measure.size, measure.chance, {}};
    whole.append_to(behind.nodes, wide_item::place::edge);
    return only({joined({})}, std::make_unique<rule_factor>(std::move(behind)));
  }

  item_list add(syntax::backreference item) {
    const auto closed = groups_.find(item.number);
    if (closed != groups_.end() && !(item.caseless && may_have_cases(closed->second.bytes)))
      return only(maker_.any_text_within(closed->second));
    return only(maker_.any_text_within(
        {0, byte_extent::endless, byte_set{}.set().set('\n', !modes_.by_line)}));
  }

  static bool may_have_cases(const byte_set& bytes) { return (bytes >> 'A').any(); }

  const regex::syntax_modes& modes_;
  item_maker& maker_;
  std::vector<item_list> stack_;  // The nodes that still lack a parent.
  std::map<std::uint32_t, byte_extent> groups_;
};

byte_bitmap bitmap_of(const byte_set& bytes) {
  byte_bitmap map{};
  for (std::uint32_t byte = 0; byte < bytes.size(); ++byte) {
    if (bytes[byte]) map.words[vyre::detail::word_of(byte)] |= vyre::detail::bit_of(byte);
  }
  return map;
}

}  // namespace

widened_rules widen(const program& parsed, const compiled_code& code) {
  parsed_rules& list = *parsed.contents().list;
  item_maker maker{list.sets()};
  const std::size_t count = code.sources.size();
  widened_rules out{{}, std::vector<rule_lead>(count)};
  std::vector<rule> ranks;
  std::vector<std::optional<regex::syntax_tree>> trees(count);
  for (std::uint32_t rank = 0; rank < count; ++rank) {
    ranks.push_back({rank, {}});
    const regex::syntax_tree& tree = list.tree(code.sources[rank].index);
    const optional_factor found = widener{tree.flags.modes, maker}.run(tree.nodes);
    if (!found || found->chance > most_chance) continue;
    found->nodes.emplace_back(syntax::alternation{found->branches});
    trees[rank] = {std::move(found->nodes), {}};
    const auto& [lead, own] = found->place;
    out.leads[rank] = {lead.least, lead.most, own.most, bitmap_of(lead.bytes),
                       bitmap_of(own.bytes)};
    out.patterns.indices.push_back(rank);
  }
  out.patterns.list =
      std::make_shared<parsed_rules>(ranks, std::move(trees), std::move(maker.sets));
  return out;
}

}  // namespace vyre::scan::detail::perl
