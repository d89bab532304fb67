#include "scan/hurtful_inputs.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>

#include "scan/rules/compiled_rules.hpp"

namespace vyre::test {
namespace {

using automata::nfa;

struct real_inputs {
  std::vector<std::vector<scan::rule>> sets;
  std::vector<std::string> texts;

  explicit real_inputs(const std::filesystem::path& folder) {
    for (const auto& path :
         std::set<std::filesystem::path>{std::filesystem::directory_iterator{folder}, {}}) {
      if (path.stem().extension() == ".txt" || path.stem().extension() == ".fasta")
        texts.push_back(io::read_file(path));
      if (path.extension() != ".rules") continue;
      io::rule_list list;
      list.add_file(io::read_file(path), path.string());
      sets.emplace_back(list.rules().begin(), list.rules().end());
    }
  }
};

bool compiles(const scan::rule& rule) {
  try {
    return !scan::compile({rule}).ids().empty();
  } catch (const error&) {
    return false;
  }
}

/// From a start to an accept. It seldom goes back, so it ends soon.
std::vector<std::uint32_t> random_path(const nfa& rule, std::mt19937_64& random) {
  std::vector<std::uint32_t> choices;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    if (rule.positions[index].starts) choices.push_back(index);
  }
  std::vector<std::uint32_t> path;
  while (!choices.empty() && path.size() < 2000) {
    path.push_back(choices[random() % choices.size()]);
    if (rule.positions[path.back()].accepts) break;
    choices.clear();
    rule.for_each_successor(path.back(), [&](std::uint32_t to) { choices.push_back(to); });
  }
  return path;
}

/// Printable if it can be, and empty for a mark.
std::string random_bytes(const automata::symbol_set& symbols, std::size_t count,
                         std::mt19937_64& random) {
  std::string members;
  for (const auto& [first, end] : {std::pair{32U, 127U}, {0U, 256U}}) {
    for (unsigned byte = first; byte < end && (members.empty() || first != 0); ++byte) {
      if (symbols[byte]) members += static_cast<char>(byte);
    }
  }
  if (members.empty()) return {};
  std::mt19937_64 own{random()};
  if (own() % 2 == 0) return std::string(count, members[own() % members.size()]);
  std::string bytes;
  while (bytes.size() < count) bytes += members[own() % members.size()];
  return bytes;
}

}  // namespace

hurtful_inputs::hurtful_inputs(const std::filesystem::path& folder, std::uint64_t seed)
    : random_{seed} {
  static const real_inputs real{folder};
  sets_ = &real.sets;
  texts_ = &real.texts;
}

std::vector<scan::rule> hurtful_inputs::rules(std::size_t count) {
  // A set of five rules should not come up as often as one of thousands.
  const auto pick = [&]() -> const std::vector<scan::rule>* {
    const auto* set = &(*sets_)[below(sets_->size())];
    return set->size() >= 90 ? set : &(*sets_)[below(sets_->size())];
  };
  const auto* first = pick();
  const std::array sets{first, below(2) == 0 ? first : pick()};
  const auto any_rule = [&] {
    const std::vector<scan::rule>& set = *sets[below(2)];
    return set[below(set.size())];
  };
  std::vector<scan::rule> chosen;
  while (chosen.size() < count) {
    scan::rule rule = any_rule();
    if (below(4) == 0) rule = mutated(rule, any_rule());
    rule.id = next_id_++;
    if (compiles(rule)) chosen.push_back(std::move(rule));
  }
  return chosen;
}

scan::rule hurtful_inputs::mutated(scan::rule rule, const scan::rule& other) {
  constexpr std::array gaps{".*", ".{0,300}", "[^\"]*", "\\s+", "\\w*", ".{40}", "(?s:.*)"};
  const std::size_t at = below(rule.pattern.size());
  switch (below(5)) {
    case 0:
      rule.flags += "is"[below(2)];
      break;
    case 1:
      rule.pattern =
          "(?:" + rule.pattern + ')' + gaps[below(gaps.size())] + "(?:" + other.pattern + ')';
      break;
    case 2:
      rule.pattern = "(?:" + rule.pattern + ")|(?:" + other.pattern + ')';
      break;
    case 3:
      rule.pattern.insert(at, gaps[below(gaps.size())]);
      break;
    default:
      rule.pattern[at] = '.';
  }
  return rule;
}

std::string hurtful_inputs::real_text(std::size_t size) {
  const std::string& tile = (*texts_)[below(texts_->size())];
  std::string text;
  for (std::size_t from = below(tile.size()); text.size() < size; from = 0)
    text.append(tile, from, size - text.size());
  return text;
}

std::string hurtful_inputs::piece(const scan::program& rules, kind wanted, std::size_t run_bytes) {
  const nfa& rule = rules.contents().by_rank[below(rules.ids().size())].ends;
  std::vector<std::uint32_t> path = random_path(rule, random_);
  if (path.empty()) return " ";
  std::size_t length =
      wanted == kind::prefix || wanted == kind::run ? 1 + below(path.size()) : path.size();
  if (wanted == kind::opened_gap || wanted == kind::run) {
    const auto loop =
        std::find_if(path.begin() + static_cast<std::ptrdiff_t>(below(path.size()) / 2), path.end(),
                     [&](std::uint32_t position) { return rule.leads(position, position); });
    if (loop != path.end()) length = loop - path.begin() + 1;
  }
  std::string bytes;
  for (const std::uint32_t position : std::span{path}.first(length))
    bytes += random_bytes(rule.positions[position].symbols, 1, random_);
  if (wanted == kind::near_miss && !bytes.empty())
    bytes[bytes.size() - 1 - below(bytes.size()) / 2] = '~';
  if (wanted == kind::run)
    bytes += random_bytes(rule.positions[path[length - 1]].symbols, run_bytes, random_);
  return bytes.empty() ? " " : bytes;
}

std::string hurtful_inputs::line(const scan::program& rules) {
  std::string bytes = piece(rules, static_cast<kind>(below(kinds)), 1 + below(2000));
  std::erase(bytes, '\n');
  return bytes;
}

std::string hurtful_inputs::text(const hurtful_inputs& state, const scan::program& rules,
                                 std::size_t size, std::size_t scale) {
  hurtful_inputs own = state;
  const std::array wanted{static_cast<kind>(own.below(kinds)), static_cast<kind>(own.below(kinds))};
  const std::string between = std::array{"", " ", "\n"}[own.below(3)];
  const std::string real = own.real_text(own.below(2) == 0 ? 0 : 4096);
  const std::size_t run_bytes = size >> (1 + own.below(10));
  // Few distinct pieces, so that the short text has the same ones as the long.
  std::vector<std::string> pieces;
  std::size_t total = 0;
  for (std::size_t count = 1 + own.below(300); count > 0 && total < size / 2; --count) {
    hurtful_inputs before = own;
    const kind next = wanted[count % 2];
    total += own.piece(rules, next, run_bytes).size() + real.size() / 16;
    pieces.push_back(before.piece(rules, next, run_bytes * scale) + between);
    const std::size_t copies = next == kind::run ? 1 : scale;
    pieces.back() += real.substr(own.below(real.size() + 1), real.size() / 16);
    pieces.insert(pieces.end(), copies - 1, std::string{pieces.back()});
  }
  std::string text;
  while (text.size() < size * scale) {
    std::ranges::shuffle(pieces, own.random_);
    for (const std::string& each : pieces) text += each;
  }
  text.resize(size * scale);
  return text;
}

}  // namespace vyre::test
