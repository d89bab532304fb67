#include "scan/perl/dfa/derivative.hpp"

#include <algorithm>
#include <utility>

namespace vyre::scan::detail::perl {
namespace {

constexpr std::uint16_t no_history = way_token::no_history;

/// Takes the first way off a list.
std::span<const way_token> take_way(std::span<const way_token>& list) {
  const auto way = list.first(1 + (list[0].kind >= way_kind::open ? list[0].value : 0));
  list = list.subspan(way.size());
  return way;
}

/// Their histories do not count, since the second would never be taken.
bool has_same_level(std::span<const way_token> one, std::span<const way_token> other) {
  return std::ranges::equal(one, other, [](const way_token& left, const way_token& right) {
    return left.kind == right.kind && left.value == right.value;
  });
}

std::vector<way_token> headed(way_kind kind, std::vector<way_token> list) {
  list.insert(list.begin(), {kind, no_history, static_cast<std::uint32_t>(list.size())});
  return list;
}

}  // namespace

differentiator::differentiator(const code_image& image, const rule_code& rule, graph_image graph,
                               const rule_symbols& symbols)
    : image_{image},
      symbols_{symbols},
      graph_{std::move(graph)},
      end_slot_{2 * rule.groups},
      is_sure_(graph_.nodes.size()),
      looks_back_(graph_.nodes.size()),
      last_lists_(graph_.nodes.size()) {
  for (std::uint32_t number = graph_node::accept; number < graph_.nodes.size(); ++number) {
    const graph_node& own = graph_.nodes[number];
    const bool passes_on = own.kind == node_kind::fork || own.kind == node_kind::save;
    is_sure_[number] = own.kind == node_kind::accept || own.kind == node_kind::close ||
                       (passes_on && (is_sure_[own.first] || is_sure_[own.second]));
    looks_back_[number] = own.kind == node_kind::check || looks_back_[own.second] ||
                          (own.kind > node_kind::rest && looks_back_[own.first]);
  }
}

std::vector<way_token> differentiator::entry(bool may_be_empty) const {
  return {{way_kind::node, 0, may_be_empty ? graph_.graph.entry : graph_.graph.nonempty_entry}};
}

bool differentiator::looks_back(std::span<const way_token> list) const {
  return std::ranges::any_of(list, [&](const way_token& each) {
    return each.kind == way_kind::node && looks_back_[each.value];
  });
}

std::optional<derivative> differentiator::derive(std::span<const way_token> list,
                                                 std::uint16_t behind, std::uint16_t ahead) {
  constexpr std::size_t most_tokens = 256;
  behind_ = behind;
  ahead_ = ahead;
  steps_ = 0;
  is_given_up_ = false;
  histories_.clear();
  for (const way_token& each : list) {
    if (each.history == histories_.size())
      histories_.push_back({history_step::no_slot, each.history});
  }
  new_list out = begin_list();
  add_derivatives(list, out);
  if (is_given_up_ || out.tokens.size() > most_tokens) return std::nullopt;
  return number_histories(std::move(out.tokens));
}

// This also bounds the depth of the calls, and the number of histories.
bool differentiator::takes_step() {
  constexpr std::uint32_t most_steps = 1024;
  is_given_up_ |= ++steps_ > most_steps;
  return !is_given_up_;
}

void differentiator::add_derivatives(std::span<const way_token> list, new_list& out) {
  while (!list.empty() && !out.is_sure && takes_step()) {
    const std::span<const way_token> way = take_way(list);
    std::span<const way_token> inner = way.subspan(1);
    if (way[0].kind == way_kind::node) {
      add_from_node(way[0].value, way[0].history, out);
    } else if (way[0].kind == way_kind::matched) {
      add_way(way, out);
    } else if (way[0].kind <= way_kind::close) {
      new_list scope = begin_list();
      add_derivatives(inner, scope);
      add_scope(way[0].kind, std::move(scope.tokens), out);
    } else {
      new_list condition = begin_list();
      add_derivatives(take_way(inner).subspan(1), condition);
      new_list rest = begin_list();
      add_derivatives(inner, rest);
      add_guarded(way[0].kind, condition, rest, out);
    }
  }
}

void differentiator::add_from_node(std::uint32_t number, std::uint16_t history, new_list& out) {
  if (number == graph_node::fail || out.is_sure ||
      std::exchange(last_lists_[number], out.number) == out.number || !takes_step())
    return;
  const graph_node& own = graph_.nodes[number];
  const auto from = [&](std::uint32_t node, std::uint16_t its_history) {
    new_list inner = begin_list();
    add_from_node(node, its_history, inner);
    return inner;
  };
  const auto read_if = [&](bool is_read, std::uint32_t then) {
    if (!is_read) return add_from_node(own.second, history, out);
    if (then != graph_node::fail)
      add_way(std::array{way_token{way_kind::node, history, then}}, out);
  };
  switch (own.kind) {
    case node_kind::accept:
      return add_way(std::array{way_token{way_kind::matched, with_slot(history, end_slot_), 0}},
                     out);
    case node_kind::byte:
      return read_if(symbols_.is_byte(ahead_, own.operand), own.first);
    case node_kind::character:
      return read_if(symbols_.is_in(ahead_, own.operand), own.first);
    case node_kind::wide_character:
      return read_if(symbols_.is_in(ahead_, own.operand), graph_.nodes[own.first].first);
    case node_kind::check: {
      const instruction& test = image_.code[graph_.assertions[own.operand]];
      is_given_up_ |= test.code == opcode::enter;
      if (!is_given_up_ && symbols_.passes(test, behind_, ahead_))
        add_from_node(own.first, history, out);
      return;
    }
    case node_kind::fork:
      add_from_node(own.first, history, out);
      return add_from_node(own.second, history, out);
    case node_kind::save:
      return add_from_node(own.first, with_slot(history, own.operand), out);
    case node_kind::open:
      return add_scope(way_kind::open, from(own.first, history).tokens, out);
    case node_kind::close:
      return add_scope(way_kind::close, from(own.first, history).tokens, out);
    default: {
      const new_list condition = from(own.second, no_history);
      return add_guarded(own.kind == node_kind::ahead ? way_kind::ahead : way_kind::not_ahead,
                         condition, from(own.first, history), out);
    }
  }
}

std::uint16_t differentiator::with_slot(std::uint16_t history, std::uint32_t slot) {
  if (history == no_history) return no_history;
  histories_.push_back({static_cast<std::uint16_t>(slot), history});
  return static_cast<std::uint16_t>(histories_.size() - 1);
}

// Building lists. Each way is added in its simplest form, so that an attempt is decided as early as
// the backtracker decides it, and equal states look alike.

void differentiator::add_way(std::span<const way_token> way, new_list& out) {
  if (out.is_sure) return;
  for (std::span<const way_token> earlier = out.tokens; !earlier.empty();) {
    if (has_same_level(take_way(earlier), way)) return;
  }
  automata::append(out.tokens, way);
  out.is_sure = way[0].kind == way_kind::matched || way[0].kind == way_kind::close ||
                (way[0].kind == way_kind::node && is_sure_[way[0].value]);
}

void differentiator::add_ways(std::span<const way_token> list, new_list& out) {
  while (!list.empty()) add_way(take_way(list), out);
}

void differentiator::add_scope(way_kind kind, std::vector<way_token> inner, new_list& out) {
  if (kind == way_kind::open && inner.empty()) return;
  if (kind == way_kind::open && inner[0].kind == way_kind::close)
    return add_ways(std::span{inner}.subspan(1), out);
  add_way(headed(kind, std::move(inner)), out);
}

void differentiator::add_guarded(way_kind kind, const new_list& condition, const new_list& rest,
                                 new_list& out) {
  if (rest.tokens.empty()) return;
  if (condition.is_sure || condition.tokens.empty()) {
    if (condition.is_sure == (kind == way_kind::ahead)) add_ways(rest.tokens, out);
    return;
  }
  std::vector<way_token> both = headed(way_kind::condition, condition.tokens);
  automata::append(both, rest.tokens);
  add_way(headed(kind, std::move(both)), out);
}

derivative differentiator::number_histories(std::vector<way_token> list) const {
  std::vector<std::uint16_t> used;
  for (way_token& each : list) {
    if (each.history == no_history) continue;
    const auto number =
        static_cast<std::size_t>(std::ranges::find(used, each.history) - used.begin());
    if (number == used.size()) used.push_back(each.history);
    each.history = static_cast<std::uint16_t>(number);
  }
  std::vector<history_step> event;
  bool changes = false;
  for (const std::uint16_t history : used) {
    changes |= history != event.size() || histories_[history].slot != history_step::no_slot;
    event.push_back(histories_[history]);
  }
  if (!changes) return {std::move(list), {}};
  for (std::size_t step = 0; step < event.size(); ++step) {
    if (event[step].slot == history_step::no_slot) continue;
    const history_step earlier = histories_[event[step].next];
    event[step].next = static_cast<std::uint16_t>(event.size());
    event.push_back(earlier);
  }
  return {std::move(list), std::move(event)};
}

}  // namespace vyre::scan::detail::perl
