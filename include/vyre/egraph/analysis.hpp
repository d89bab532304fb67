// Analyses: a value for each class, worked out on the device from the leaves up. An analysis is a
// trivially copyable type with VYRE_HOST_DEVICE members:
//
//   value        trivially copyable, with ==. `value{}` says that nothing is known
//   make(node)   what one node shows of its class. It never knows less when a child knows more
//   merge(a, b)  what two values show together: commutative, associative and idempotent
//   modify(editor, values)    optional: what else the editor's class equals
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/egraph/constant.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph {

/// What `make` is shown.
template <class Value>
class node {
 public:
  VYRE_HOST_DEVICE node(const image_view& graph, row_id row, const Value* values,
                        const egraph::constant* constants)
      : op_{graph.operators[row]},
        children_{graph.children_of(row)},
        values_{values},
        constants_{constants} {}

  [[nodiscard]] VYRE_HOST_DEVICE operator_id op() const { return op_; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t arity() const {
    return static_cast<std::uint32_t>(children_.size());
  }
  /// What is known so far of a child's class.
  [[nodiscard]] VYRE_HOST_DEVICE const Value& child(std::uint32_t index) const {
    return values_[children_[index]];
  }
  /// Nothing, unless it is a constant's leaf.
  [[nodiscard]] VYRE_HOST_DEVICE egraph::constant constant() const {
    return children_.empty() ? constants_[op_] : egraph::constant{};
  }

 private:
  operator_id op_;
  span<const class_id> children_;
  const Value* values_;
  const egraph::constant* constants_;
};

template <class Analysis, class Value = typename Analysis::value>
concept analysis = std::is_trivially_copyable_v<Analysis> && std::is_trivially_copyable_v<Value> &&
                   requires(const Analysis& own, const node<Value>& one, const Value& value) {
                     { own.make(one) } -> std::convertible_to<Value>;
                     { own.merge(value, value) } -> std::convertible_to<Value>;
                     { value == Value{} } -> std::convertible_to<bool>;
                   };

/// In place of an analysis.
struct no_analysis {
  struct value {};
};

}  // namespace vyre::egraph
