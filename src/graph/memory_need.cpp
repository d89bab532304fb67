#include <vyre/graph/memory_need.hpp>

#include <algorithm>
#include <string>

#include <vyre/core/error.hpp>

namespace vyre::graph::detail {

scratch_shape::scratch_shape(traversal kind, graph_size size, mode way,
                             const scratch_tuning& tuning) {
  const std::uint64_t words = set_words(size.nodes);
  const bool steps = kind == traversal::step;
  if (way == mode::automatic) {
    queue_limit = steps ? words : std::max<std::uint64_t>(words, tuning.queue_edges);
  } else if (way == mode::queue_by_atomics || way == mode::queue_by_scan) {
    queue_limit = UINT64_MAX;
  }
  frontier_words = words;
  queue_room = static_cast<std::uint32_t>(std::min<std::uint64_t>(queue_limit, size.nodes));
  queues = steps ? 1 : 2;
  list_room = tuning.list_room;
  if (size.reverse && (way == mode::automatic || way == mode::dense_pull))
    entered_words = 2 * words;
  if (steps) {
    wide_words = queue_room != 0 ? tuning.max_blocks : 0;
  } else if (kind == traversal::batch) {
    set_words_of_labels = words;
    wide_words = 2 * std::uint64_t{size.nodes} + 64;
  } else {
    set_words_of_labels = 2 * words;
  }
  const std::uint64_t output_words =
      steps                      ? words
      : kind == traversal::batch ? 64 * words
                                 : std::uint64_t{size.nodes} * (kind == traversal::search ? 1 : 2);
  output_bytes = output_words * sizeof(std::uint32_t);
}

memory_need scratch_shape::need() const {
  return {.frontier = (frontier_words + queues * queue_room) * sizeof(std::uint32_t),
          .scratch = phase_scratch_bytes + sizeof(search_summary) +
                     list_room * sizeof(long_segment) +
                     (entered_words + set_words_of_labels) * sizeof(std::uint32_t) +
                     wide_words * sizeof(std::uint64_t),
          .output = output_bytes};
}

mode affordable_mode(traversal kind, graph_size size, mode wanted, const scratch_tuning& tuning,
                     std::uint64_t output_bytes, std::uint64_t free) {
  if (size.edges > tuning.max_edges) {
    throw error{
        errc::limit_exceeded, "traversal",
        "it would cover " + std::to_string(size.edges) + " edges",
        "keep to " + std::to_string(tuning.max_edges) + ", with a smaller graph or a shorter path"};
  }
  std::uint64_t bytes = 0;
  const mode choices[] = {wanted, mode::dense_push};
  for (const mode each : choices) {
    const memory_need need = scratch_shape{kind, size, each, tuning}.need();
    bytes = checked_add(need.frontier + need.scratch, output_bytes, "traversal");
    if (bytes <= free) return each;
  }
  throw error{errc::out_of_budget, "traversal",
              "its leanest mode needs " + std::to_string(bytes) + " bytes, and the budget has " +
                  std::to_string(free) + " left",
              "raise the budget, or free other buffers and plans"};
}

}  // namespace vyre::graph::detail
