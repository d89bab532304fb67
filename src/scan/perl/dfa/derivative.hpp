// A DFA's state is a *list* of the ways that the backtracker could still take, in its order. A way
// has the level that a bimachine would give it, and a list has that of its first way whose level
// is not 0. The *derivative* is what is left of a list after one symbol.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vyre/scan/detail/tables/attempt_dfa.hpp>

#include "scan/perl/code/graph_writer.hpp"
#include "scan/perl/dfa/rule_symbols.hpp"

namespace vyre::scan::detail::perl {

enum class way_kind : std::uint16_t {
  node,     ///< Goes on at node `value` of the graph.
  matched,  ///< Level 1.
  behind,   ///< No way, but symbol `value`. It ends a state's key.
  // Each of these is followed by `value` tokens, which are a list.
  open,       ///< One level less than the list, but not below 0.
  close,      ///< One level more.
  condition,  ///< It stands only at the head of the next two.
  ahead,      ///< The rest of the list, if the condition's level is not 0.
  not_ahead,
};

/// The first token of a way.
struct way_token {
  /// Of all but a `node` and a `matched`, and of those in a condition.
  static constexpr std::uint16_t no_history = UINT16_MAX;

  way_kind kind;
  std::uint16_t history;
  std::uint32_t value;
};

struct derivative {
  std::vector<way_token> list;      ///< Its histories are numbered in the order of their first use.
  std::vector<history_step> event;  ///< It is empty if each is the history that had its number.
};

class differentiator {
 public:
  /// For a rule without groups in a lookahead. `image` and `symbols` must outlive it.
  differentiator(const code_image& image, const rule_code& rule, graph_image graph,
                 const rule_symbols& symbols);

  [[nodiscard]] std::vector<way_token> entry(bool may_be_empty) const;

  /// Whether the derivative may depend on the symbol behind.
  [[nodiscard]] bool looks_back(std::span<const way_token> list) const;

  /// Nothing if it is too large, or needs more of the text behind than one symbol.
  [[nodiscard]] std::optional<derivative> derive(std::span<const way_token> list,
                                                 std::uint16_t behind, std::uint16_t ahead);

  /// Of the last derivative.
  [[nodiscard]] std::uint32_t steps() const { return steps_; }

 private:
  struct new_list {
    std::uint64_t number;
    std::vector<way_token> tokens{};
    bool is_sure = false;  ///< Its level is not 0, so any later way would be of no use.
  };

  [[nodiscard]] new_list begin_list() { return {++lists_}; }
  [[nodiscard]] bool takes_step();

  void add_derivatives(std::span<const way_token> list, new_list& out);
  void add_from_node(std::uint32_t number, std::uint16_t history, new_list& out);
  [[nodiscard]] std::uint16_t with_slot(std::uint16_t history, std::uint32_t slot);

  void add_way(std::span<const way_token> way, new_list& out);
  void add_ways(std::span<const way_token> list, new_list& out);
  void add_scope(way_kind kind, std::vector<way_token> inner, new_list& out);
  void add_guarded(way_kind kind, const new_list& condition, const new_list& rest, new_list& out);

  [[nodiscard]] derivative number_histories(std::vector<way_token> list) const;

  const code_image& image_;
  const rule_symbols& symbols_;
  graph_image graph_;
  std::uint32_t end_slot_;
  // By node.
  std::vector<bool> is_sure_;
  std::vector<bool> looks_back_;
  std::vector<std::uint64_t> last_lists_;  // The latest to which its ways were added.

  std::uint64_t lists_ = 0;
  std::uint16_t behind_ = 0;
  std::uint16_t ahead_ = 0;
  std::uint32_t steps_ = 0;
  bool is_given_up_ = false;
  std::vector<history_step> histories_;  // The old ones, and then each with one more slot.
};

}  // namespace vyre::scan::detail::perl
