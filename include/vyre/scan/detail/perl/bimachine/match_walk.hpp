// The forward half of a bimachine, for Perl's matches. The levels tell which way leads to a match,
// so one walk finds them all and never goes back. Its state between chunks is one node.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/bimachine/liveness.hpp>
#include <vyre/scan/detail/perl/results/table_arrays.hpp>

namespace vyre::scan::detail::perl {

/// One rule's part of a table.
struct walk_output {
  table_arrays table;  ///< It has no spans while the matches are counted.
  std::uint64_t first_match;
  std::uint64_t first_group;
  std::uint32_t groups;                 ///< Of each match, or 0 if they are not wanted.
  const std::uint64_t* matches_before;  ///< By chunk: those that begin before it.
  /// By chunk: what it sets of the groups of a match that began before it.
  group_span* late_groups;

  [[nodiscard]] VYRE_HOST_DEVICE static std::uint64_t& slot_in(group_span* groups,
                                                               std::uint64_t slot) {
    return slot % 2 == 0 ? groups[slot / 2].start : groups[slot / 2].end;
  }

  [[nodiscard]] VYRE_HOST_DEVICE group_span* groups_of(std::uint64_t match) const {
    return table.groups + first_group + match * groups;
  }
};

/// For `for_each_index`, over the slots of `late_groups`. A match's last chunk to set one wins.
struct enter_late_groups {
  walk_output out;
  std::uint64_t chunks;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint64_t slots = std::uint64_t{2} * out.groups;
    const std::uint64_t position = walk_output::slot_in(out.late_groups, index);
    if (position == group_span::unset) return;
    const std::uint64_t next_match = out.matches_before[index / slots];
    for (std::uint64_t later = index + slots;
         later / slots < chunks && out.matches_before[later / slots] == next_match;
         later += slots) {
      if (walk_output::slot_in(out.late_groups, later) != group_span::unset) return;
    }
    walk_output::slot_in(out.groups_of(next_match - 1), index % slots) = position;
  }
};

template <class Context>
class match_walk {
 public:
  /// `rows` has the chunk's.
  VYRE_HOST_DEVICE match_walk(const bimachine_job& job, liveness<Context>& rows,
                              const walk_output& out, std::uint64_t chunk, bool only_first)
      : job_{job}, rows_{rows}, out_{out}, chunk_{chunk}, only_first_{only_first} {}

  /// Returns the number of matches that begin in the chunk.
  VYRE_HOST_DEVICE std::uint64_t run(const std::uint64_t* entry, std::uint64_t* exit) {
    node_ = static_cast<std::uint32_t>(*entry);
    rows_.for_each_place([&](const record_view& record, const graph_place<Context>& here) {
      // Only a wrong guess at the entry can be a node that fails.
      if (here.position == 0 || (node_ != done && here.level(node_) == 0)) node_ = searching;
      if (node_ != done) walk_past(record, here);
    });
    *exit = node_;
    return matches_;
  }

 private:
  static constexpr std::uint32_t searching = graph_node::fail;
  static constexpr std::uint32_t done = absent;  ///< With the subject.

  VYRE_HOST_DEVICE void walk_past(const record_view& record, const graph_place<Context>& here) {
    std::uint32_t entry = job_.graph.entry;
    VYRE_ROLLED
    for (bool reads = false; !reads && node_ != done;) {
      if (node_ == searching) {
        if (!rows_.begins_match(entry, here)) return;
        node_ = entry;
        entry = job_.graph.nonempty_entry;  // If the search comes here again, this match was empty.
        begin_match(record, here.position);
      }
      if (node_ == graph_node::accept) {
        if (writes()) out_.table.spans[out_.first_match + latest()].end = here.position;
        node_ = only_first_ ? done : searching;
        continue;
      }
      const graph_node own = rows_.node(node_);
      if (out_.groups != 0) save_groups(own, here);
      const graph_edge way = rows_.edge_from(node_, own, here);
      node_ = way.target;
      reads = way.reads;
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool writes() const { return out_.table.spans != nullptr; }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t latest() const {
    return out_.matches_before[chunk_] + matches_ - 1;
  }

  VYRE_HOST_DEVICE void begin_match(const record_view& record, std::uint64_t position) {
    ++matches_;
    if (!writes()) return;
    const std::uint64_t place = out_.first_match + latest();
    out_.table.spans[place].start = position;
    out_.table.spans[place].id = job_.rule.id;
    if (out_.table.records != nullptr) out_.table.records[place] = record.number;
    if (out_.table.group_offsets != nullptr)
      out_.table.group_offsets[place + 1] = out_.first_group + (latest() + 1) * out_.groups;
    for (std::uint32_t group = 0; group < out_.groups; ++group)
      out_.groups_of(latest())[group] = {group_span::unset, group_span::unset};
  }

  VYRE_HOST_DEVICE void save_groups(const graph_node& own, const graph_place<Context>& here) {
    rows_.for_each_save(own, here, [&](std::uint32_t slot, std::uint64_t position) {
      walk_output::slot_in(
          matches_ == 0 ? out_.late_groups + chunk_ * out_.groups : out_.groups_of(latest()),
          slot) = position;
    });
  }

  const bimachine_job& job_;
  liveness<Context>& rows_;
  const walk_output& out_;
  std::uint64_t chunk_;
  bool only_first_;
  std::uint32_t node_ = searching;
  std::uint64_t matches_ = 0;
};

}  // namespace vyre::scan::detail::perl
