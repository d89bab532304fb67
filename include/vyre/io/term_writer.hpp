// An extracted term as text that `parse_terms` reads back. Text is a tree, which can be
// exponentially larger than the DAG, so its length is known before any of it is made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/egraph/rewrite.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>

namespace vyre::io {
namespace detail {

/// `name` as an atom that reads back as itself.
[[nodiscard]] std::string spelled_atom(std::string_view name);

}  // namespace detail

/// A term as text. Throws errc::invalid_argument if an operator has no name.
[[nodiscard]] std::string term_text(const egraph::term& nodes, const name_table& operators);

/// Writes the terms of one choice of nodes. An object serves one thread at a time.
class term_writer {
 public:
  static constexpr std::uint64_t default_max_bytes = std::uint64_t{256} << 20U;

  /// `chosen` has a node of `graph` for each class, or `egraph::none`. Both must outlive this.
  term_writer(const host_egraph& graph, std::span<const egraph::row_id> chosen,
              const name_table& operators);

  /// The bytes of `text(root)`, or 2^62 if there are more. Each class is measured once. Throws
  /// errc::invalid_argument if a class below `root` has no chosen node, or is its own descendant.
  [[nodiscard]] std::uint64_t length(egraph::class_id root);

  /// Throws errc::limit_exceeded if it would be longer than `max_bytes`.
  [[nodiscard]] std::string text(egraph::class_id root,
                                 std::uint64_t max_bytes = default_max_bytes);

 private:
  [[nodiscard]] egraph::row_id node_of(egraph::class_id id, std::size_t depth) const;
  [[nodiscard]] bool is_wrapped_leaf(egraph::class_id root) const;

  const host_egraph* graph_;
  std::span<const egraph::row_id> chosen_;
  std::vector<std::uint64_t> lengths_;  // 0 until measured.
  std::vector<std::string> atoms_;
  std::vector<bool> needs_list_;
};

}  // namespace vyre::io
