// Parts: a path expression p, and bytes that choose a walk. The automata of p, ^(p) and (p)/(p)
// must agree on that walk, and any text must come back from its spelling as a name.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/graph/path_query.hpp>

#include "harness.hpp"

namespace vyre::fuzz {
namespace {

using graph::detail::path_automaton;
using graph::detail::path_position;

struct step {
  std::uint64_t kind;
  bool inverse;
};

std::span<const std::uint32_t> followers_of(const path_automaton& path, const path_position& from) {
  return std::span{path.followers}.subspan(from.first_follower, from.followers);
}

void check_shape(const path_automaton& path) {
  require(path.positions.size() <= graph::path_limits::steps + 1);
  require(path.positions[0].kinds == 0 && path.positions[0].followers == 0);
  for (const path_position& each : std::span{path.positions}.subspan(1)) {
    require(each.kinds != 0 && each.followers != 0);
    require(each.first_follower + each.followers <= path.followers.size());
  }
  for (const std::uint32_t each : path.followers) require(each < path.positions.size());
  for (const std::uint32_t each : path.initial) require(each < path.positions.size());
}

bool matches(const path_automaton& path, std::span<const step> walk) {
  std::vector<char> active(path.positions.size());
  for (const std::uint32_t each : path.initial) active[each] = 1;
  for (const step taken : walk) {
    std::vector<char> next(active.size());
    for (std::size_t index = 0; index < active.size(); ++index) {
      const path_position& from = path.positions[index];
      if (active[index] == 0 || (from.kinds & taken.kind) == 0) continue;
      if (from.inverse != taken.inverse) continue;
      for (const std::uint32_t each : followers_of(path, from)) next[each] = 1;
    }
    active.swap(next);
  }
  return active[0] != 0;
}

/// A walk that the automaton can begin with, since few others would match.
std::vector<step> walk_in(const path_automaton& path, std::string_view choices) {
  std::vector<step> walk;
  std::span<const std::uint32_t> next{path.initial};
  for (const char choice : choices.substr(0, 8)) {
    if (next.empty()) break;
    const path_position& at =
        path.positions[next[static_cast<unsigned char>(choice) % next.size()]];
    if (at.kinds != 0) walk.push_back({at.kinds & (~at.kinds + 1), at.inverse});
    next = followers_of(path, at);
  }
  return walk;
}

void check_laws(const std::string& expression, span<const graph::named_kind> kinds,
                std::string_view choices) {
  const graph::path_query once{expression, kinds};
  check_shape(once.automaton());
  const std::string group = '(' + expression + ')';
  const graph::path_query back{'^' + group, kinds};
  const graph::path_query twice{group + '/' + group, kinds};
  for (const graph::path_query* guide : {&once, &twice}) {
    std::vector<step> walk = walk_in(guide->automaton(), choices);
    bool splits = false;
    for (std::size_t cut = 0; cut <= walk.size() && !splits; ++cut) {
      splits = matches(once.automaton(), std::span{walk}.first(cut)) &&
               matches(once.automaton(), std::span{walk}.subspan(cut));
    }
    require(matches(twice.automaton(), walk) == splits);
    const bool forwards = matches(once.automaton(), walk);
    std::ranges::reverse(walk);
    for (step& each : walk) each.inverse = !each.inverse;
    require(matches(back.automaton(), walk) == forwards);
  }
}

}  // namespace

bool test_input(std::string_view input) {
  const std::string expression{take_part(input)};
  require(graph::kinds_in_path(graph::path_name(expression)) == std::vector{expression});
  std::vector<std::string> names;
  try {
    names = graph::kinds_in_path(expression);
  } catch (const error& refusal) {
    check_message_in_column(refusal.what(), "path", expression);
    return true;
  }
  // Masks overlap or are empty, and a name that starts with ~ has none.
  std::vector<graph::named_kind> kinds;
  for (const std::string& name : names) {
    if (!name.starts_with('~')) kinds.push_back({name, name.empty() ? 0U : name[0] & 15U});
  }
  try {
    check_laws(expression, kinds, input.empty() ? expression : input);
  } catch (const error& refusal) {
    const bool unknown = kinds.size() < names.size() && refusal.code() == errc::invalid_argument;
    require(unknown || refusal.code() == errc::limit_exceeded, refusal.what());
    check_message(refusal.what(), "path");
  }
  return true;
}

}  // namespace vyre::fuzz
