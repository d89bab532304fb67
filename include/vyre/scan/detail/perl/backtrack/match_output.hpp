// Where a chunk's matches go. Their places in the table are known only once all are counted, so
// they wait in the chunk's *stage*. A chunk whose stage is too small is searched again.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/backtrack/chunk_search.hpp>
#include <vyre/scan/detail/perl/results/table_arrays.hpp>

namespace vyre::scan::detail::perl {

struct match_output {
  search_job job;
  bool has_groups;
  offset* stages;
  std::uint64_t stage_words;
  // These are known once the matches are counted.
  const std::uint64_t* first_matches = nullptr;  ///< By task.
  const std::uint64_t* first_groups = nullptr;   ///< By rule.
  table_arrays table{};

  [[nodiscard]] VYRE_HOST_DEVICE bool has_room(const chunk_task& task,
                                               std::uint64_t matches) const {
    return matches * (2 + slots_of(task)) <= stage_words;
  }

  /// `start` counts from the chunk's entry.
  VYRE_HOST_DEVICE void stage(const chunk_task& task, std::uint32_t index, std::uint64_t start,
                              found_match found) const {
    if (!has_room(task, index + 1)) return;
    offset* const words = staged(task, index);
    words[0] = static_cast<offset>(start);
    words[1] = found.size;
    for (std::uint32_t slot = 0; slot < slots_of(task); ++slot) words[2 + slot] = found.slots[slot];
  }

  VYRE_HOST_DEVICE void write(const chunk_task& task, std::uint32_t index,
                              const record_view& record, std::uint64_t start,
                              found_match found) const {
    const std::uint64_t place = first_matches[task.number] + index;
    start -= record.first_start;
    const auto offset_of = [&](offset held) {
      return held == unset_slot ? group_span::unset : start + static_cast<std::uint64_t>(held);
    };
    table.spans[place] = {start, offset_of(found.size), task.rule.id};
    if (table.records != nullptr) table.records[place] = record.number;
    if (!has_groups) return;
    std::uint64_t group = first_groups[task.rank] +
                          (place - first_matches[task.number - task.chunk]) * task.rule.groups;
    for (std::uint32_t slot = 0; slot < slots_of(task); slot += 2)
      table.groups[group++] = {offset_of(found.slots[slot]), offset_of(found.slots[slot + 1])};
    table.group_offsets[place + 1] = group;
  }

  /// For `for_each_index`: from a task's stage to the table.
  VYRE_HOST_DEVICE void operator()(std::uint64_t number) const {
    const chunk_result result = job.results[number];
    const chunk_task task = job.task(number);
    if (result.matches == 0 || !has_room(task, result.matches)) return;
    record_view record = job.input.holder_of(result.entry);
    for (std::uint32_t index = 0; index < result.matches; ++index) {
      const offset* const words = staged(task, index);
      const std::uint64_t start = result.entry + static_cast<std::uint64_t>(words[0]);
      while (start >= record.end_start()) record = job.input[record.number + 1];
      write(task, index, record, start, {words[1], words + 2});
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t slots_of(const chunk_task& task) const {
    return has_groups ? 2 * task.rule.groups : 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE offset* staged(const chunk_task& task, std::uint64_t index) const {
    return stages + task.number * stage_words + index * (2 + slots_of(task));
  }
};

}  // namespace vyre::scan::detail::perl
