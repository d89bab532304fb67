// The wording of the e-graphs' errors.

#include <string>

#include <vyre/core/error.hpp>
#include <vyre/egraph/buckets.hpp>
#include <vyre/egraph/detail/extraction/passes.hpp>
#include <vyre/egraph/detail/saturation/saturation.hpp>
#include <vyre/egraph/detail/view_checks.hpp>
#include <vyre/egraph/image.hpp>

namespace vyre::egraph {

void detail::require_within(std::uint64_t count, std::uint64_t limit, const char* what) {
  if (count <= limit) return;
  throw error{
      errc::limit_exceeded, what,
      "there are " + std::to_string(count) + ", and an e-graph holds " + std::to_string(limit),
      "split the e-graph"};
}

void detail::throw_no_such_class(const char* array, std::uint64_t index, std::uint32_t classes) {
  throw error{errc::invalid_argument, element_name(array, index), "there is no such class",
              "pass class ids below " + std::to_string(classes)}
      .at_item(index);
}

void detail::pack_nodes::refuse(std::uint64_t first_bad) const {
  const std::uint64_t node = first_bad / faults;
  const auto kind = static_cast<fault>(first_bad % faults);
  const char* const names[] = {"classes", "operators", "child_offsets", "children"};
  const std::string place = std::string{names[kind]} + ", node " + std::to_string(node);
  if (kind == in_offsets) {
    throw error{errc::invalid_argument, place,
                "its children end before they start, or past the " +
                    std::to_string(nodes.children.size()) + " that there are",
                "give offsets that never decrease"}
        .at_item(node);
  }
  throw error{errc::invalid_argument, place,
              "an id is not below " +
                  std::to_string(kind == in_operator ? nodes.operator_count : nodes.class_count),
              kind == in_operator ? "count every operator in operator_count"
                                  : "count every class in class_count"}
      .at_item(node);
}

void detail::view_fault::refuse(std::uint64_t first_bad, const char* cause, const char* remedy) {
  static constexpr const char* words[kinds][3] = {
      {"class_offsets, class ", "the offsets do not rise from 0 to the number of rows",
       "give each class's first row, and then the number of rows"},
      {"classes, row ", "there is no such class", "give class_offsets an entry for every class"},
      {"classes, row ", "class_offsets puts the row in another class", "group the rows by class"},
      {"operators, row ", "it is not below operator_count",
       "count every operator in operator_count"},
      {"child_offsets, row ", "it is past the end of children", "keep the range within children"},
      {"child_counts, row ", "the range runs past the end of children",
       "keep the range within children"},
      {"child_offsets, row ", "the children start before those of the last row end",
       "give each row a range of its own, in the order of the rows"},
      {"children, row ", "there is no such class", "give class_offsets an entry for every class"},
      {"signatures, row ", "it is not that of the row's operator and children",
       "fill the column with egraph::signature, under the same policy"}};
  const std::uint64_t index = first_bad / kinds;
  const auto& own = words[first_bad % kinds];
  throw error{errc::invalid_argument, own[0] + std::to_string(index),
              cause != nullptr ? cause : own[1], remedy != nullptr ? remedy : own[2]}
      .at_item(index);
}

void detail::refuse_cost_or_root(const image_view& graph, std::uint64_t first_bad) {
  if (first_bad >= graph.rows())
    throw_no_such_class("roots", first_bad - graph.rows(), graph.class_count());
  throw error{errc::invalid_argument, "cost, row " + std::to_string(first_bad),
              "it is minus infinity or not a number", "give each node a number, or infinity"}
      .at_item(first_bad);
}

void detail::publish_classes::refuse(std::uint64_t first_bad) {
  const std::uint64_t root = first_bad / faults;
  const auto refusal = [&](errc code, const char* cause, const std::string& remedy) {
    return error{code, element_name("roots", root), cause, remedy + ", or leave this root out"}
        .at_item(root);
  };
  switch (first_bad % faults) {
    case termless:
      throw refusal(errc::invalid_argument,
                    "the class has no finite term, as each of its nodes needs a cycle or an "
                    "empty class",
                    "add the missing leaf");
    case unbounded:
      throw refusal(errc::invalid_argument,
                    "the cost is unbounded, as a cycle of negative cost makes the class's terms "
                    "ever cheaper",
                    "raise the costs on that cycle");
    case too_costly:
      throw refusal(errc::overflow, "the class has terms, but the cheapest costs infinity",
                    "give its nodes finite costs, scale the costs down");
    default:
      throw refusal(errc::overflow, "the cheapest term's cost overflows to minus infinity",
                    "scale the costs down");
  }
}

void detail::require_usable(const saturation_options& options) {
  if (options.wave_nodes != 0 && options.seconds >= 0) return;
  throw error{errc::invalid_argument, "saturation_options",
              "wave_nodes is 0, or seconds is not a time",
              "leave the default, or pass a positive number"};
}

void detail::refuse_as_terms() {
  throw error{
      errc::invalid_argument, "history",
      "nodes that it has not seen are not terms, so their equalities would have no proof",
      "give each node a class of its own after its children's, and merge classes by unions"};
}

void detail::refuse_other_history() {
  throw error{errc::invalid_argument, "history", "it does not end at this e-graph",
              "pass it to every extend and saturate, each with the result of the one before"};
}

void detail::refuse_conflict(const constant& one, const constant& other) {
  throw error{errc::invalid_argument, "",
              "the constants " + to_string(one) + " and " + to_string(other) + " are in one class",
              "guard the rewrite that does not hold for them, or drop the union that equates them"};
}

void detail::refuse_edit(std::uint64_t id) {
  throw error{errc::invalid_argument, "modify, class " + std::to_string(id),
              "it names a class or an operator that does not exist",
              "use the e-graph's classes or those that `add` returned, and operators with names"};
}

void detail::refuse_unsettled_analysis(std::uint32_t rounds) {
  throw error{errc::invalid_argument, "analysis",
              "its values still change after " + std::to_string(rounds) + " rounds",
              "let `merge` only ever add knowledge, and round values so that they settle"};
}

void detail::refuse_ordinal(const char* place, std::uint64_t ordinal, std::uint64_t pairs) {
  throw error{errc::invalid_argument, place, "there is no pair " + std::to_string(ordinal),
              "use ordinals below " + std::to_string(pairs)};
}

row_pair pair_at(std::uint64_t rows, std::uint64_t ordinal) {
  if (rows > UINT32_MAX) {
    throw error{errc::overflow, "pair_at", std::to_string(rows) + " rows do not fit in 32 bits",
                "split the bucket"};
  }
  const auto size = static_cast<std::uint32_t>(rows);
  if (ordinal >= pair_count(size)) detail::refuse_ordinal("pair_at", ordinal, pair_count(size));
  return decode_pair(size, ordinal);
}

}  // namespace vyre::egraph
