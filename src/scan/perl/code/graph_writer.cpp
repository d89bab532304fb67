// A node is an instruction, with the little that the backtracker would keep for it: the characters
// of a run so far, and which loops' rounds are empty.
#include "scan/perl/code/graph_writer.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "scan/perl/code/code_image.hpp"

namespace vyre::scan::detail::perl {
namespace {

struct code_place {
  enum class part : std::uint32_t { whole, read_of_run, rest_before };

  std::uint32_t at;
  /// How many of the innermost loops have read nothing in this round. A match that must not be
  /// empty counts as the outermost loop.
  std::uint32_t empty_rounds = 0;
  std::uint32_t count = 0;
  part which = part::whole;
};

struct draft_node {
  node_kind kind;
  std::uint32_t operand = 0;
  std::uint32_t first = graph_node::fail;
  std::uint32_t second = graph_node::fail;
};

struct surroundings {
  bool in_scope = false;
  bool in_lookahead = false;
};

class graph_writer {
 public:
  graph_writer(const compiled_code& code, const rule_code& rule) : code_{code}, rule_{rule} {
    std::vector<surroundings> scopes(1);
    for (std::uint32_t at = rule.entry; at <= rule.exit; ++at) {
      const instruction& own = code.image->code[at];
      around_.push_back(scopes.back());
      if (own.code == opcode::leave) scopes.pop_back();
      if (own.code == opcode::enter)
        scopes.push_back({true, scopes.back().in_lookahead || scope{own.mode} == scope::ahead});
      if (own.code == opcode::save && is_of_group(own) && scopes.back().in_lookahead)
        lookahead_has_groups_ = true;
    }
  }

  graph_image build() && {
    const std::uint32_t entry = node_at({rule_.entry});
    const std::uint32_t nonempty_entry = node_at({rule_.entry, 1});
    while (nodes_.size() < first_made + places_.size())
      nodes_.push_back(node_for(place_of(nodes_.size())));

    const std::vector<std::uint32_t> numbers = topological_numbers();
    out_.graph.size = static_cast<std::uint32_t>(nodes_.size());
    out_.graph.entry = numbers[entry];
    out_.graph.nonempty_entry = numbers[nonempty_entry];
    out_.graph.assertion_count = static_cast<std::uint32_t>(out_.assertions.size());
    out_.nodes = {{node_kind::fail}, {node_kind::accept}};
    out_.nodes.resize(nodes_.size());
    out_.lookahead_numbers.assign(lookahead_has_groups_ ? nodes_.size() : 0, absent);
    for (std::uint32_t node = first_made; node < nodes_.size(); ++node) {
      const draft_node& own = nodes_[node];
      const surroundings& where =
          around(place_of(node).at + (own.kind == node_kind::close ? 1 : 0));
      out_.nodes[numbers[node]] = {own.kind, where.in_scope, own.operand, numbers[own.first],
                                   numbers[own.second]};
      if (lookahead_has_groups_ && where.in_lookahead)
        out_.lookahead_numbers[numbers[node]] = out_.graph.lookahead_nodes++;
    }
    return std::move(out_);
  }

 private:
  static constexpr std::uint32_t first_made = graph_node::accept + 1;

  [[nodiscard]] const surroundings& around(std::uint32_t at) const {
    return around_[at - rule_.entry];
  }

  [[nodiscard]] bool is_of_group(const instruction& save) const {
    return save.operand < 2 * rule_.groups;
  }

  [[nodiscard]] code_place place_of(std::size_t node) const {
    return places_[static_cast<std::uint32_t>(node) - first_made][0];
  }

  std::uint32_t intern(code_place place) { return first_made + places_.intern({&place, 1}); }

  /// Passes the instructions that the place alone decides.
  std::uint32_t node_at(code_place place) {
    for (;; place.count = 0) {
      const instruction& own = code_.image->code[place.at];
      if (own.code == opcode::accept)
        return place.empty_rounds == 0 ? graph_node::accept : graph_node::fail;
      if (own.code == opcode::leave && scope{own.mode} != scope::atomic) return graph_node::accept;
      if (own.code == opcode::jump) {
        place.at = own.target;
      } else if (own.code == opcode::leave_if_empty && place.empty_rounds != 0) {
        place = {own.target, place.empty_rounds - 1};
      } else if (own.code == opcode::save && !is_of_group(own)) {
        place = {place.at + 1, place.empty_rounds + 1};
      } else if (own.code == opcode::leave_if_empty ||
                 (own.code == opcode::run && place.count == own.target)) {
        ++place.at;
      } else {
        return intern(place);
      }
    }
  }

  draft_node node_for(code_place place) {
    const instruction& own = code_.image->code[place.at];
    const auto go_to = [&](std::uint32_t at) { return node_at({at, place.empty_rounds}); };
    if (place.which == code_place::part::rest_before)
      return {node_kind::rest, 0, node_at({place.at, 0, place.count})};
    switch (own.code) {
      case opcode::byte:
        return {node_kind::byte, own.operand, node_at({place.at + 1})};
      case opcode::one:
        return read_class(own.operand, {place.at + 1});
      case opcode::run:
        return node_for_run(own, place);
      case opcode::branch:
        return either(own.mode != 0, go_to(place.at + 1), go_to(own.target));
      case opcode::save:
        return {node_kind::save, own.operand, go_to(place.at + 1)};
      case opcode::leave:
        return {node_kind::close, 0, go_to(place.at + 1)};
      case opcode::enter:
        return node_for_scope(own, place);
      default:
        return {node_kind::check, assertion_at(place.at), go_to(place.at + 1)};
    }
  }

  draft_node read_class(std::uint32_t number, code_place then) {
    if (!code_.image->is_wide(number)) return {node_kind::character, number, node_at(then)};
    then.which = code_place::part::rest_before;
    return {node_kind::wide_character, number, intern(then)};
  }

  static draft_node either(bool is_swapped, std::uint32_t one, std::uint32_t other) {
    return {node_kind::fork, 0, is_swapped ? other : one, is_swapped ? one : other};
  }

  draft_node node_for_run(const instruction& own, code_place place) {
    const bool may_stop = place.count >= own.least && place.which == code_place::part::whole;
    const std::uint32_t stop =
        may_stop ? node_at({place.at + 1, place.empty_rounds}) : graph_node::fail;
    if (may_stop && own.how_it_runs() != run_mode::possessive) {
      return either(own.how_it_runs() == run_mode::lazy,
                    intern({place.at, 0, place.count, code_place::part::read_of_run}), stop);
    }
    const bool counts_on = own.target != instruction::unbounded || place.count < own.least;
    draft_node read = read_class(own.operand, {place.at, 0, place.count + (counts_on ? 1 : 0)});
    read.second = stop;
    return read;
  }

  draft_node node_for_scope(const instruction& own, code_place place) {
    const scope kind{own.mode};
    if (kind == scope::atomic)
      return {node_kind::open, 0, node_at({place.at + 1, place.empty_rounds})};
    const std::uint32_t after = node_at({own.target, place.empty_rounds});
    if (looks_behind(kind)) {
      out_.graph.lookbehind_frames =
          std::max(out_.graph.lookbehind_frames, own.target - place.at + 1);
      return {node_kind::check, assertion_at(place.at), after};
    }
    return {kind == scope::ahead ? node_kind::ahead : node_kind::not_ahead, 0, after,
            node_at({place.at + 1})};
  }

  /// Equal ones are tested once for each offset.
  std::uint32_t assertion_at(std::uint32_t at) {
    const instruction& own = code_.image->code[at];
    const std::uint32_t number = distinct_assertions_.intern(std::array<std::uint32_t, 4>{
        static_cast<std::uint32_t>(own.code), own.mode, own.operand, own.target});
    if (number == out_.assertions.size()) out_.assertions.push_back(at);
    return number;
  }

  /// By the edges that read nothing. They form no cycle, since an empty round leaves its loop.
  [[nodiscard]] std::vector<std::uint32_t> topological_numbers() const {
    std::vector<std::uint32_t> numbers(nodes_.size(), absent);
    std::uint32_t numbered = 0;
    for (std::uint32_t fixed = 0; fixed < first_made; ++fixed) numbers[fixed] = numbered++;
    std::vector<std::uint32_t> path;
    for (std::uint32_t root = first_made; root < nodes_.size(); ++root) {
      if (numbers[root] == absent) path.push_back(root);
      while (!path.empty()) {
        const draft_node& own = nodes_[path.back()];
        if (own.kind >= node_kind::rest && numbers[own.first] == absent) {
          path.push_back(own.first);
        } else if (numbers[own.second] == absent) {
          path.push_back(own.second);
        } else {
          numbers[path.back()] = numbered++;
          path.pop_back();
        }
      }
    }
    return numbers;
  }

  const compiled_code& code_;
  const rule_code& rule_;
  std::vector<surroundings> around_;  // By instruction.
  bool lookahead_has_groups_ = false;
  vyre::detail::basic_interner<code_place> places_;  // Of the nodes from `first_made` on.
  std::vector<draft_node> nodes_{{node_kind::fail}, {node_kind::accept}};
  vyre::detail::interner distinct_assertions_;
  graph_image out_{};
};

}  // namespace

graph_image build_graph(const compiled_code& code, const rule_code& rule) {
  return graph_writer{code, rule}.build();
}

compiled_graph write_graph(const compiled_code& code, std::size_t rank, uploader device) {
  const graph_image image = build_graph(code, code.rules[rank]);
  compiled_graph out{{}, image.graph};
  out.graph.nodes = out.memory.keep(device, image.nodes);
  out.graph.assertions = out.memory.keep(device, image.assertions);
  out.graph.lookahead_numbers = out.memory.keep(device, image.lookahead_numbers);
  return out;
}

}  // namespace vyre::scan::detail::perl
