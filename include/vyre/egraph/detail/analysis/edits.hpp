// Runs an analysis's `modify` on every class: once to count its edits, and if there are any, again
// to write them after a copy of the image. Prefix sums place them, so no thread's speed matters.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/class_editor.hpp>
#include <vyre/egraph/detail/analysis/fixed_point.hpp>
#include <vyre/egraph/detail/analysis/resident_constants.hpp>
#include <vyre/egraph/detail/proof/unions.hpp>

namespace vyre::egraph::detail {

template <class Analysis>
concept modifies =
    requires(const Analysis& own, class_editor& editor,
             span<const typename Analysis::value> values) { own.modify(editor, values); };

/// Three arrays of a count for each class and a 0, laid end to end so that one prefix sum places
/// all.
struct edit_places {
  std::uint32_t* sums;
  std::uint64_t stride;

  VYRE_HOST_DEVICE void count(std::uint64_t id, edit_counts made) const {
    sums[id] = made.rows;
    sums[stride + id] = made.children;
    sums[2 * stride + id] = made.unions;
  }

  [[nodiscard]] VYRE_HOST_DEVICE edit_counts before(std::uint64_t id) const {
    return {sums[id], sums[stride + id] - sums[stride], sums[2 * stride + id] - sums[2 * stride]};
  }
};

/// Finds the first class whose edits are unsound, and adds up the rest.
template <class Analysis>
struct edit_classes {
  Analysis analysis;
  span<const typename Analysis::value> values;
  indexed_graph index;
  edit_places places;
  edit_arrays out;
  bool writes;

  VYRE_HOST_DEVICE void operator()(std::uint64_t id, inspection& found) const {
    class_editor editor{index, static_cast<class_id>(id), out,
                        writes ? places.before(id) : edit_counts{}};
    analysis.modify(editor, values);
    if (writes) return;
    const edit_counts made = editor.end();
    places.count(id, made);
    found.require(editor.is_sound(), id);
    found.sum += std::uint64_t{made.rows} + made.children + made.unions;
  }
};

/// A fold's link starts at the row that gave its class the constant.
struct link_folds {
  indexed_graph index;
  edit_places places;
  const row_id* witnesses;
  const class_pair* unions;
  node_numbering numbering;
  axiom* links;

  VYRE_HOST_DEVICE void operator()(std::uint64_t number) const {
    const row_id row = witnesses[unions[number].one];
    axiom made{reason::fold, numbering.of_row(row), numbering.of_class(unions[number].other), {}};
    const span<const class_id> children = index.graph.children_of(row);
    made.operands[0] = leaf_of(children[0]);
    made.operands[1] = leaf_of(children[children.size() - 1]);
    links[number] = made;
  }

  [[nodiscard]] VYRE_HOST_DEVICE node_id leaf_of(class_id id) const {
    const row_id row = index.leaves[id].constant;
    return numbering.of_row(row != none ? row : index.graph.rows() + places.before(id).rows);
  }
};

[[noreturn]] void refuse_edit(std::uint64_t id);

/// The closure of the image with the edits, unless there are none. `why` is `fold` or `analysis`.
template <class Backend, class Policy, class Analysis>
std::optional<traced_image> apply_edits(recorder<Backend, Policy>& closer,
                                        resident_constants<Backend>& constants,
                                        const indexed_graph& index, const ancestry& base,
                                        const Analysis& analysis,
                                        const class_values<typename Analysis::value>& known,
                                        reason why) {
  const Backend& backend = closer.backend();
  const image_view& graph = index.graph;
  const std::uint64_t classes = graph.class_count();
  auto sums = filled<std::uint32_t>(backend, 3 * (classes + 1), 0);
  const edit_places places{sums.data(), classes + 1};
  edit_classes<Analysis> edit{analysis, known.values, index, places, {}, /*writes=*/false};
  const inspection found = inspect(backend, classes, edit);
  if (found.any_bad()) refuse_edit(found.first_bad);
  if (found.sum == 0) return std::nullopt;

  require_within(max<std::uint64_t>(graph.rows(), classes) + found.sum, max_ids, "rows");
  require_within(graph.children.size() + found.sum, max_children, "children");
  closer.primitives().exclusive_scan(sums, sums.view());
  const std::uint32_t rows = read_element(backend, sums.data() + places.stride);
  const std::uint32_t children = read_element(backend, sums.data() + 2 * places.stride) - rows;
  loose_rows loose = loose_rows::of(backend, graph, rows, children);
  buffer<constant> values{backend, rows};
  buffer<class_pair> unions{backend, found.sum - rows - children};
  edit.out = {loose.rows.data() + graph.rows(), loose.children.data(), values.data(),
              unions.data()};
  edit.writes = true;
  inspect(backend, classes, edit);
  loose.append(backend, rows, children, rows);

  stage_links links = unite_classes(closer, loose, base, unions, why);
  if (why == reason::fold) {
    for_each_index(backend, links.axioms.size(),
                   link_folds{index, places, known.witnesses.data(), unions.data(),
                              node_numbering::after(base), links.axioms.data()});
  }
  constants.name(edit.out.rows, values);
  loose.operator_count = constants.operator_count();
  return closer.close(std::move(loose), base, std::move(links));
}

}  // namespace vyre::egraph::detail
