// Where a chunk's matches go. Their places in the table are known only once all are counted, so
// they wait in the chunk's *stage*. A chunk whose stage is too small is searched again.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/backtrack/chunk_search.hpp>
#include <vyre/scan/detail/perl/results/table_arrays.hpp>

namespace vyre::scan::detail::perl {

/// A staged match is its start and size, and then a pair for each group.
struct alignas(8) offset_pair {
  offset first;
  offset second;
};

struct match_output {
  search_job job;
  bool has_groups;
  offset_pair* stages;
  std::uint64_t stage_pairs;
  // These are known once the matches are counted.
  const std::uint64_t* first_matches = nullptr;  ///< By task.
  const std::uint64_t* first_groups = nullptr;   ///< By rule.
  table_arrays table{};

  [[nodiscard]] VYRE_HOST_DEVICE bool has_room(const chunk_task& task,
                                               std::uint64_t matches) const {
    return matches * pairs_of(task) <= stage_pairs;
  }

  /// `start` counts from the chunk's entry.
  VYRE_HOST_DEVICE void stage(const chunk_task& task, std::uint32_t index, std::uint64_t start,
                              found_match found) const {
    if (!has_room(task, index + 1)) return;
    offset_pair* pairs = staged(task, index);
    *pairs++ = {static_cast<offset>(start), found.size};
    for (std::uint32_t group = 0; group < groups_of(task); ++group)
      *pairs++ = {found.slots[2 * group], found.slots[2 * group + 1]};
  }

  VYRE_HOST_DEVICE void write(const chunk_task& task, std::uint32_t index,
                              const record_view& record, std::uint64_t start,
                              found_match found) const {
    start -= record.first_start;
    write_span(task, index, record.number, start, found.size);
    for (std::uint32_t group = 0; group < groups_of(task); ++group) {
      table.groups[first_group(task, index) + group] =
          group_at(start, {found.slots[2 * group], found.slots[2 * group + 1]});
    }
  }

  /// For `for_each_index`, with a warp for each task: from its stage to the table.
  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t thread) const {
    const auto lane = static_cast<std::uint32_t>(thread % Context::lanes);
    const std::uint32_t matches = job.results[thread / Context::lanes].matches;
    if (matches == 0) return;
    const chunk_task task = job.task(thread / Context::lanes);
    if (!has_room(task, matches)) return;
    const std::uint64_t entry = job.results[task.number].entry;
    const record_view first_record = job.input.holder_of(entry);
    record_view record = first_record;
    const auto start_of = [&](std::uint32_t index) {
      const std::uint64_t start = entry + static_cast<std::uint64_t>(staged(task, index)->first);
      job.input.move_to(record, start);
      return start - record.first_start;
    };
    for (std::uint32_t index = lane; index < matches; index += Context::lanes) {
      const std::uint64_t start = start_of(index);
      write_span(task, index, record.number, start, staged(task, index)->second);
    }
    const std::uint32_t groups = groups_of(task);
    record = first_record;
    for (std::uint32_t item = lane; item < matches * groups; item += Context::lanes) {
      const std::uint32_t index = item / groups;
      table.groups[first_group(task, 0) + item] =
          group_at(start_of(index), staged(task, index)[1 + item % groups]);
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t groups_of(const chunk_task& task) const {
    return has_groups ? task.rule.groups : 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t pairs_of(const chunk_task& task) const {
    return 1 + groups_of(task);
  }

  [[nodiscard]] VYRE_HOST_DEVICE offset_pair* staged(const chunk_task& task,
                                                     std::uint64_t index) const {
    return stages + task.number * stage_pairs + index * pairs_of(task);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_group(const chunk_task& task,
                                                           std::uint32_t index) const {
    const std::uint64_t earlier =
        first_matches[task.number] - first_matches[task.number - task.chunk] + index;
    return first_groups[task.rank] + earlier * task.rule.groups;
  }

  [[nodiscard]] VYRE_HOST_DEVICE static group_span group_at(std::uint64_t start,
                                                            offset_pair slots) {
    const auto offset_of = [&](offset held) {
      return held == unset_slot ? group_span::unset : start + static_cast<std::uint64_t>(held);
    };
    return {offset_of(slots.first), offset_of(slots.second)};
  }

  VYRE_HOST_DEVICE void write_span(const chunk_task& task, std::uint32_t index,
                                   std::uint32_t record, std::uint64_t start, offset size) const {
    const std::uint64_t place = first_matches[task.number] + index;
    table.spans[place] = {start, start + static_cast<std::uint64_t>(size), task.rule.id};
    if (table.records != nullptr) table.records[place] = record;
    if (has_groups) table.group_offsets[place + 1] = first_group(task, index + 1);
  }
};

}  // namespace vyre::scan::detail::perl
