// The backward half of a bimachine. For each start of a chunk it finds a *row*, with a level for
// each node of a rule's graph: 0 if the node fails there, and otherwise how many scopes it would
// leave, the match being the last. Rows repeat, so each worker keeps them as a lazy DFA's states.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/bimachine/bimachine_job.hpp>

namespace vyre::scan::detail::perl {

struct graph_edge {
  std::uint32_t target;
  bool reads = false;
};

/// One start of a subject, with its row.
template <class Context>
struct graph_place {
  const subject<Context>& text;
  offset at;
  std::uint64_t position;  ///< In the subject.
  const std::uint64_t* row;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t level(std::uint32_t node) const {
    return reinterpret_cast<const std::uint8_t*>(row)[node];
  }
};

template <class Context>
class liveness {
 public:
  using place = graph_place<Context>;

  VYRE_HOST_DEVICE liveness(const bimachine_job& job, const row_cache& cache)
      : job_{job},
        cache_{cache},
        row_words_{job.row_words()},
        lookbehinds_{job.tables, job.rule, {cache.stack, cache.stack_words}, true} {}

  /// `after` is the row of the start that follows the chunk. Returns that of its first.
  VYRE_HOST_DEVICE const std::uint64_t* find_rows(std::uint64_t chunk, const std::uint64_t* after) {
    starts_ = job_.starts_of(chunk);
    if (*cache_.used_rows + job_.chunk_starts >= cache_.capacity) forget_rows();
    for (std::uint64_t word = 0; word < row_words_; ++word) new_row()[word] = after[word];
    std::uint32_t later = keep_new_row();
    std::uint64_t start = starts_.end;
    for (std::uint32_t number = job_.input.holder_of(start - 1).number; start != starts_.from;) {
      const record_view record = job_.input[number--];
      const std::uint64_t first = max(record.first_start, starts_.from);
      const std::uint64_t position = first - record.first_start;
      const subject<Context> text{job_.tables, record.bytes, record.size, position};
      VYRE_ROLLED
      while (start != first) {
        const auto at = static_cast<offset>(--start - first);
        later = row_before(later, {text, at, position + (start - first), nullptr});
        cache_.rows_by_start[start - starts_.from] = later;
      }
    }
    return row(later);
  }

  /// Then calls `visit(record, place)` for each of the chunk's starts, forwards.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_place(Visit visit) const {
    std::uint64_t start = starts_.from;
    for (std::uint32_t number = job_.input.holder_of(start).number; start != starts_.end;) {
      const record_view record = job_.input[number++];
      const subject<Context> text{job_.tables, record.bytes, record.size,
                                  start - record.first_start};
      const std::uint64_t end = min(record.end_start(), starts_.end);
      VYRE_ROLLED
      for (offset at = 0; start != end; ++at, ++start) {
        visit(record, place{text, at, start - record.first_start,
                            row(cache_.rows_by_start[start - starts_.from])});
      }
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE graph_node node(std::uint32_t number) const {
    return Context::load_readonly(job_.graph.nodes + number);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool begins_match(std::uint32_t entry, const place& here) const {
    return here.level(entry) != 0 && here.text.meets(job_.rule, job_.rule.start_condition, here.at);
  }

  /// The way that Perl would take for good. It needs only the levels of lower nodes.
  [[nodiscard]] VYRE_HOST_DEVICE graph_edge edge_from(std::uint32_t number, const graph_node& own,
                                                      const place& here) const {
    switch (own.kind) {
      case node_kind::byte:
        return {here.at < here.text.end && here.text.byte(here.at) == own.operand ? own.first
                                                                                  : own.second,
                true};
      case node_kind::character:
      case node_kind::wide_character: {
        const offset length = here.text.read(job_.tables.classes[own.operand], here.at);
        if (length == 0) return {own.second};
        const bool is_whole = length == 1 && own.kind == node_kind::wide_character;
        return {is_whole ? node(own.first).first : own.first, true};
      }
      case node_kind::rest:
        return here.text.splits_character(here.at) ? graph_edge{number, true}
                                                   : graph_edge{own.first};
      case node_kind::fork:
        return {here.level(own.first) != 0 ? own.first : own.second};
      case node_kind::ahead:
      case node_kind::not_ahead:
        return {(here.level(own.second) != 0) == (own.kind == node_kind::ahead) ? own.first
                                                                                : graph_node::fail};
      default:
        return {own.first};
    }
  }

  /// Calls `save(slot, position)` for each slot that a live node sets.
  template <class Save>
  VYRE_HOST_DEVICE void for_each_save(const graph_node& own, const place& here, Save save) {
    if (own.kind == node_kind::save) save(own.operand, here.position);
    if (own.kind == node_kind::ahead && has_tags(own.second)) {
      const std::uint64_t* const tags = here.row + first_tag(own.second);
      for (std::uint32_t slot = 0; slot < job_.tagged_slots; ++slot) {
        if (tags[slot] != 0) save(slot, tags[slot] - 1);
      }
    }
    if (own.kind != node_kind::check || assertion(own.operand).code != opcode::enter) return;
    static_cast<void>(holds(own.operand, here));
    for (std::uint32_t slot = 0; slot < 2 * job_.rule.groups; ++slot) {
      const offset saved = lookbehinds_.found().slots[slot];
      if (saved != unset_slot)
        save(slot, here.position + static_cast<std::uint64_t>(saved - here.at));
    }
  }

 private:
  // A transition's key has the later row, the symbol, and the assertions' outcomes.
  static constexpr unsigned symbol_bits = 21;
  static constexpr unsigned keyed_assertions = 26;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t* row(std::uint32_t number) const {
    return cache_.rows + number * row_words_;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t* new_row() const { return row(*cache_.used_rows); }

  /// Tags hold offsets, so such rows hardly repeat.
  [[nodiscard]] VYRE_HOST_DEVICE bool keeps_transitions() const {
    return job_.tagged_slots == 0 && job_.graph.assertion_count <= keyed_assertions;
  }

  VYRE_HOST_DEVICE void forget_rows() {
    *cache_.used_rows = 0;
    for (std::uint32_t slot = 0; slot < cache_.slots; ++slot) cache_.transitions[slot].key = 0;
  }

  // Returns its number, or an equal row's.
  VYRE_HOST_DEVICE std::uint32_t keep_new_row() {
    if (!keeps_transitions()) return (*cache_.used_rows)++;
    const std::uint64_t* const made = new_row();
    std::uint64_t hash = 0;
    for (std::uint64_t word = 0; word < row_words_; ++word)
      hash = vyre::detail::mix_bits(hash ^ made[word]);
    std::uint32_t& known = cache_.rows_by_hash[hash & (cache_.slots - 1)];
    bool is_equal = known < *cache_.used_rows;
    for (std::uint64_t word = 0; is_equal && word < row_words_; ++word)
      is_equal = row(known)[word] == made[word];
    if (!is_equal) known = (*cache_.used_rows)++;
    return known;
  }

  VYRE_HOST_DEVICE std::uint32_t row_before(std::uint32_t later, const place& here) {
    std::uint64_t key = std::uint64_t{later + 1} << symbol_bits | here.text.symbol_at(here.at);
    VYRE_ROLLED
    for (std::uint32_t number = 0; number < job_.graph.assertion_count; ++number) {
      cache_.outcomes[number] = holds(number, here);
      key = key << 1U | (cache_.outcomes[number] ? 1U : 0U);
    }
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15U;
    row_cache::transition& known = cache_.transitions[key * golden >> 40U & (cache_.slots - 1)];
    if (!keeps_transitions() || known.key != key) {
      write_new_row({here.text, here.at, here.position, new_row()}, row(later));
      known = {key, keep_new_row()};
    }
    return known.row;
  }

  VYRE_HOST_DEVICE void write_new_row(const place& here, const std::uint64_t* later) {
    auto* const levels = reinterpret_cast<std::uint8_t*>(new_row());
    levels[graph_node::accept] = 1;
    VYRE_ROLLED
    for (std::uint32_t number = graph_node::accept + 1; number < job_.graph.size; ++number) {
      const graph_node own = node(number);
      const graph_edge way = edge_from(number, own, here);
      const std::uint64_t* const source = way.reads ? later : here.row;
      std::uint8_t level = reinterpret_cast<const std::uint8_t*>(source)[way.target];
      if (job_.is_open_ended && !own.in_scope && way.target != graph_node::fail &&
          (way.reads || own.kind == node_kind::close))
        level = 1;
      if (own.kind == node_kind::check && !cache_.outcomes[own.operand]) level = 0;
      if (own.kind == node_kind::open && level != 0) --level;
      if (own.kind == node_kind::close) ++level;
      levels[number] = level;
      if (!has_tags(number)) continue;
      const bool inherits = level != 0 && has_tags(way.target);
      std::uint64_t* const tags = new_row() + first_tag(number);
      for (std::uint32_t slot = 0; slot < job_.tagged_slots; ++slot)
        tags[slot] = inherits ? source[first_tag(way.target) + slot] : 0;
      if (level == 0) continue;
      for_each_save(own, here, [&](std::uint32_t slot, std::uint64_t position) {
        if (tags[slot] == 0) tags[slot] = position + 1;
      });
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_tags(std::uint32_t number) const {
    return job_.tagged_slots != 0 && job_.graph.lookahead_numbers[number] != absent;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_tag(std::uint32_t number) const {
    return job_.level_words() +
           std::uint64_t{job_.graph.lookahead_numbers[number]} * job_.tagged_slots;
  }

  [[nodiscard]] VYRE_HOST_DEVICE instruction assertion(std::uint32_t number) const {
    return Context::load_readonly(job_.tables.code + job_.graph.assertions[number]);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool holds(std::uint32_t number, const place& here) {
    const instruction own = assertion(number);
    return own.code == opcode::enter ? run_lookbehind(job_.graph.assertions[number], own, here)
                                     : here.text.passes(job_.rule, own, here.at);
  }

  [[nodiscard]] VYRE_HOST_DEVICE_RARE bool run_lookbehind(std::uint32_t entry,
                                                          const instruction& own,
                                                          const place& here) {
    return lookbehinds_.attempt(here.text, {entry, own.target, here.at},
                                regex::limits::backtracking_steps,
                                [](offset /*end*/) { return true; }) == outcome::matched;
  }

  const bimachine_job& job_;
  const row_cache& cache_;
  std::uint64_t row_words_;
  backtracker<Context> lookbehinds_;
  start_range starts_{};
};

}  // namespace vyre::scan::detail::perl
