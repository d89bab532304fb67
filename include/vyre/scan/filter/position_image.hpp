// Lays position automata out in words, for the sparse machine.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/byte_set.hpp>
#include <vyre/scan/filter/filter_data.hpp>
#include <vyre/scan/filter/min_cut.hpp>
#include <vyre/scan/filter/sparse_automaton.hpp>

namespace vyre::scan::detail {

class position_image {
 public:
  lean_vector<confirm_word> words;
  lean_vector<confirm_jump> further_jumps{{}};

  void add(const automaton& rule, const sparse_automaton& edges) {
    for (std::uint32_t first = 0; first < rule.size(); first += bits) {
      confirm_word& word = words.emplace_back();
      const std::uint32_t end = min(first + bits, rule.size());
      add_masks(word, std::span{rule.positions}.subspan(first, end - first));
      jump_lists_.clear();
      for (std::uint32_t position = first; position < end; ++position) {
        const regex::detail::position& own = rule.positions[position];
        const bool dominated = edges.is_dominated(position);
        if (!dominated) word.undominated |= bit_of(position);
        if (own.starts && !(dominated && rule.positions[edges.dominator(position)].starts)) {
          word.starts |= bit_of(position);
        }
        if (own.accepts) word.roles.accepts |= bit_of(position);
        add_edges(word, position, edges.follow(position));
      }
      link_jumps(word);
    }
  }

  /// For a rule whose two automata have been added.
  void mark_sides(const confirm_rule& rule, std::span<const cut_side> sides) {
    for (std::uint32_t position = 0; position < rule.positions; ++position) {
      const std::uint32_t mirrored = rule.mirror(position);
      confirm_word& word = words[rule.first_reversed_word() + mirrored / bits];
      if (sides[position] == cut_side::before) word.before_cut |= bit_of(mirrored);
      if (sides[position] == cut_side::on) word.on_cut |= bit_of(mirrored);
    }
  }

 private:
  static constexpr std::uint32_t bits = confirm_word::bits;

  static std::uint32_t bit_of(std::uint32_t position) { return 1U << (position % bits); }

  static void add_masks(confirm_word& word, std::span<const regex::detail::position> positions) {
    std::uint32_t alike = 0;
    for (std::uint32_t index = 0; index < positions.size(); ++index) {
      const regex::detail::symbol_set& symbols = positions[index].symbols;
      alike |= bit_of(index);
      if (index + 1 < positions.size() && positions[index + 1].symbols == symbols) continue;
      byte_set{symbols}.for_each([&](std::uint32_t byte) { word.masks[byte] |= alike; });
      for (std::uint32_t mark = 256; mark < regex::detail::symbol_count; ++mark) {
        if (symbols[mark]) word.masks[mark] |= alike;
      }
      word.masks[confirm_word::any_symbol] |= alike;
      alike = 0;
    }
  }

  void add_edges(confirm_word& word, std::uint32_t from, std::span<const std::uint32_t> targets) {
    far_targets_.clear();
    for (const std::uint32_t to : targets) {
      if (to == from) {
        word.roles.loops |= bit_of(from);
      } else if (to == from + 1 && to % bits != 0) {
        word.roles.advances |= bit_of(from);
      } else {
        far_targets_.push_back(to);
      }
    }
    if (far_targets_.empty()) return;
    word.roles.jumps |= bit_of(from);
    jump_list* list = jump_lists_.begin();
    while (list != jump_lists_.end() && !(list->targets == far_targets_)) ++list;
    if (list == jump_lists_.end()) list = &jump_lists_.emplace_back(jump_list{0, far_targets_});
    list->sources |= bit_of(from);
  }

  void link_jumps(confirm_word& word) {
    for (const jump_list& list : jump_lists_) {
      confirm_jump head{list.sources, list.targets[0] / bits, 0, 0};
      for (const std::uint32_t to : list.targets) {
        if (to / bits != head.word) {
          further_jumps.push_back(head);
          head = {list.sources, to / bits, 0, static_cast<std::uint32_t>(further_jumps.size() - 1)};
        }
        head.targets |= bit_of(to);
      }
      for (std::uint32_t rest = list.sources; rest != 0; rest &= rest - 1) {
        word.jumps[std::countr_zero(rest)] = head;
      }
    }
  }

  struct jump_list {
    std::uint32_t sources;
    lean_vector<std::uint32_t> targets;
  };

  lean_vector<jump_list> jump_lists_;  // Of the word being added.
  lean_vector<std::uint32_t> far_targets_;
};

}  // namespace vyre::scan::detail
