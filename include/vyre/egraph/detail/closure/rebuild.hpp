// From loose rows and unions to a closed image: the closure's loop, and then the numbering of what
// is left, which depends only on the order of the input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/detail/closure/machine.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// What a closure consumes. The buffers may be larger than the counts.
struct loose_rows {
  buffer<packed_row> rows;
  buffer<class_id> children;
  buffer<class_id> parents;  ///< The unions so far.
  std::uint32_t row_count = 0;
  std::uint32_t child_count = 0;
  std::uint32_t class_count = 0;
  std::uint32_t operator_count = 0;

  /// Copies an image, with room for more.
  template <class Backend>
  static loose_rows of(const Backend& backend, const image_view& graph, std::uint64_t more_rows = 0,
                       std::uint64_t more_children = 0) {
    loose_rows loose{{backend, graph.rows() + more_rows},
                     {backend, graph.children.size() + more_children},
                     {backend, graph.class_count() + more_rows},
                     graph.rows(),
                     static_cast<std::uint32_t>(graph.children.size()),
                     graph.class_count(),
                     graph.operator_count};
    for_each_index(backend, graph.rows(), pack_rows{graph, loose.rows.data()});
    backend.copy_on_device(graph.children, loose.children.view().first(graph.children.size()));
    for_each_index(backend, graph.class_count(), write_indices{loose.parents.data()});
    return loose;
  }

  /// Counts in what has been written to that room. The new classes start apart.
  template <class Backend>
  void append(const Backend& backend, std::uint32_t more_rows, std::uint32_t more_children,
              std::uint32_t more_classes) {
    row_count += more_rows;
    child_count += more_children;
    class_count += more_classes;
    if (parents.size() < class_count) parents = {backend, class_count};
    for_each_index(backend, class_count, write_indices{parents.data()});
  }
};

/// What a history needs of a closure.
struct closure_log {
  buffer<std::uint64_t> retirements;  ///< As in `congruence`, and all ones at first.
  buffer<row_id> origins;             ///< For each row of the result, the loose one.
};

/// Leaves the closure in `loose.parents`. The result leads from each row to a live duplicate.
template <class Policy, class Backend>
buffer<row_id> run_closure(const Backend& backend, loose_rows& loose, std::uint64_t* retirements) {
  using machine = closure_machine<Policy>;
  const std::uint64_t rows = loose.row_count;
  const std::uint64_t classes = loose.class_count;
  const std::uint64_t blocks =
      min<std::uint64_t>(max(rows, classes) / Policy::rows_for_block + 1, Policy::max_blocks);
  buffer<row_id> duplicates{backend, rows};
  buffer<std::uint64_t> slots{backend, hash_index::size_for(rows)};
  buffer<std::uint32_t> of_rows{backend, rows + loose.child_count / widest_prompt_row};
  buffer<row_id> uses{backend, loose.child_count};
  buffer<std::uint32_t> of_classes{backend, 5 * classes + 1};
  buffer<long_segment> list{backend, machine::balancer_type::list_room(classes, loose.child_count)};
  buffer<std::uint64_t> block_sums{backend, blocks};
  buffer<std::byte> records{backend, phase_scratch_bytes};
  const auto class_array = [&](std::uint64_t index) { return of_classes.data() + index * classes; };

  const congruence graph{.rows = loose.rows.data(),
                         .children = loose.children.data(),
                         .labels = class_array(0),
                         .classes = {loose.parents.data()},
                         .duplicates = {duplicates.data()},
                         .table = {slots.data(), slots.size()},
                         .signature_mask = signature_mask(Policy::signature_bits),
                         .retirements = retirements};
  const machine closure{.graph = graph,
                        .rows = loose.row_count,
                        .classes = loose.class_count,
                        .uses = {class_array(4), uses.data()},
                        .next_member = class_array(1),
                        .last_rounds = of_rows.data(),
                        .absorbed = class_array(2),
                        .relabelled = class_array(3),
                        .postponed = of_rows.data() + rows,
                        .balancer = {list.data()},
                        .block_sums = block_sums.data()};
  run_phases<Policy::block_threads>(backend, blocks, closure, records.data());
  return duplicates;
}

/// Of congruent rows the first stands for all. `firsts` is indexed by their live duplicate.
struct find_first_duplicates {
  union_find duplicates;
  row_id* firsts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t row) const {
    row_id* const first = firsts + duplicates.find(ctx, static_cast<row_id>(row));
    if (row < relaxed::load(ctx, first)) relaxed::lower(ctx, first, static_cast<row_id>(row));
  }
};

/// What is left. Flags are laid end to end, so that one prefix sum numbers both rows and classes.
struct survivors {
  const packed_row* rows;
  std::uint32_t row_count;
  std::uint32_t class_count;
  union_find duplicates;
  const row_id* firsts;
  union_find classes;
  std::uint32_t* flags;

  template <class Context>
  VYRE_HOST_DEVICE row_id first_duplicate(Context& ctx, std::uint64_t row) const {
    return firsts[duplicates.find(ctx, static_cast<row_id>(row))];
  }
};

struct flag_survivors : survivors {
  std::uint32_t* child_count;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    std::uint32_t children = 0;
    stride_over(ctx, row_count, [&](std::uint64_t row) {
      const bool stays = first_duplicate(ctx, row) == row;
      flags[row] = stays ? 1 : 0;
      children += stays ? rows[row].arity : 0;
    });
    stride_over(ctx, std::uint64_t{class_count} + 1, [&](std::uint64_t id) {
      flags[row_count + id] = id < class_count && classes.parents[id] == id ? 1 : 0;
    });
    relaxed::add_from_warp(ctx, child_count, children);
  }
};

struct list_survivors : survivors {
  row_id* kept;
  class_id* class_map;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    if (index < row_count && flags[index] != flags[index + 1])
      kept[flags[index]] = static_cast<row_id>(index);
    if (index < class_count)
      class_map[index] =
          flags[row_count + classes.find(ctx, static_cast<class_id>(index))] - flags[row_count];
  }
};

/// Sets `to[origins[i]]` to i.
struct invert_order {
  const std::uint32_t* origins;
  std::uint32_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    to[origins[index]] = static_cast<std::uint32_t>(index);
  }
};

struct map_retired_rows : survivors {
  row_id* row_map;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t row) const {
    const row_id first = first_duplicate(ctx, row);
    if (first != row) row_map[row] = row_map[first];
  }
};

/// Synchronises once.
template <class Policy, class Backend>
closed_image rebuild(const Backend& backend, bulk<Backend>& primitives, loose_rows loose,
                     bool with_row_map, closure_log* log = nullptr) {
  const std::uint32_t rows = loose.row_count;
  const std::uint32_t classes = loose.class_count;
  buffer<row_id> duplicates =
      run_closure<Policy>(backend, loose, log != nullptr ? log->retirements.data() : nullptr);
  auto firsts = filled<row_id>(backend, rows, 0xFF);
  buffer<std::uint32_t> flags{backend, std::uint64_t{rows} + classes + 1};
  auto totals = filled<std::uint32_t>(backend, 3, 0);
  const survivors left{loose.rows.data(),   rows,          classes,
                       {duplicates.data()}, firsts.data(), {loose.parents.data()},
                       flags.data()};
  for_each_index(backend, rows, find_first_duplicates{left.duplicates, firsts.data()});
  backend.launch(striding_grid(backend, flags.size()), flag_survivors{left, totals.data()});
  primitives.exclusive_scan(flags, flags.view());
  backend.copy_on_device(flags.view().subspan(rows, 1), totals.view().subspan(1, 1));
  backend.copy_on_device(flags.view().subspan(std::uint64_t{rows} + classes, 1),
                         totals.view().subspan(2, 1));
  std::uint32_t counts[3] = {};
  backend.copy_to_host(totals.view(), counts);
  const auto [children_left, rows_left, rows_and_classes_left] = counts;

  closed_image closed{{}, {backend, classes}, {}};
  buffer<row_id> kept{backend, rows_left};
  for_each_index(backend, max(rows, classes),
                 list_survivors{left, kept.data(), closed.class_map.data()});
  flags = {};
  loose.parents = {};
  const row_source source{loose.rows.data(),
                          loose.children.data(),
                          kept.data(),
                          closed.class_map.data(),
                          rows_left,
                          children_left,
                          rows_and_classes_left - rows_left,
                          loose.operator_count};
  buffer<row_id> origins;
  closed.graph =
      image{arrange(backend, primitives, source, signature_mask(Policy::signature_bits), origins)};
  if (with_row_map) {
    closed.row_map = {backend, rows};
    for_each_index(backend, rows_left, invert_order{origins.data(), closed.row_map.data()});
    for_each_index(backend, rows, map_retired_rows{left, closed.row_map.data()});
  }
  if (log != nullptr) log->origins = std::move(origins);
  return closed;
}

}  // namespace vyre::egraph::detail
