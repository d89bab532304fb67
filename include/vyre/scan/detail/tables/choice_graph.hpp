// A rule's code with its counts written out, so that how a match goes on depends only on a node and
// an offset. That is what lets a bimachine decide each pair once.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/scan/detail/tables/perl_tables.hpp>

namespace vyre::scan::detail::perl {

enum class node_kind : std::uint8_t {
  fail,
  accept,  ///< The end of the rule, or of a lookahead.
  // These three read `operand` and go to `first`, or else go to `second`.
  byte,
  character,
  wide_character,  ///< Its `first` is a `rest`.
  rest,            ///< Reads what is left of a character.
  check,           ///< Tests assertion `operand`.
  fork,            ///< Tries `first`, and then `second`.
  save,            ///< To slot `operand`.
  open,            ///< An atomic group.
  close,
  ahead,  ///< Goes to `first` if `second` comes to an `accept`.
  not_ahead,
};

/// An edge that reads nothing leads to a lower number.
struct alignas(16) graph_node {
  static constexpr std::uint32_t fail = 0;
  static constexpr std::uint32_t accept = 1;

  node_kind kind;
  /// Where only the first way that leaves the scope counts. A `close` is outside its own.
  bool in_scope = false;
  std::uint32_t operand = 0;
  std::uint32_t first = fail;
  std::uint32_t second = fail;
};

struct choice_graph {
  const graph_node* nodes;
  std::uint32_t size;
  std::uint32_t entry;
  std::uint32_t nonempty_entry;  ///< For a match that must read something.

  const std::uint32_t* assertions;  ///< The instruction of each anchor, context and lookbehind.
  std::uint32_t assertion_count;
  std::uint32_t lookbehind_frames;  ///< The most that the backtracker needs for one.

  /// If a lookahead has groups: for each node its number among those in lookaheads, or `absent`.
  const std::uint32_t* lookahead_numbers;
  std::uint32_t lookahead_nodes;

  /// Of 64 bits, for a set of nodes.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t set_words() const { return (size + 63) / 64; }
};

struct compiled_graph {
  table_store memory;
  choice_graph graph;
};

/// For a rule that `has_graph()`.
[[nodiscard]] compiled_graph write_graph(const compiled_code& code, std::size_t rank,
                                         uploader device);

/// What a stream must keep of its text for a rule.
struct stream_needs {
  std::uint32_t lag;  ///< The last bytes, whose ends are not yet known.
  /// For a set of nodes. It is 0 if matches are so short that the history holds all that are open.
  std::uint32_t state_words;
};

/// Throws errc::unsupported if no stream can take the rule.
[[nodiscard]] stream_needs stream_needs_of(const compiled_code& code, std::size_t rank);

}  // namespace vyre::scan::detail::perl
