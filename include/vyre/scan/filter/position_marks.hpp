// Gathers a rule's positions into a list without repeats, round after round.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/sparse_automaton.hpp>

namespace vyre::scan::detail {

class position_marks {
 public:
  explicit position_marks(std::size_t positions) : rounds_(positions) {}

  /// Forgets all marks, in constant time. It comes before the first `add`.
  void begin_round() { ++round_; }

  [[nodiscard]] bool has(std::uint32_t position) const { return rounds_[position] == round_; }

  /// Appends `position` to `list`, unless this round has met it.
  void add(std::uint32_t position, lean_vector<std::uint32_t>& list) {
    if (!has(position)) list.push_back(position);
    rounds_[position] = round_;
  }

  void add_successors(const sparse_automaton& edges, std::uint32_t from,
                      lean_vector<std::uint32_t>& list) {
    for (const std::uint32_t to : edges.follow(from)) add(to, list);
  }

 private:
  lean_vector<std::uint32_t> rounds_;  // By position: the last that met it.
  std::uint32_t round_ = 0;
};

}  // namespace vyre::scan::detail
