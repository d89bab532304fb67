// How far a rule looks to either side, which decides whether a stream can take it. A short rule
// finds its open matches again in the history, and a longer one carries a bimachine's state.
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

#include "scan/perl/code/code_image.hpp"
#include "scan/perl/code/graph_writer.hpp"

namespace vyre::scan::detail::perl {
namespace {

constexpr std::uint64_t character_bytes = 4;
/// Any distance from here on is as bad as an endless one.
constexpr std::uint64_t out_of_reach = history_bytes + 1;

/// Upper bounds, from where some code begins. They allow for a character's look to either side.
struct code_reach {
  std::uint64_t behind = character_bytes;
  std::uint64_t ahead = character_bytes;
  bool has_scopes = false;
};

code_reach reach_of(const compiled_code& code, std::uint32_t first, std::uint32_t end) {
  code_reach reach;
  bool steps_back = false;
  std::vector<std::uint64_t> read_before(end - first + 1);
  std::map<std::uint32_t, std::uint64_t> saved;
  std::map<std::uint32_t, std::uint64_t> group_bytes;
  for (std::uint32_t at = first; at < end; ++at) {
    const instruction& own = code.image->code[at];
    std::uint64_t bytes = read_before[at - first];
    const auto go_to = [&](std::uint32_t next) {
      std::uint64_t& most = read_before[std::max(next, at + 1) - first];
      most = std::max(most, next > at ? std::min(bytes, out_of_reach) : out_of_reach);
    };
    if (own.code == opcode::byte) ++bytes;
    if (own.code == opcode::one || own.code == opcode::run) {
      bytes += (code.image->is_wide(own.operand) ? character_bytes : 1) *
               (own.code == opcode::run ? own.target : 1);
    }
    if (own.code == opcode::save) saved[own.operand] = bytes;
    if (own.code == opcode::copy) {
      std::uint64_t& most = group_bytes[own.operand / 2 + 1];
      most = std::max(most, bytes - saved[own.target]);
    }
    if (own.code == opcode::backreference)
      bytes += group_bytes[own.operand] * (folding{own.mode} == folding::unicode ? 3 : 1);
    steps_back = steps_back || own.code == opcode::back;
    reach.has_scopes = reach.has_scopes || own.code == opcode::enter;
    if (own.code == opcode::branch || own.code == opcode::jump ||
        own.code == opcode::leave_if_empty)
      go_to(own.target);
    if (own.code != opcode::jump) go_to(at + 1);
  }
  // A lookbehind steps back over as much as it reads.
  reach.behind += steps_back ? read_before.back() : 0;
  reach.ahead += read_before.back();
  return reach;
}

/// The most bytes that it takes to tell whether a node can leave its scope.
std::uint64_t deciding_bytes(const std::vector<graph_node>& nodes) {
  std::vector<bool> always_leaves(nodes.size());
  for (std::size_t number = 0; number < nodes.size(); ++number) {
    const graph_node& own = nodes[number];
    // The way on from an inner group counts too, and that may begin anywhere.
    if (own.kind == node_kind::open && own.in_scope) return out_of_reach;
    const bool passes =
        own.kind == node_kind::fork || own.kind == node_kind::save || own.kind == node_kind::rest;
    always_leaves[number] = own.kind == node_kind::accept || own.kind == node_kind::close ||
                            (passes && (always_leaves[own.first] || always_leaves[own.second]));
  }
  std::vector<std::uint64_t> bytes(nodes.size());
  std::uint64_t most = 0;
  for (bool grew = true; std::exchange(grew, false) && most < out_of_reach;) {
    for (std::size_t number = 0; number < nodes.size(); ++number) {
      const graph_node& own = nodes[number];
      if (!own.in_scope || always_leaves[number]) continue;
      const std::uint64_t read = own.kind == node_kind::wide_character ? character_bytes
                                 : own.kind < node_kind::rest          ? 1
                                                                       : 0;
      const std::uint64_t needed = std::max(read + bytes[own.first], bytes[own.second]);
      grew = std::exchange(bytes[number], needed) != needed || grew;
      most = std::max(most, needed);
    }
  }
  return most;
}

/// The most that any scope reads, whether or not its outcome is known sooner.
std::uint64_t scope_bytes(const compiled_code& code, const rule_code& rule) {
  std::uint64_t most = 0;
  for (std::uint32_t at = rule.entry; at < rule.exit;) {
    const instruction& own = code.image->code[at];
    if (own.code == opcode::enter) most = std::max(most, reach_of(code, at, own.target).ahead);
    at = own.code == opcode::enter ? own.target : at + 1;
  }
  return most;
}

[[noreturn]] void refuse_stream(const rule_source& source, const std::string& cause) {
  throw error{errc::unsupported, source.name, "a stream cannot decide it, since " + cause,
              "scan whole texts or records, or bound its repeats"}
      .at_item(source.index);
}

}  // namespace

stream_needs stream_needs_of(const compiled_code& code, std::size_t rank) {
  const rule_code& rule = code.rules[rank];
  const code_reach whole = reach_of(code, rule.entry, rule.exit);
  if (whole.behind + whole.ahead <= history_bytes)
    return {static_cast<std::uint32_t>(whole.has_scopes ? whole.ahead : character_bytes), 0};

  const std::string kept = std::to_string(history_bytes) + " bytes";
  if (!rule.has_graph())
    refuse_stream(code.sources[rank], "it may have to backtrack over more than " + kept);
  const graph_image image = build_graph(code, rule);
  code_reach most;
  for (const std::uint32_t at : image.assertions) {
    if (code.image->code[at].code != opcode::enter) continue;
    const code_reach own = reach_of(code, at, code.image->code[at].target);
    most = {std::max(most.behind, own.behind), std::max(most.ahead, own.ahead)};
  }
  if (most.behind > history_bytes)
    refuse_stream(code.sources[rank], "it may look behind by more than " + kept);
  std::uint64_t deciding = deciding_bytes(image.nodes);
  if (deciding >= out_of_reach) deciding = scope_bytes(code, rule);
  const std::uint64_t lag = most.ahead + deciding;
  if (lag > most_lag_bytes) {
    refuse_stream(code.sources[rank], "a lookahead or an atomic group may read more than " +
                                          std::to_string(most_lag_bytes) + " bytes");
  }
  return {static_cast<std::uint32_t>(lag), static_cast<std::uint32_t>(image.graph.set_words())};
}

}  // namespace vyre::scan::detail::perl
