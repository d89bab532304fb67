// Two ways to count the supports of some heads' rules. A table has a count for every body. A list
// has a witness for each way in which a body covers a fact, and so costs nothing for other bodies.
// Both give `support_at` and `key_at` for each index below `size`. A key is `head * bodies + body`.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/induce/detail/coverage.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

/// The facts from `first` on, as examples. `counts.counter_of(head, fact)` gives each its counter.
template <class Counts>
struct fact_examples {
  index_view index;
  const std::uint32_t* edges;
  std::uint32_t first;
  Counts counts;

  template <class Context>
  VYRE_HOST_DEVICE example<typename Counts::counter> operator()(Context& /*ctx*/,
                                                                std::uint64_t number) const {
    const auto fact = static_cast<std::uint32_t>(first + number);
    const std::uint32_t group = index.groups[edges[fact]];
    return {index.group_entities[group], index.others[edges[fact]],
            counts.counter_of(index.group_atoms[group], fact)};
  }
};

struct support_table {
  using counter = slot_counts;

  span<std::uint32_t> counts;
  std::uint32_t first_head;
  std::uint32_t bodies;

  [[nodiscard]] VYRE_HOST_DEVICE counter counter_of(std::uint32_t head,
                                                    std::uint32_t /*fact*/) const {
    return {counts.data() + std::uint64_t{head - first_head} * bodies};
  }

  [[nodiscard]] std::uint64_t size() const { return counts.size(); }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t support_at(std::uint64_t slot) const {
    return counts[slot];
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t key_at(std::uint64_t slot) const {
    return std::uint64_t{first_head} * bodies + slot;
  }
};

/// A witness is a body above a fact, with the fact's head beside it. A list is its own counter.
struct witness_list {
  using counter = witness_list;
  static constexpr bool takes_repeats = true;

  std::uint64_t* sizes;                ///< Of each head's witnesses, or of the one list.
  std::uint64_t* witnesses = nullptr;  ///< Null while they are only counted.
  std::uint32_t* heads = nullptr;
  unsigned fact_bits = 0;
  std::uint32_t own_head = 0;
  std::uint32_t own_fact = 0;

  [[nodiscard]] VYRE_HOST_DEVICE counter counter_of(std::uint32_t head, std::uint32_t fact) const {
    return {sizes, witnesses, heads, fact_bits, head, fact};
  }

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint64_t body) const {
    const std::uint64_t place = relaxed::add(ctx, sizes + (witnesses == nullptr ? own_head : 0), 1);
    if (witnesses == nullptr) return;
    witnesses[place] = body << fact_bits | own_fact;
    heads[place] = own_head;
  }
};

/// Facts are numbered head by head, so a rule's witnesses lie together. The first has its support.
struct sorted_witnesses {
  span<const std::uint64_t> witnesses;
  const std::uint32_t* heads;
  const std::uint32_t* distinct_before;  ///< Of each witness, and of one more.
  unsigned fact_bits;
  std::uint32_t bodies;

  [[nodiscard]] std::uint64_t size() const { return witnesses.size(); }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t support_at(std::uint64_t first) const {
    const std::uint64_t key = key_at(first);
    if (first != 0 && key_at(first - 1) == key) return 0;
    const std::uint64_t end = partition_point(first + 1, witnesses.size(),
                                              [&](std::uint64_t at) { return key_at(at) == key; });
    return distinct_before[end] - distinct_before[first];
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t key_at(std::uint64_t at) const {
    return std::uint64_t{heads[at]} * bodies + (witnesses[at] >> fact_bits);
  }
};

}  // namespace vyre::induce::detail
