// Lays a group's automata out as the bit vectors of the bit-parallel engines.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "scan/engines/carrier_classes.hpp"
#include "scan/engines/edge_split.hpp"
#include "scan/engines/group.hpp"

namespace vyre::scan::detail {
namespace {

template <class Word>
void set_bit(Word* words, std::size_t bit) {
  words[bit / (8 * sizeof(Word))] |= Word{1} << (bit % (8 * sizeof(Word)));
}

/// The arrays of `word_tables`, as plain words.
template <class Word>
class word_image {
 public:
  std::uint32_t state_words;
  std::vector<Word> masks;
  std::vector<Word> roles;
  std::vector<report> reports;
  std::vector<Word> near_jumps;
  std::vector<std::uint32_t> jump_offsets;
  std::vector<jump_target<Word>> jump_targets;

  explicit word_image(const planned_group& group)
      : state_words{group.word.parts * (group.word.shape.part_bits / word_bits)},
        masks(std::size_t{symbol_count} * state_words),
        roles(std::size_t{role_count} * state_words),
        reports(std::size_t{state_words} * word_bits),
        shape_{group.word.shape} {
    if (shape_.step == step_kind::general && !shape_.linked) {
      near_jumps.resize(reports.size() * part_words());
    }
    for (std::size_t index = 0; index < group.rules.size(); ++index) {
      add(*group.rules[index], group.word.first_positions[index]);
    }
    begin_jump_rows(reports.size());
  }

 private:
  static constexpr std::uint32_t word_bits = 8 * sizeof(Word);
  // In the order of `position_roles`.
  enum role : std::uint32_t { starts, advances, optional, loops, jumps, accepts, role_count };

  [[nodiscard]] std::uint32_t part_words() const { return shape_.part_bits / word_bits; }

  // Rules must come in the order of their positions.
  void add(const rule_profile& profile, std::uint32_t first) {
    const nfa& rule = *profile.positions;
    const edge_split edges{rule};
    for (std::uint32_t position = 0; position < rule.size(); ++position) {
      const automata::position& own = rule.positions[position];
      const std::uint32_t bit = first + position;
      for (std::size_t symbol = 0; symbol < symbol_count; ++symbol) {
        if (own.symbols[symbol]) set_bit(&masks[symbol * state_words], bit);
      }
      if (own.starts) give(starts, bit);
      if (own.accepts) give(accepts, bit);
      if (edges.advances(position)) give(advances, bit);
      if (edges.optional(position)) give(optional, bit);
      if (edges.loops(position)) give(loops, bit);
      reports[bit] = profile.found;
      begin_jump_rows(bit);
      edges.for_each_jump(position,
                          [&](interval to) { add_jump(bit, first + to.first, first + to.last); });
    }
  }

  void give(role which, std::uint32_t bit) {
    const std::size_t part = bit / shape_.part_bits;
    set_bit(&roles[(part * role_count + which) * part_words()], bit % shape_.part_bits);
  }

  void begin_jump_rows(std::size_t last) {
    if (shape_.linked)
      jump_offsets.resize(last + 1, static_cast<std::uint32_t>(jump_targets.size()));
  }

  void add_jump(std::uint32_t from, std::uint32_t first, std::uint32_t last) {
    give(jumps, from);
    for (std::uint32_t index = first / word_bits; index <= last / word_bits; ++index) {
      Word targets = ~Word{0};
      if (index == first / word_bits) targets &= ~Word{0} << (first % word_bits);
      if (index == last / word_bits) targets &= ~Word{0} >> (word_bits - 1 - last % word_bits);
      if (!shape_.linked) {
        near_jumps[std::size_t{from} * part_words() + index % part_words()] |= targets;
      } else if (jump_targets.size() > jump_offsets.back() && jump_targets.back().index == index) {
        jump_targets.back().bits |= targets;
      } else {
        jump_targets.push_back({targets, index});
      }
    }
  }

  word_shape shape_;
};

/// The arrays of `carrier_tables`, for a group with loops.
template <class Word>
struct carrier_image {
  std::vector<Word> carriers;
  std::vector<carrier_phase> phases;
  std::vector<std::uint32_t> class_offsets{0};
  std::vector<std::uint32_t> class_members;
  std::size_t largest_class = 0;

  carrier_image(const planned_group& group, std::uint32_t state_words) : carriers(state_words) {
    carrier_classes classes{std::vector<carrier_phase>(carriers.size() * 8 * sizeof(Word)), {}};
    for (std::size_t index = 0; index < group.rules.size(); ++index) {
      const rule_profile& rule = *group.rules[index];
      if (rule.lookback.has_loops())
        classes.add(*rule.positions, group.word.first_positions[index]);
    }
    phases.swap(classes.phases);
    for (const std::vector<std::uint32_t>& members : classes.members) {
      for (const std::uint32_t position : members) set_bit(carriers.data(), position);
      append(class_members, members);
      class_offsets.push_back(static_cast<std::uint32_t>(class_members.size()));
      largest_class = std::max(largest_class, members.size());
    }
  }

  /// Seed j is member j of every class.
  [[nodiscard]] std::vector<Word> seeds() const {
    std::vector<Word> seeds(largest_class * carriers.size());
    for (std::size_t index = 0; index + 1 < class_offsets.size(); ++index) {
      for (std::uint32_t slot = class_offsets[index]; slot < class_offsets[index + 1]; ++slot) {
        set_bit(&seeds[(slot - class_offsets[index]) * carriers.size()], class_members[slot]);
      }
    }
    return seeds;
  }
};

}  // namespace

template <class Word>
void upload_words(const planned_group& group, group_tables<Word>& out, uploader device) {
  const auto keep = [&](const auto& table) { return out.memory.keep(device, table); };
  const word_image<Word> host{group};
  out.needs.state_bytes = host.state_words * sizeof(Word);
  out.data.words = {group.word.parts,       keep(host.masks),      keep(host.roles),
                    keep(host.reports),     keep(host.near_jumps), keep(host.jump_offsets),
                    keep(host.jump_targets)};
  std::memcpy(out.data.first_roles, host.roles.data(),
              min(sizeof out.data.first_roles, host.roles.size() * sizeof(Word)));
  if (!out.needs.lookback.has_loops()) return;

  const carrier_image<Word> loops{group, host.state_words};
  out.carriers = {keep(loops.carriers), keep(loops.phases), keep(loops.class_offsets),
                  keep(loops.class_members)};
  // Without seeds, one team joins the segments.
  if (loops.largest_class * out.needs.state_bytes > max_workspace_bytes) return;
  out.seeds = keep(loops.seeds());
  out.needs.guess_count += static_cast<std::uint32_t>(loops.largest_class);
}

template void upload_words(const planned_group&, group_tables<std::uint32_t>&, uploader);
template void upload_words(const planned_group&, group_tables<std::uint64_t>&, uploader);

}  // namespace vyre::scan::detail
