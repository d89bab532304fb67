// The links of an epoch's matches. While a history is kept, the kernel that applies matches only
// lists its unions. They are made here, and those that merged something are written down.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/detail/proof/recorder.hpp>
#include <vyre/egraph/detail/proof/spanning_forest.hpp>
#include <vyre/egraph/detail/saturation/candidates.hpp>
#include <vyre/parallel/phase_loop.hpp>

namespace vyre::egraph::detail {

/// Where the kernel that applies matches leaves what a record needs.
struct match_trail {
  row_id* rows = nullptr;  ///< For each key of the wave, the row that its instruction gave.
  append_queue<wanted_union> unions{};
};

/// Marks a new row's index in a record, until the epoch's rows are numbered.
inline constexpr std::uint32_t unnumbered = std::uint32_t{1} << 31U;

struct record_matches {
  join_tables tables;
  const matched_node* left_sides;
  std::uint32_t first_rewrite;
  node_numbering matched;
  std::uint32_t keys_for_match;

  // For each wave.
  candidates run{};
  span<const node_id> of_old_rows{};  ///< Of the graph that grows.
  const std::uint32_t* needed = nullptr;
  std::uint32_t needed_count = 0;
  const row_id* trail = nullptr;
  std::uint32_t* words = nullptr;
  std::uint64_t* words_taken = nullptr;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    warp_set::of_grid(ctx).warp_for_each(ctx, needed_count, Context::lanes, [&](std::uint32_t at) {
      partial_match match{};
      if (at != no_id) run.locate(tables, needed[at], match);
      const std::uint64_t size = at == no_id ? 0 : tables.rules[match.rule].record_words();
      const std::uint64_t first = take_from_warp(ctx, words_taken, size);
      if (at != no_id)
        write(match, trail + std::uint64_t{needed[at]} * keys_for_match, words + first);
    });
  }

 private:
  VYRE_HOST_DEVICE void write(const partial_match& match, const row_id* built,
                              std::uint32_t* out) const {
    const rule& own = tables.rules[match.rule];
    const auto oldest_at = [&](place where) {
      return matched.of_classes[tables.class_at(match, where)];
    };
    *out++ = first_rewrite + match.rule;
    for (std::uint32_t index = own.left_side.first; index < own.left_side.end; ++index) {
      const matched_node node = left_sides[index];
      *out++ = node.is_variable ? oldest_at(node.where)
                                : matched.of_rows[join_tables::row_at(match, node.where.atom)];
    }
    const auto old_rows = static_cast<row_id>(of_old_rows.size());
    for (std::uint32_t step = 0; step < own.instructions.size(); ++step) {
      const instruction next = tables.instructions[own.instructions.first + step];
      out[next.position] = next.variable.exists()   ? oldest_at(next.variable)
                           : built[step] < old_rows ? of_old_rows[built[step]]
                                                    : unnumbered | (built[step] - old_rows);
    }
  }
};

struct number_new_nodes {
  std::uint32_t* words;
  const std::uint32_t* ranks;
  node_id first_new;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (words[index] >= unnumbered) words[index] = first_new + ranks[words[index] - unnumbered];
  }
};

template <class Backend, class Policy>
class match_log {
 public:
  /// `matched` is the ancestry of the graph in `tables`.
  match_log(const Backend& backend, const join_tables& tables, const matched_node* left_sides,
            std::uint32_t first_rewrite, const ancestry& matched, std::uint32_t keys_for_match)
      : backend_{backend},
        writer_{tables, left_sides, first_rewrite, node_numbering::after(matched), keys_for_match},
        totals_{backend, 1},
        words_taken_{backend, 1},
        phases_{backend, phase_scratch_bytes} {}

  /// For the kernel of a wave, which `unite` follows.
  match_trail begin_wave(const candidates& wave) {
    writer_.run = wave;
    backend_.fill_bytes(totals_.view(), 0);
    return {
        grow(backend_, trail_, std::uint64_t{wave.count} * writer_.keys_for_match).data(),
        {grow(backend_, unions_, 2 * std::uint64_t{wave.count}).data(), &totals_.data()->wanted}};
  }

  /// `classes` are those of a graph that grows from `base`. Returns whether any two were merged.
  /// Synchronises.
  bool unite(union_find classes, std::uint64_t class_count, const ancestry& base) {
    const std::uint64_t room = writer_.run.count;
    backend_.fill_bytes(grow(backend_, lightest_, class_count), 0xFF);
    run_phases<Policy::block_threads>(
        backend_, min<std::uint64_t>(room / Policy::rows_for_block + 1, Policy::max_blocks),
        spanning_forest<Policy>{classes, unions_.data(), room, lightest_.data(),
                                grow(backend_, needed_, room).data(), totals_.data()},
        phases_.data());
    const forest_counts counted = read_element(backend_, totals_.data());
    if (counted.needed == 0) return false;

    backend_.fill_bytes(words_taken_.view(), 0);
    writer_.of_old_rows = base.of_rows;
    writer_.needed = needed_.data();
    writer_.needed_count = counted.needed;
    writer_.trail = trail_.data();
    writer_.words = links_.rewrites.emplace_back(backend_, counted.record_words).data();
    writer_.words_taken = words_taken_.data();
    backend_.launch(striding_grid(backend_, counted.needed), writer_);
    return true;
  }

  /// The links since the last call. `ranks` numbers the new rows.
  stage_links finish_epoch(const std::uint32_t* ranks, const ancestry& base) {
    for (buffer<std::uint32_t>& words : links_.rewrites)
      for_each_index(backend_, words.size(), number_new_nodes{words.data(), ranks, base.nodes});
    return std::exchange(links_, {});
  }

 private:
  Backend backend_;
  record_matches writer_;
  buffer<forest_counts> totals_;
  buffer<std::uint64_t> words_taken_;
  buffer<std::byte> phases_;
  buffer<row_id> trail_;
  buffer<wanted_union> unions_;
  buffer<std::uint64_t> lightest_;
  buffer<std::uint32_t> needed_;
  stage_links links_;
};

}  // namespace vyre::egraph::detail
