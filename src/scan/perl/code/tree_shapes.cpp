#include "scan/perl/code/tree_shapes.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <variant>

#include <vyre/core/detail/characters.hpp>

#include "regex/unicode.hpp"

namespace vyre::scan::detail::perl {
namespace {

namespace syntax = regex::syntax;

/// Lengths stop growing here, far past any limit.
constexpr std::uint64_t longest_length = std::uint64_t{1} << 40U;

std::uint64_t bytes_in(std::uint32_t code_point) {
  return std::ranges::upper_bound(vyre::detail::utf8_starts, code_point) -
         std::ranges::begin(vyre::detail::utf8_starts);
}

fixed_length common(fixed_length one, fixed_length other) {
  return one == other ? one : std::nullopt;
}

fixed_length sum(fixed_length one, fixed_length other) {
  return one && other ? fixed_length{std::min(*one + *other, longest_length)} : std::nullopt;
}

fixed_length bytes_in(std::span<const automata::interval> code_points) {
  return common(bytes_in(code_points.front().first), bytes_in(code_points.back().last));
}

/// Finds the shape of the next node from those before it.
class shape_finder {
 public:
  shape_finder(const regex::set_pool& sets, const std::vector<node_shape>& earlier)
      : sets_{sets}, earlier_{earlier} {}

  node_shape operator()(syntax::character item) const {
    if (item.utf8 || item.value <= regex::last_ascii)
      return {own(), false, bytes_in(item.value), 1};
    return {own(), false, 1, std::nullopt};
  }

  node_shape operator()(syntax::set item) const {
    const std::span<const automata::interval> members = sets_[item.members];
    const std::span<const automata::interval> whole = sets_[item.whole_characters];
    if (members.empty()) return {own(), false, whole.empty() ? 1 : bytes_in(whole), 1};
    if (item.utf8) return {own(), false, bytes_in(members), 1};
    const bool splits_characters =
        members.back().last > regex::last_ascii && !item.takes_lone_bytes;
    return {own(), false, whole.empty() ? fixed_length{1} : std::nullopt,
            splits_characters ? std::nullopt : fixed_length{1}};
  }

  node_shape operator()(syntax::sequence item) const {
    node_shape all{.first_node = own(), .is_vacuous = true};
    for (std::uint32_t left = item.items; left > 0; --left) {
      const node_shape& each = earlier_[all.first_node - 1];
      all = {each.first_node, all.may_be_empty && each.may_be_empty, sum(all.bytes, each.bytes),
             sum(all.characters, each.characters), all.is_vacuous && each.is_vacuous};
    }
    return all;
  }

  node_shape operator()(syntax::alternation item) const {
    node_shape all = earlier_.back();
    for (std::uint32_t left = item.branches - 1; left > 0; --left) {
      const node_shape& each = earlier_[all.first_node - 1];
      all = {each.first_node, all.may_be_empty || each.may_be_empty, common(all.bytes, each.bytes),
             common(all.characters, each.characters), all.is_vacuous || each.is_vacuous};
    }
    return all;
  }

  node_shape operator()(syntax::repeat item) const {
    const node_shape& body = earlier_.back();
    const auto times = [&](fixed_length once) {
      const bool is_fixed = once && (item.bounds.min == item.bounds.max || *once == 0);
      return is_fixed ? sum(*once * item.bounds.min, 0) : std::nullopt;
    };
    return {body.first_node, body.may_be_empty || item.bounds.min == 0, times(body.bytes),
            times(body.characters), body.is_vacuous || item.bounds.min == 0};
  }

  node_shape operator()(syntax::group item) { return groups_[item.number] = earlier_.back(); }
  node_shape operator()(syntax::atomic_group /*item*/) const { return earlier_.back(); }
  node_shape operator()(syntax::lookaround /*item*/) const { return {earlier_.back().first_node}; }

  node_shape operator()(syntax::backreference item) const {
    const auto closed = groups_.find(item.number);
    if (closed == groups_.end()) return {own(), true, std::nullopt, std::nullopt};
    const node_shape& group = closed->second;
    return {own(), group.may_be_empty, item.caseless && item.utf8 ? std::nullopt : group.bytes,
            group.characters};
  }

  template <class Assertion>
  node_shape operator()(const Assertion& /*item*/) const {
    return {own()};
  }

 private:
  [[nodiscard]] std::uint32_t own() const { return static_cast<std::uint32_t>(earlier_.size()); }

  const regex::set_pool& sets_;
  const std::vector<node_shape>& earlier_;
  std::map<std::uint32_t, node_shape> groups_;
};

}  // namespace

tree_shapes::tree_shapes(const regex::syntax_tree& tree, const regex::set_pool& sets) {
  shape_finder finder{sets, shapes_};
  for (const syntax::node& each : tree.nodes) shapes_.push_back(std::visit(finder, each));
}

std::vector<std::uint32_t> tree_shapes::children(std::uint32_t node, std::uint32_t count) const {
  std::vector<std::uint32_t> found(count);
  for (; count > 0; node = shapes_[node - 1].first_node) found[--count] = node - 1;
  return found;
}

}  // namespace vyre::scan::detail::perl
