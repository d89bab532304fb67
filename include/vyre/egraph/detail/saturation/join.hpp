// The host side of a join: all rules at once, a level for each atom, depth first in runs of bounded
// size. Whatever that size, the last level's candidates come in one order.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/detail/saturation/candidates.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

struct resident_program {
  template <class Backend>
  resident_program(const Backend& backend, const program& host)
      : rules{to_device(backend, host.rules)},
        atoms{to_device(backend, host.atoms)},
        equalities{to_device(backend, host.equalities)},
        tests{to_device(backend, host.tests)},
        instructions{to_device(backend, host.instructions)},
        variables{to_device(backend, host.variables)},
        left_sides{to_device(backend, host.left_sides)},
        columns{to_device(backend, host.columns)},
        levels{host.most_atoms} {}

  buffer<rule> rules;
  buffer<atom> atoms;
  buffer<equality> equalities;
  buffer<test> tests;
  buffer<instruction> instructions;
  buffer<place> variables;
  buffer<matched_node> left_sides;
  buffer<child_column> columns;
  std::uint32_t levels;
};

struct write_join_keys {
  image_view graph;
  row_order order;
  std::uint64_t* keys;
  std::uint64_t* operators;
  row_id* rows;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto row = static_cast<row_id>(index);
    keys[row] = order.key(graph.classes[row], graph.operators[row],
                          graph.child_counts[row] == 0 ? 0 : graph.children_of(row)[0]);
    operators[row] = graph.operators[row];
    rows[row] = row;
  }
};

/// An entry for each child of a row. Those of no column sort last.
struct write_child_keys {
  join_tables tables;
  span<const child_column> columns;
  std::uint64_t* keys;
  row_id* rows;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const image_view& graph = tables.graph;
    const auto row = static_cast<row_id>(index);
    const std::uint32_t first = graph.child_offsets[row];
    const auto count = static_cast<std::uint32_t>(columns.size());
    for (std::uint32_t child = 0; child < graph.child_counts[row]; ++child) {
      keys[first + child] = tables.child_key(count, 0);
      rows[first + child] = row;
    }
    for (std::uint32_t column = 0; column < count; ++column) {
      const std::uint32_t child = columns[column].child;
      if (columns[column].op == graph.operators[row] && child < graph.child_counts[row])
        keys[first + child] = tables.child_key(column, graph.children[first + child]);
    }
  }
};

/// How many matches each rule may still have. One with none left has no more candidates.
struct allowances {
  const std::uint64_t* limits;
  std::uint64_t* counts;  ///< Null while matches are applied.

  [[nodiscard]] VYRE_HOST_DEVICE bool is_open(std::uint32_t rule) const {
    return (counts != nullptr ? counts[rule] : 0) < limits[rule];
  }
};

/// The first level: an empty match for each rule, and one more size for the prefix sum's total.
struct open_rules {
  join_tables tables;
  allowances allowed;
  std::uint32_t rules;
  partial_match* partials;
  std::uint64_t* sizes;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto rule = static_cast<std::uint32_t>(index);
    sizes[rule] = 0;
    if (rule == rules) return;
    partials[rule] = {nullptr, none, rule, 0, {}, 0};
    if (allowed.is_open(rule)) sizes[rule] = tables.open(partials[rule]);
  }
};

struct extend_matches {
  join_tables tables;
  allowances allowed;
  candidates run;
  partial_match* partials;
  std::uint64_t* sizes;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    sizes[index] = 0;
    partial_match match{};
    if (index == run.count || !run.get(tables, static_cast<std::uint32_t>(index), match) ||
        !allowed.is_open(match.rule))
      return;
    sizes[index] = tables.open(match);
    partials[index] = match;
  }
};

struct count_matches {
  join_tables tables;
  candidates run;
  std::uint64_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    // A thread's candidates come rule by rule.
    std::uint32_t rule = 0;
    std::uint64_t found = 0;
    stride_over(ctx, run.count, [&](std::uint64_t index) {
      partial_match match{};
      if (!run.get(tables, static_cast<std::uint32_t>(index), match)) return;
      if (match.rule != rule && found != 0) relaxed::add(ctx, counts + rule, found);
      found = match.rule != rule ? 1 : found + 1;
      rule = match.rule;
    });
    if (found != 0) relaxed::add(ctx, counts + rule, found);
  }
};

template <class Backend>
class join {
 public:
  /// The graph was arranged with its own counts, which cover the rewrites' operators.
  join(const Backend& backend, bulk<Backend>& primitives, const resident_program& rewrites,
       const indexed_graph& index, std::uint64_t run_size)
      : backend_{backend},
        primitives_{primitives},
        rules_{static_cast<std::uint32_t>(rewrites.rules.size())},
        // Together the levels hold no more than four full runs.
        run_size_{max<std::uint64_t>(run_size * 4 / max(rewrites.levels, 4U), 1)},
        keys_{backend, index.graph.rows()},
        tables_{index,
                {index.graph.class_count(), index.graph.operator_count},
                keys_.data(),
                {},
                {},
                rewrites.rules.data(),
                rewrites.atoms.data(),
                rewrites.equalities.data(),
                rewrites.tests.data(),
                rewrites.instructions.data(),
                rewrites.variables.data()} {
    const image_view& graph = index.graph;
    levels_.resize(rewrites.levels);
    tables_.by_operator =
        sort_rows(by_operator_, graph.rows(), graph.operator_count, [&](auto* keys, row_id* rows) {
          return write_join_keys{graph, tables_.order, keys_.data(), keys, rows};
        });
    if (rewrites.columns.empty()) return;
    const auto columns = static_cast<std::uint32_t>(rewrites.columns.size());
    tables_.by_child = sort_rows(by_child_, graph.children.size(), tables_.child_key(columns, 0),
                                 [&](auto* keys, row_id* rows) {
                                   return write_child_keys{tables_, rewrites.columns, keys, rows};
                                 });
  }

  [[nodiscard]] const join_tables& tables() const { return tables_; }

  /// Calls `take(candidates)` for runs of the last level, and `go_on()` before any run of any
  /// level. Returns false as soon as either does.
  template <class GoOn, class Take>
  bool for_each_run(allowances allowed, GoOn go_on, Take take) {
    if (rules_ == 0) return true;
    make_room(0, rules_);
    for_each_index(
        backend_, std::uint64_t{rules_} + 1,
        open_rules{tables_, allowed, rules_, levels_[0].partials.data(), levels_[0].sizes.data()});
    return descend(0, rules_, allowed, go_on, take);
  }

 private:
  struct level {
    buffer<partial_match> partials;
    buffer<std::uint64_t> sizes;
  };

  struct sorted_rows {
    buffer<std::uint64_t> keys;
    buffer<row_id> rows;
  };

  /// `writer_for(keys, rows)` gives what writes the entries of a row.
  template <class WriterFor>
  keyed_rows sort_rows(sorted_rows& sorted, std::uint64_t entries, std::uint64_t greatest_key,
                       WriterFor writer_for) {
    sorted = {{backend_, entries}, {backend_, entries}};
    sorted_rows listed{{backend_, entries}, {backend_, entries}};
    for_each_index(backend_, tables_.graph.rows(),
                   writer_for(listed.keys.data(), listed.rows.data()));
    primitives_.sort_by_key(listed.keys, listed.rows, sorted.keys.view(), sorted.rows.view(),
                            key_bits_for(greatest_key));
    return {sorted.keys, sorted.rows.data()};
  }

  void make_room(std::uint32_t depth, std::uint64_t partials) {
    grow(backend_, levels_[depth].partials, partials);
    grow(backend_, levels_[depth].sizes, partials + 1);
  }

  template <class GoOn, class Take>
  bool descend(std::uint32_t depth, std::uint64_t partials, allowances allowed, GoOn& go_on,
               Take& take) {
    const span<std::uint64_t> before = levels_[depth].sizes.view().first(partials + 1);
    primitives_.exclusive_scan(before, before);
    const std::uint64_t total = read_element(backend_, before.data() + partials);
    const candidates all{levels_[depth].partials.data(), before.first(partials), 0, 0};
    for (std::uint64_t first = 0; first < total; first += run_size_) {
      const candidates run = all.part(first, min(run_size_, total - first));
      if (!go_on()) return false;
      if (depth + 1 == levels_.size()) {
        if (!take(run)) return false;
        continue;
      }
      make_room(depth + 1, run.count);
      level& next = levels_[depth + 1];
      for_each_index(
          backend_, std::uint64_t{run.count} + 1,
          extend_matches{tables_, allowed, run, next.partials.data(), next.sizes.data()});
      if (!descend(depth + 1, run.count, allowed, go_on, take)) return false;
    }
    return true;
  }

  Backend backend_;
  bulk<Backend>& primitives_;
  std::uint32_t rules_;
  std::uint64_t run_size_;
  buffer<std::uint64_t> keys_;
  sorted_rows by_operator_;
  sorted_rows by_child_;
  join_tables tables_;
  std::vector<level> levels_;
};

}  // namespace vyre::egraph::detail
