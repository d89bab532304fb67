// Determinises an NFA that keeps priorities, as RE2 does for Perl's match. A state lists its ways
// on in order of preference, and those behind an accept are cut, so a later accept is a better one.
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "automata/build.hpp"
#include "automata/pattern_error.hpp"
#include "automata/subset_construction.hpp"

namespace vyre::automata {
namespace {

/// A position, and the kinds of symbol on which the assertions before it let it be entered.
struct way {
  std::uint32_t position;
  kind_set ahead;

  [[nodiscard]] std::uint32_t packed() const { return position << kinds::count | ahead; }
  static way unpack(std::uint32_t bits) { return {bits >> kinds::count, bits & kinds::all}; }
};

class ordered_subsets {
 public:
  explicit ordered_subsets(const nfa& source)
      : source_{source},
        classes_{source},
        subsets_{source, classes_},
        members_(classes_.size()),
        taken_(source.size()) {
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol)
      members_[classes_.by_symbol()[symbol]].set(symbol);
    for (const position& each : source.positions) kinds_.push_back(kinds_of(each.symbols));
  }

  /// Each edge of the DFA becomes a position, and those of one state stand together.
  nfa run() && {
    edge_map contexts;
    for (kind_set kind = 1; kind < kinds::all; kind <<= 1U)
      contexts[state_after(std::array{context}, kind)] |= symbols_behind(kind);
    add_positions(contexts, true);
    std::vector<std::uint32_t> firsts;  // By state, and then the number of positions.
    for (std::uint32_t state = 0; state < subsets_.states.size(); ++state) {
      firsts.push_back(out_.size());
      add_state(state);
    }
    firsts.push_back(out_.size());
    interval_list successors;
    for (const std::uint32_t state : targets_) {
      if (firsts[state] != firsts[state + 1])
        successors.push_back({firsts[state], firsts[state + 1] - 1});
      out_.add_row(successors);
    }
    return std::move(out_);
  }

 private:
  /// The symbols that lead to each state.
  using edge_map = std::map<std::uint32_t, symbol_set>;

  static constexpr std::uint32_t context = 0;
  static constexpr std::uint32_t dead = 0;

  [[nodiscard]] std::uint32_t final() const { return source_.size() - 1; }

  void add_state(std::uint32_t state) {
    edge_map row;
    kind_set accepted = 0;
    std::vector<std::uint32_t> enabled;
    for (kind_set kind = 1; kind < kinds::all; kind <<= 1U) {
      enabled.clear();
      for (const std::uint32_t bits : subsets_.states[state]) {
        const way each = way::unpack(bits);
        if (each.position == final()) {
          accepted |= each.ahead;
        } else if ((each.ahead & kind) != 0) {
          enabled.push_back(each.position);
        }
      }
      subsets_.for_each_class(enabled, [&](std::uint32_t each, position_set takers) {
        const symbol_set symbols = members_[each] & symbols_of(kind);
        if (symbols.any()) row[state_after(takers, kind)] |= symbols;
      });
    }
    row.erase(dead);
    add_positions(row, false);
    if (accepted == 0) return;
    out_.positions.push_back({.symbols = symbols_ahead(accepted), .accepts = true});
    targets_.push_back(dead);
  }

  void add_positions(const edge_map& row, bool are_contexts) {
    for (const auto& [target, symbols] : row) {
      out_.positions.push_back({.symbols = symbols, .starts = are_contexts});
      targets_.push_back(target);
    }
  }

  /// Once `takers` have read a symbol of kind `behind`.
  std::uint32_t state_after(position_set takers, kind_set behind) {
    ways_.clear();
    for (const std::uint32_t from : takers) {
      for (const interval& to : source_.follow(from)) {
        // An empty match counts for nothing, and so it cuts nothing.
        if (from == context && to.first == final()) continue;
        add_ways(to, allowed_ahead(source_.label_of(to).when, behind));
      }
    }
    for (const std::uint32_t bits : ways_) taken_[way::unpack(bits).position] = 0;
    const std::uint32_t state = subsets_.states.intern(ways_);
    require(state, regex::limits::lazy_token_states, "states");
    require(subsets_.work, regex::limits::lazy_token_steps, "steps to build");
    return state;
  }

  void add_ways(interval to, kind_set ahead) {
    subsets_.work += to.size();
    for (std::uint32_t index = to.first; index <= to.last; ++index) {
      const kind_set open = ahead & kinds_[index] & ~taken_[index] & ~taken_[final()];
      if (open != 0) ways_.push_back(way{index, open}.packed());
      taken_[index] |= open;
    }
  }

  static void require(std::size_t size, std::size_t limit, const char* units) {
    if (size <= limit) return;
    refuse_size("as a token with a lazy repeat, the pattern needs", limit, units,
                "lower its repeat counts, or write a negated class for the lazy repeat");
  }

  const nfa& source_;
  byte_classes classes_;
  subset_construction subsets_;      // Its states are lists of ways.
  std::vector<symbol_set> members_;  // By class.
  std::vector<kind_set> kinds_;      // By position of the source.
  std::vector<kind_set> taken_;      // Likewise: the kinds that `ways_` has it for.
  std::vector<std::uint32_t> ways_;
  nfa out_;
  std::vector<std::uint32_t> targets_;  // By position of `out_`.
};

}  // namespace

nfa leftmost_first(const nfa& ordered) {
  return ordered_subsets{ordered}.run();
}

}  // namespace vyre::automata
