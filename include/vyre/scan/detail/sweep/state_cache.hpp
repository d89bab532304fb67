// The states of all the sweeps' DFAs, which threads add as the text needs them and which stay from
// one scan to the next. No word is written twice, and none is 0 once written. So a thread may read
// through its own cache, and look again only if it sees 0.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/sweep/active_set.hpp>
#include <vyre/scan/detail/tables/sweep_tables.hpp>

namespace vyre::scan::detail {

/// The offset of a state's row in the pool, which has the next state for each column. Its reports
/// lie before the row, and its positions behind. The low bits of the offset double as flags.
struct dfa_state {
  static constexpr std::uint32_t accepts_flag = 1;
  static constexpr std::uint32_t idle_flag = 2;
  static constexpr std::uint32_t alignment = 4;

  /// 0 for none. That has a row too, which leads back to it, so a loop need not test each step.
  std::uint32_t row = 0;

  [[nodiscard]] VYRE_HOST_DEVICE bool is_built() const { return row != 0; }
  [[nodiscard]] VYRE_HOST_DEVICE bool accepts() const { return (row & accepts_flag) != 0; }
  /// Whether only a literal, a byte that closes a gap or a new record can change anything.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_idle() const { return (row & idle_flag) != 0; }
};

/// Which DFA a state belongs to. One that is not `searching` adds no starts.
struct dfa_name {
  std::uint32_t automaton;
  bool searching;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t code() const {
    return 2 * automaton + (searching ? 2U : 1U);
  }
};

/// All zero when it is empty.
struct state_cache {
  std::uint32_t* pool;
  std::uint32_t pool_words;
  std::uint32_t sharers;        ///< About how many automata are swept.
  std::uint32_t slot_count;     ///< A power of two.
  std::uint32_t* slots;         ///< A hash table of states.
  std::uint32_t* empty_states;  ///< By automaton: the searching state without positions.
  std::uint32_t* used_by;       ///< The words of each automaton.
  std::uint32_t* used;

  /// It may give none although the entry has been built.
  template <class Context>
  VYRE_HOST_DEVICE dfa_state next(Context& ctx, dfa_state from, std::uint32_t column) const {
    return {
        ctx.atomic_load(pool + (from.row + column), memory_order::relaxed, memory_scope::block)};
  }

  template <class Context>
  VYRE_HOST_DEVICE dfa_state next_for_sure(Context& ctx, dfa_state from,
                                           std::uint32_t column) const {
    const dfa_state near = next(ctx, from, column);
    const std::uint32_t* entry = pool + from.row + column;
    if (near.is_built() || vyre::detail::relaxed::load(ctx, entry) == 0) return near;
    // Acquiring drops the stale copy.
    return {ctx.atomic_load(entry, memory_order::acquire, memory_scope::device)};
  }

  template <class Context>
  VYRE_HOST_DEVICE void link(Context& ctx, dfa_state from, std::uint32_t column,
                             dfa_state to) const {
    vyre::detail::relaxed::store(ctx, pool + from.row + column, to.row);
  }

  /// A bit for each wake source that is open in an idle state.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t open_sources(Context& ctx, const sweep_automaton& automaton,
                                              dfa_state state) const {
    return read(ctx, state.row + automaton.columns + open_at);
  }

  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each_word(Context& ctx, const sweep_automaton& automaton,
                                      dfa_state state, Visit visit) const {
    const std::uint32_t behind = state.row + automaton.columns;
    const std::uint32_t end = behind + words_at + 2 * read(ctx, behind + size_at);
    VYRE_ROLLED
    for (std::uint32_t at = behind + words_at; at < end; at += 2)
      visit(read(ctx, at), read(ctx, at + 1) + 1);
  }

  /// For an automaton of several rules.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each_report(Context& ctx, dfa_state state, Visit visit) const {
    const std::uint32_t count = read(ctx, state.row - reports_at);
    VYRE_ROLLED
    for (std::uint32_t index = 1; index <= count; ++index)
      visit(report{read(ctx, state.row - reports_at - index)});
  }

  /// Whether the automaton may add states. It may take a part of what is still free, so DFAs that
  /// explode leave room for the others. The last eighth is shared evenly, except that one rule may
  /// have about a state for each position, as a long count needs.
  template <class Context>
  VYRE_HOST_DEVICE bool has_room_for(Context& ctx, const sweep_data& data,
                                     std::uint32_t automaton) const {
    const sweep_automaton& tables = data.automata[automaton];
    const std::uint64_t own = vyre::detail::relaxed::load(ctx, used_by + automaton);
    const std::uint64_t all = vyre::detail::relaxed::load(ctx, used) + first_free;
    const std::uint64_t eighth = pool_words / 8;
    if (own * sharers < eighth || (tables.has_one_rule() && own < tables.words * linear_words))
      return all < pool_words;
    return all + eighth + own * min(sharers, most_parts) < pool_words;
  }

  /// The state with the positions of a reduced `set`. None if there is no room for it, or if
  /// another thread is adding it: no thread ever waits.
  template <class Context>
  VYRE_HOST_DEVICE dfa_state find_or_add(Context& ctx, const sweep_data& data, dfa_name name,
                                         const active_set<Context>& set) const {
    const auto hash = static_cast<std::uint32_t>(set.hash(name.code()));
    VYRE_ROLLED
    for (std::uint32_t probe = 0; probe < max_probes; ++probe) {
      std::uint32_t* slot = slots + ((hash + probe) & (slot_count - 1));
      std::uint32_t held = vyre::detail::relaxed::load(ctx, slot);
      if (held == 0) {
        if (!has_room_for(ctx, data, name.automaton)) return {};
        held = ctx.atomic_compare_exchange(slot, 0U, claimed, memory_order::relaxed,
                                           memory_scope::device);
      }
      if (held == 0) {
        const dfa_state added = add(ctx, data, name, set);
        ctx.atomic_store(slot, added.row, memory_order::release, memory_scope::device);
        return added;
      }
      if (held == claimed) return {};
      if (equals(ctx, data.automata[name.automaton], name, {held}, set)) return {held};
    }
    return {};
  }

 private:
  static constexpr std::uint32_t first_free = round_up(symbol_count, dfa_state::alignment);
  static constexpr std::uint32_t claimed = 1;
  static constexpr std::uint32_t max_probes = 32;
  static constexpr std::uint32_t most_parts = 8;
  static constexpr std::uint64_t linear_words = 2048;  // For each word of positions.
  // Before a row.
  static constexpr std::uint32_t name_at = 1;
  static constexpr std::uint32_t reports_at = 2;
  // Behind it.
  static constexpr std::uint32_t open_at = 0;
  static constexpr std::uint32_t size_at = 1;
  static constexpr std::uint32_t words_at = 2;

  // Beside the rows, a word holds its value plus one.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t read(Context& ctx, std::uint32_t at) const {
    std::uint32_t word = ctx.atomic_load(pool + at, memory_order::relaxed, memory_scope::block);
    while (word == 0)
      word = ctx.atomic_load(pool + at, memory_order::acquire, memory_scope::device);
    return word - 1;
  }

  template <class Context>
  VYRE_HOST_DEVICE void write(Context& ctx, std::uint32_t at, std::uint32_t value) const {
    vyre::detail::relaxed::store(ctx, pool + at, value + 1);
  }

  template <class Context>
  VYRE_HOST_DEVICE bool equals(Context& ctx, const sweep_automaton& automaton, dfa_name name,
                               dfa_state state, const active_set<Context>& set) const {
    if (read(ctx, state.row - name_at) != name.code() ||
        read(ctx, state.row + automaton.columns + size_at) != set.size) {
      return false;
    }
    bool same = true;
    for_each_word(ctx, automaton, state, [&](std::uint32_t word, std::uint32_t bits) {
      same = same && set[word] == bits;
    });
    return same;
  }

  template <class Context>
  VYRE_HOST_DEVICE dfa_state add(Context& ctx, const sweep_data& data, dfa_name name,
                                 const active_set<Context>& set) const {
    const sweep_automaton& automaton = data.automata[name.automaton];
    const report* reports =
        automaton.has_one_rule() ? nullptr : data.reports + automaton.first_report;
    std::uint32_t count = 0;
    if (reports != nullptr) set.for_each_report(reports, [&](report /*found*/) { ++count; });
    bool idle = !set.accepts;
    set.for_each_word([&](std::uint32_t word, std::uint32_t bits) {
      idle = idle && (bits & ~set.table(word).sleepers) == 0;
    });
    const std::uint32_t open = idle ? sources_in(data, automaton, name, set) : 0;
    // A start that cannot sleep must be moot.
    if (name.searching && !automaton.start_sleeps && !automaton.is_anchored)
      idle = open != 0 && (open & start_source) == 0;

    const std::uint32_t before = round_up(reports_at + count, dfa_state::alignment) +
                                 (set.accepts ? dfa_state::accepts_flag : 0) +
                                 (idle ? dfa_state::idle_flag : 0);
    const std::uint32_t size =
        round_up(before + automaton.columns + words_at + 2 * set.size, dfa_state::alignment);
    vyre::detail::relaxed::add(ctx, used_by + name.automaton, size);
    const std::uint64_t first =
        std::uint64_t{first_free} + vyre::detail::relaxed::add(ctx, used, size);
    if (first + size > pool_words) return {};

    const auto row = static_cast<std::uint32_t>(first + before);
    write(ctx, row - name_at, name.code());
    std::uint32_t at = row - reports_at;
    write(ctx, at, count);
    if (count != 0)
      set.for_each_report(reports, [&](report found) { write(ctx, --at, found.code); });
    at = row + automaton.columns;
    write(ctx, at + open_at, open);
    write(ctx, at + size_at, set.size);
    at += words_at;
    set.for_each_word([&](std::uint32_t word, std::uint32_t bits) {
      write(ctx, at++, word);
      write(ctx, at++, bits - 1);
    });
    if (name.searching && set.size == 0)
      vyre::detail::relaxed::store(ctx, empty_states + name.automaton, row);
    return {row};
  }

  template <class Context>
  VYRE_HOST_DEVICE static std::uint32_t sources_in(const sweep_data& data,
                                                   const sweep_automaton& automaton, dfa_name name,
                                                   const active_set<Context>& set) {
    std::uint32_t open = 0;
    std::uint32_t moot = 0;
    for (std::uint32_t index = 0; index < automaton.sources; ++index) {
      const wake_source& source = data.sources[automaton.first_source + index];
      const bool is_open = source.position == absent
                               ? name.searching
                               : (set[vyre::detail::word_of(source.position)] &
                                  vyre::detail::bit_of(source.position)) != 0;
      open |= is_open ? 1U << index : 0;
      moot |= is_open ? source.moot_sources : 0;
    }
    return open & ~moot;
  }
};

}  // namespace vyre::scan::detail
