#include "automata/nfa_union.hpp"

#include <limits>
#include <unordered_map>

#include <vyre/core/detail/interner.hpp>

namespace vyre::automata {
namespace {

class merger {
 public:
  explicit merger(nfa_union& out) : out_{out} {}

  void add_merged(const nfa& source, std::uint32_t output) {
    merged_into_.resize(source.size());
    if (sources_.size() < source.size()) sources_.resize(source.size());
    entered_from_above_.assign(source.size(), false);
    for_each_edge_down(
        source, [&](std::uint32_t /*from*/, std::uint32_t to) { entered_from_above_[to] = true; });
    for (std::uint32_t from = 0; from < source.size(); ++from) {
      const std::uint32_t merged = merged_into_[from] = merge(source, from);
      if (source.positions[from].accepts) accept(merged, output);
      source.for_each_successor(from, [&](std::uint32_t to) {
        if (to > from) sources_[to].push_back(merged);
      });
    }
    for_each_edge_down(source, [&](std::uint32_t from, std::uint32_t to) {
      link(merged_into_[from], merged_into_[to]);
    });
  }

  void add_apart(const nfa& source, std::uint32_t output) {
    const std::uint32_t base = out_.merged.size();
    for (std::uint32_t index = 0; index < source.size(); ++index) {
      add_position(source.positions[index]);
      if (source.positions[index].accepts) accept(base + index, output);
      for (const interval to : source.follow(index))
        rows_.back().push_back({base + to.first, base + to.last});
    }
  }

  void finish() {
    for (interval_list& row : rows_)
      out_.merged.add_row(row, std::numeric_limits<std::uint32_t>::max());
  }

 private:
  template <class Visit>
  static void for_each_edge_down(const nfa& source, Visit visit) {
    for (std::uint32_t from = 0; from < source.size(); ++from) {
      for (const interval range : source.follow(from)) {
        for (std::uint32_t to = range.first; to <= range.last && to < from; ++to) visit(from, to);
      }
    }
  }

  // Positions with the same symbols and the same sources are one. One that is entered from above
  // has sources not yet known, and stays apart.
  std::uint32_t merge(const nfa& source, std::uint32_t index) {
    const position& own = source.positions[index];
    const bool loops = source.leads(index, index);
    const std::uint32_t symbols =
        symbol_keys_.try_emplace(own.symbols, symbol_keys_.size()).first->second;
    std::vector<std::uint32_t>& key = sources_[index];
    sort_unique(key);
    const std::size_t source_count = key.size();
    const bool is_last = source.follow(index).empty();  // So that a final stays one.
    key.push_back((symbols * 8) + (is_last ? 4 : 0) + (own.starts ? 2 : 0) + (loops ? 1 : 0));
    key.push_back(entered_from_above_[index] ? keys_.size() + 1 : 0);
    const std::uint32_t number = keys_.intern(key);
    if (number == by_key_.size()) {
      by_key_.push_back(out_.merged.size());
      add_position(own);
      for (const std::uint32_t from : std::span{key}.first(source_count))
        link(from, by_key_.back());
      if (loops) link(by_key_.back(), by_key_.back());
    }
    key.clear();
    return by_key_[number];
  }

  void add_position(const position& own) {
    out_.merged.positions.push_back({own.symbols, own.starts});
    out_.outputs.emplace_back();
    rows_.emplace_back();
  }

  void accept(std::uint32_t index, std::uint32_t output) {
    out_.merged.positions[index].accepts = true;
    out_.outputs[index].push_back(output);
  }

  void link(std::uint32_t from, std::uint32_t to) {
    interval_list& row = rows_[from];
    if (!row.empty() && row.back().last + 1 == to) {
      row.back().last = to;
    } else {
      row.push_back({to, to});
    }
  }

  nfa_union& out_;
  std::vector<interval_list> rows_;
  std::unordered_map<symbol_set, std::uint32_t> symbol_keys_;
  detail::interner keys_;
  std::vector<std::uint32_t> by_key_;
  // Of the member being added, by position.
  std::vector<std::uint32_t> merged_into_;
  std::vector<std::vector<std::uint32_t>> sources_;
  std::vector<bool> entered_from_above_;
};

}  // namespace

nfa_union::nfa_union(std::span<const member> members, std::uint64_t most_edges) {
  merger all{*this};
  for (const auto& [source, output] : members) {
    const bool is_dense = source->edge_count() > most_edges + (std::uint64_t{16} * source->size());
    is_dense ? all.add_apart(*source, output) : all.add_merged(*source, output);
  }
  all.finish();
}

}  // namespace vyre::automata
