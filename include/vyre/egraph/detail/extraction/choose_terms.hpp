// The three loops of an extraction, with their scratch memory: the least costs, the row that each
// class takes, and the classes of the roots' terms.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/egraph/detail/extraction/choose.hpp>
#include <vyre/egraph/detail/extraction/least_costs.hpp>
#include <vyre/egraph/detail/extraction/signed_costs.hpp>
#include <vyre/egraph/detail/use_index.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph::detail {

/// Cycles are looked for after this many steps, and then after twice as many each time.
inline constexpr std::uint32_t first_signed_steps = 8;
inline constexpr std::uint32_t most_signed_steps = std::uint32_t{1} << 30U;

/// What the loops leave, for each class.
struct chosen_terms {
  buffer<cost_key> least;
  buffer<choice> choices;
  buffer<std::uint32_t> marks;
};

/// Synchronises only if `is_signed`, which says that some cost is negative.
template <class Policy, class Backend>
chosen_terms choose_terms(const Backend& backend, bulk<Backend>& primitives,
                          const image_view& graph, span<const class_id> roots,
                          const double* own_costs, bool is_signed) {
  const std::uint64_t rows = graph.rows();
  const std::uint64_t classes = graph.class_count();

  use_lists users{backend, primitives, graph};
  const use_index uses = users.view();

  chosen_terms chosen{filled<cost_key>(backend, classes, 0xFF),
                      filled<choice>(backend, classes, 0xFF),
                      filled<std::uint32_t>(backend, classes, 0)};
  auto of_rows = filled<std::uint32_t>(backend, 3 * rows, 0);
  auto of_classes = filled<std::uint32_t>(backend, 7 * classes, 0);
  buffer<long_segment> entries{
      backend, expansion<Policy::warp_uses>::list_room(classes, graph.children.size())};
  buffer<std::byte> records{backend, phase_scratch_bytes};
  const auto class_array = [&](std::uint64_t index) { return of_classes.data() + index * classes; };
  const auto run = [&](const auto& machine) {
    const std::uint64_t blocks = min<std::uint64_t>(
        max(rows, roots.size()) / Policy::rows_for_block + 1, Policy::max_blocks);
    run_phases<Policy::block_threads>(backend, blocks, machine, records.data());
  };

  const worklist<Policy> list{class_array(5), graph.class_count(), {entries.data()}};
  const priced_graph priced{graph, uses, own_costs, chosen.least.data(), of_rows.data()};
  const auto choose = [&] {
    backend.fill_bytes(of_rows.view().first(rows), 0);
    run(worklist_machine<Policy, choose_rows>{list, {priced, chosen.choices.data(), is_signed}});
  };
  if (is_signed) {
    auto offers = filled<std::uint64_t>(backend, classes, 0xFF);
    for (std::uint32_t steps = first_signed_steps;; steps = min(2 * steps, most_signed_steps)) {
      run(worklist_machine<Policy, relax_costs>{
          list, {priced, of_rows.data(), class_array(0), offers.data(), steps}});
      choose();
      for_each_index(backend, classes, mark_unbounded{chosen.least.data(), chosen.choices.data()});
      if (inspect(backend, rows, count_cheaper_rows{priced}).sum == 0) break;
      backend.fill_bytes(of_rows.view().first(rows), 0);
      backend.fill_bytes(of_classes.view().first(classes), 0);
      backend.fill_bytes(chosen.choices.view(), 0xFF);
    }
  } else {
    run(cost_machine<Policy>{.list = list,
                             .tables = {priced, of_rows.data() + rows, of_rows.data() + 2 * rows,
                                        class_array(0), class_array(1), class_array(2)},
                             .parked = class_array(3),
                             .gathered = class_array(4)});
    choose();
  }
  run(worklist_machine<Policy, mark_terms>{
      list, {graph, roots, chosen.choices.data(), chosen.marks.data()}});
  return chosen;
}

}  // namespace vyre::egraph::detail
