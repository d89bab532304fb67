#include "automata/dfa.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "automata/subset_construction.hpp"

namespace vyre::automata {
namespace {

class search_determiniser {
 public:
  search_determiniser(const nfa_union& source, const byte_classes& classes)
      : source_{source}, subsets_{source.merged, classes}, started_(classes.size()) {
    table_.class_of = classes.by_symbol();
    table_.columns = classes.size();
    table_.output_lists.intern(position_set{});
    table_.outputs.push_back(0);
    for (std::uint32_t index = 0; index < source.merged.size(); ++index) {
      if (source.merged.positions[index].starts) enabled_.push_back(index);
    }
    table_.next.resize(table_.columns);
    subsets_.for_each_class(enabled_, [&](std::uint32_t column, position_set takers) {
      started_[column].assign(takers.begin(), takers.end());
      table_.next[column] = state_for(takers);
    });
  }

  std::optional<dfa> run(const dfa_budget& most, std::uint64_t& work) && {
    const auto fits = [&] { return table_.states() <= most.states && subsets_.work <= most.work; };
    for (std::uint32_t state = 1; state < table_.states() && fits(); ++state) add_row(state);
    work += subsets_.work;
    return fits() ? std::optional{std::move(table_)} : std::nullopt;
  }

 private:
  // The starts are enabled in every state, so a column that nothing else takes is as in state 0.
  void add_row(std::uint32_t state) {
    ranges_.clear();
    for (const std::uint32_t from : subsets_.states[state])
      append(ranges_, source_.merged.follow(from));
    subsets_.work += ranges_.size();
    coalesce(ranges_);
    enabled_.clear();
    for (interval range : ranges_) {
      while (range.first <= range.last) enabled_.push_back(range.first++);
    }
    table_.next.resize(table_.next.size() + table_.columns);
    const std::span row = std::span{table_.next}.last(table_.columns);
    std::copy_n(table_.next.begin(), row.size(), row.begin());
    subsets_.for_each_class(enabled_, [&](std::uint32_t column, position_set takers) {
      active_.clear();
      std::ranges::set_union(takers, started_[column], std::back_inserter(active_));
      row[column] = state_for(active_);
    });
  }

  std::uint32_t state_for(position_set active) {
    subsets_.work += active.size();
    const std::uint32_t state = subsets_.states.intern(active);
    if (state == table_.states()) {
      outputs_.clear();
      for (const std::uint32_t index : active) append(outputs_, source_.outputs[index]);
      subsets_.work += outputs_.size();
      sort_unique(outputs_);
      table_.outputs.push_back(table_.output_lists.intern(outputs_));
    }
    return state;
  }

  const nfa_union& source_;
  subset_construction subsets_;
  std::vector<std::vector<std::uint32_t>> started_;  // By column.
  dfa table_;
  // Scratch.
  interval_list ranges_;
  std::vector<std::uint32_t> enabled_;
  std::vector<std::uint32_t> active_;
  std::vector<std::uint32_t> outputs_;
};

}  // namespace

std::optional<dfa> search_dfa(const nfa_union& source, const byte_classes& classes,
                              const dfa_budget& most, std::uint64_t& work) {
  return search_determiniser{source, classes}.run(most, work);
}

// Moore's refinement.
void minimise(dfa& table) {
  constexpr std::size_t max_work = std::size_t{1} << 22;
  std::vector<std::uint32_t> block_of = table.outputs;
  std::vector<std::uint32_t> refined(table.states());
  std::vector<std::uint32_t> signature(table.columns + 1);
  std::uint32_t blocks = 0;
  for (std::size_t work = table.next.size();; work += table.next.size()) {
    if (work > max_work) return;
    vyre::detail::interner signatures;
    for (std::uint32_t state = 0; state < table.states(); ++state) {
      for (std::uint32_t column = 0; column < table.columns; ++column) {
        signature[column] = block_of[table.target(state, column)];
      }
      signature.back() = block_of[state];
      refined[state] = signatures.intern(signature);
    }
    block_of.swap(refined);
    if (signatures.size() == blocks) break;
    blocks = signatures.size();
  }

  // Blocks are numbered by their first state, so state 0 keeps its number.
  std::vector<std::uint32_t> next;
  std::vector<std::uint32_t> outputs;
  for (std::uint32_t state = 0; state < table.states(); ++state) {
    if (block_of[state] != outputs.size()) continue;
    outputs.push_back(table.outputs[state]);
    for (std::uint32_t column = 0; column < table.columns; ++column) {
      next.push_back(block_of[table.target(state, column)]);
    }
  }
  table.next.swap(next);
  table.outputs.swap(outputs);
}

}  // namespace vyre::automata
