// How an analysis's `modify` adds to an e-graph. It is called twice for each class, to count its
// edits and then to write them, so it must do the same both times.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/constant.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/detail/graph_index.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph {
namespace detail {

/// So many edits, or the place of a class's first among all.
struct edit_counts {
  std::uint32_t rows = 0;
  std::uint32_t children = 0;
  std::uint32_t unions = 0;
};

/// Null while edits are counted. New row i is alone in the ith class after the graph's.
struct edit_arrays {
  packed_row* rows = nullptr;
  class_id* children = nullptr;   ///< The graph's, and then the new.
  constant* constants = nullptr;  ///< For each new row. The host gives a constant its operator.
  class_pair* unions = nullptr;
};

}  // namespace detail

/// Only what the e-graph lacks is an edit. Saturation closes the e-graph and analyses it again
/// until there is none.
class class_editor {
 public:
  VYRE_HOST_DEVICE class_editor(const detail::indexed_graph& index, class_id id,
                                const detail::edit_arrays& out, detail::edit_counts first)
      : index_{index}, id_{id}, out_{out}, first_row_{first.rows}, next_{first} {}

  [[nodiscard]] VYRE_HOST_DEVICE const image_view& graph() const { return index_.graph; }
  [[nodiscard]] VYRE_HOST_DEVICE class_id id() const { return id_; }

  /// The class of a node, which is added if it is new. A new class is only for this editor's calls.
  VYRE_HOST_DEVICE class_id add(operator_id op, span<const class_id> children = {}) {
    is_sound_ = is_sound_ && op < graph().operator_count;
    for (const class_id child : children) is_sound_ = is_sound_ && is_class(child);
    if (!is_sound_) return id_;
    if (children.empty() && index_.constant_of_leaf(op).exists())
      op = index_.constants.canonical[op];
    const class_id found = index_.find_class(op, children);
    return found != none ? found : add_row(op, children, {});
  }

  /// Merges another class with this one.
  VYRE_HOST_DEVICE void unite(class_id other) {
    is_sound_ = is_sound_ && is_class(other);
    if (!is_sound_ || other == id_) return;
    if (out_.unions != nullptr) out_.unions[next_.unions] = {id_, other};
    ++next_.unions;
  }

  /// Gives this class the constant's leaf, if the constant exists.
  VYRE_HOST_DEVICE void unite(const constant& value) {
    if (value.exists() && !(value == index_.constant_of(id_))) unite(add_row(none, {}, value));
  }

  /// For the library, not for users.
  [[nodiscard]] VYRE_HOST_DEVICE detail::edit_counts end() const { return next_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_sound() const { return is_sound_; }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE bool is_class(class_id id) const {
    const std::uint32_t old = graph().class_count();
    return id < old || (id - old >= first_row_ && id - old < next_.rows);
  }

  VYRE_HOST_DEVICE class_id add_row(operator_id op, span<const class_id> children,
                                    const constant& value) {
    const class_id owner = graph().class_count() + next_.rows;
    const auto arity = static_cast<std::uint32_t>(children.size());
    if (out_.rows != nullptr) {
      const auto first = static_cast<std::uint32_t>(graph().children.size() + next_.children);
      out_.rows[next_.rows] = {owner, op, first, arity};
      out_.constants[next_.rows] = value;
      for (std::uint32_t child = 0; child < arity; ++child)
        out_.children[first + child] = children[child];
    }
    ++next_.rows;
    next_.children += arity;
    return owner;
  }

  const detail::indexed_graph& index_;
  class_id id_;
  detail::edit_arrays out_;
  std::uint32_t first_row_;
  detail::edit_counts next_;
  bool is_sound_ = true;
};

}  // namespace vyre::egraph
