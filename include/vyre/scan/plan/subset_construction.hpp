// From a merged position automaton to a DFA, given up as soon as it outgrows its limits.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/scan/plan/dfa.hpp>
#include <vyre/scan/plan/merged_automaton.hpp>
#include <vyre/scan/plan/symbol_classes.hpp>

namespace vyre::scan::detail {

class subset_construction {
 public:
  explicit subset_construction(merged_automaton source) : source_{std::move(source)} {
    divide_bytes();
    started_.resize(table_.columns);
    followed_.resize(table_.columns);
    for (std::uint32_t node = 0; node < source_.nodes.size(); ++node) {
      if (source_.nodes[node].starts) distribute(node, started_);
    }
    table_.report_codes.intern({});
    state_for({});
  }

  [[nodiscard]] std::uint32_t columns() const { return table_.columns; }
  /// The elementary steps taken so far.
  [[nodiscard]] std::uint64_t work() const { return work_; }

  /// Whether the automaton was finished within the limits.
  bool run(std::uint64_t max_states, std::uint64_t max_work) {
    for (std::uint32_t state = 0; state < table_.states(); ++state) {
      expand(state);
      if (table_.states() > max_states || work_ > max_work) return false;
    }
    return true;
  }

  dfa finish() && { return std::move(table_); }

 private:
  using nodes_by_column = lean_vector<lean_vector<std::uint32_t>>;

  void divide_bytes() {
    std::uint32_t classes = 1;
    for (const regex::detail::symbol_set& symbols : source_.symbol_sets) {
      classes = split_classes(table_.column_of, symbols);
    }
    table_.columns = classes + 3;
    for (const regex::detail::symbol_set& symbols : source_.symbol_sets) {
      lean_vector<std::uint32_t>& columns = columns_of_.emplace_back();
      for (std::uint32_t symbol = 0; symbol < regex::detail::symbol_count; ++symbol) {
        if (!symbols[symbol]) continue;
        columns.push_back(symbol < 256 ? table_.column_of[symbol] : classes + symbol - 256);
      }
      vyre::detail::sort_unique(columns);
    }
  }

  void distribute(std::uint32_t node, nodes_by_column& into) {
    const lean_vector<std::uint32_t>& columns = columns_of_[source_.nodes[node].symbols];
    for (const std::uint32_t column : columns) into[column].push_back(node);
    work_ += columns.size();
  }

  void expand(std::uint32_t state) {
    ranges_.clear();
    for (const std::uint32_t node : sets_[state]) ranges_.append(source_.nodes[node].follow);
    work_ += ranges_.size() + table_.columns;
    regex::detail::coalesce(ranges_);
    for (const position_range& range : ranges_) {
      for (std::uint32_t node = range.first; node <= range.last; ++node)
        distribute(node, followed_);
    }

    for (std::uint32_t column = 0; column < table_.columns; ++column) {
      lean_vector<std::uint32_t>& followed = followed_[column];
      if (followed.empty() && state != 0) {
        table_.next.push_back(table_.target(0, column));
        continue;
      }
      const lean_vector<std::uint32_t>& started = started_[column];
      set_.resize(followed.size() + started.size());
      const std::uint32_t* end = std::set_union(followed.begin(), followed.end(), started.begin(),
                                                started.end(), set_.begin());
      set_.truncate(static_cast<std::size_t>(end - set_.begin()));
      followed.clear();
      table_.next.push_back(state_for(set_));
    }
  }

  std::uint32_t state_for(const lean_vector<std::uint32_t>& set) {
    work_ += set.size();
    const std::uint32_t state = sets_.intern(set);
    if (state == table_.states()) {
      codes_.clear();
      for (const std::uint32_t node : set) codes_.append(source_.nodes[node].report_codes);
      work_ += codes_.size();
      vyre::detail::sort_unique(codes_);
      table_.outputs.push_back(table_.report_codes.intern(codes_));
    }
    return state;
  }

  merged_automaton source_;
  dfa table_;
  vyre::detail::interner sets_;
  lean_vector<lean_vector<std::uint32_t>> columns_of_;  ///< By symbol set.
  nodes_by_column started_;
  std::uint64_t work_ = 0;
  // Scratch.
  nodes_by_column followed_;
  lean_vector<position_range> ranges_;
  lean_vector<std::uint32_t> set_;
  lean_vector<std::uint32_t> codes_;
};

}  // namespace vyre::scan::detail
