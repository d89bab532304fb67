// The job that a stratum's joins give to `warp_join`: it runs a step's instructions for each
// candidate. All lanes of a warp are at one step, so they share the decoding.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/kernels/bucket_index.hpp>
#include <vyre/datalog/detail/kernels/growing_relation.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/join.hpp>
#include <vyre/parallel/sorted_relation.hpp>

namespace vyre::datalog::detail {

struct stratum_tables {
  const instruction* instructions;
  const key_field* fields;
  const access* accesses;
  const step* steps;
  const sorted_relation* dictionaries;
  const sorted_relation* sorted;
  const growing_relation* growing;
  const bucket_index* buckets;
};

struct phase_counts {
  join_counts shared;
  std::uint64_t fresh;
  std::uint32_t signals;
};

template <unsigned Lanes>
class interpreter {
 public:
  VYRE_HOST_DEVICE interpreter(const stratum_tables& tables, join_frame<Lanes> frame,
                               std::uint32_t* pile, std::uint32_t parity, phase_counts* counted)
      : tables_{tables}, frame_{frame}, pile_{pile}, parity_{parity}, counted_{counted} {}

  [[nodiscard]] VYRE_HOST_DEVICE join_level level(std::uint32_t number) const {
    return tables_.steps[number].level;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_given_up() const { return has_given_up_; }

  template <class Context>
  VYRE_HOST_DEVICE_HOT index_range visit(Context& ctx, std::uint32_t number, segment_item item,
                                         std::uint32_t index) {
    const step current = tables_.steps[number];
    candidate own{{frame_, current.level.end_inherited, item.owner, ctx.lane()}, index};
    bool is_alive = item.exists;
    for (std::uint32_t at = current.first_instruction; is_alive && at < current.end_instruction;
         ++at)
      is_alive = execute(ctx, tables_.instructions[at], own);
    if (ctx.any(own.head != none)) pile_up(ctx, own);
    if (!is_alive) return {};
    return own.chosen != none ? own.opened : whole_match();
  }

  /// A warp collective, before another rule runs: hands over what waits in the warp.
  template <class Context>
  VYRE_HOST_DEVICE void finish_rule(Context& ctx) {
    if (pile_.size() != 0) unload(ctx);
    if (!ctx.any(total_ != nullptr)) return;
    // Lanes that all add to one total, as they do without a key, take one atomic.
    std::uint64_t* const first = ctx.shuffle(total_, 0);
    if (ctx.all(!is_extreme_ && total_ == first)) {
      partial_total_ = ctx.reduce_add(partial_total_);
      if (ctx.lane() != 0) total_ = nullptr;
    }
    settle_total(ctx);
  }

 private:
  /// The inherited registers are those of the lane whose partial match this extends.
  struct register_reader {
    join_frame<Lanes> frame;
    std::uint32_t end_inherited;
    unsigned owner;
    unsigned lane;

    VYRE_HOST_DEVICE std::uint32_t operator()(std::uint32_t number) const {
      return frame(number, number < end_inherited ? owner : lane);
    }
  };

  struct candidate {
    register_reader read;
    std::uint32_t index;
    const std::uint32_t* row = nullptr;
    std::uint64_t stride = 0;
    index_range opened{};
    std::uint32_t chosen = none;
    std::uint32_t chunk = 0;
    std::uint32_t head =
        none;  ///< If it has news for the warp: a fresh slot, or else a full table.
    std::uint32_t slot = no_id;
  };

  /// Returns whether the candidate goes on.
  template <class Context>
  VYRE_HOST_DEVICE_HOT bool execute(Context& ctx, const instruction now, candidate& own) {
    const auto set = [&](std::uint32_t value) {
      frame_(now.result, ctx.lane()) = value;
      return true;
    };
    const auto set_mask = [&](std::uint32_t mask) { return mask != 0 && set(mask); };
    const register_reader& read = own.read;
    switch (now.code) {
      case opcode::constant:
        return set(now.a);
      case opcode::copy:
        return set(read(now.a));
      case opcode::flip_sign:
        return set(read(now.a) ^ sign_bit);
      case opcode::decode:
        return set(tables_.dictionaries[now.b].rows[0][read(now.a)]);
      case opcode::encode:
      case opcode::rank: {
        const sorted_relation& dictionary = tables_.dictionaries[now.b];
        const index_range codes = dictionary.between(dictionary.all(), 0, read(now.a), read(now.a));
        return (now.code == opcode::rank || codes.size() != 0) && set(codes.first);
      }
      case opcode::calculate: {
        const auto op = static_cast<operation>(now.variant / 2);
        const bool is_signed = now.variant % 2 != 0;
        return !divides_by_zero(op, is_signed, read(now.a), read(now.b)) &&
               set(calculate(op, is_signed, read(now.a), read(now.b)));
      }
      case opcode::require:
        return holds(static_cast<comparison>(now.variant), read(now.a), read(now.b));
      case opcode::meet:
        return set_mask(read(now.a) & read(now.b));
      case opcode::remove:
        return set_mask(read(now.a) & ~read(now.b));
      case opcode::bit_of:
        return set(bit_of(read(now.a)));
      case opcode::select_bit:
        return set(read(now.a) + select_bit<Context>(read(now.b), own.index));
      case opcode::row:
        return set(own.index);
      case opcode::locate:
        locate(tables_.accesses[now.b], now.a, own);
        return true;
      case opcode::load:
        return set(own.row[now.b * own.stride]);
      case opcode::probe:
      case opcode::open:
        return look_up(now, own, set);
      case opcode::open_bits:
        own.opened = {0, Context::popcount(read(now.a))};
        own.chosen = 0;
        return true;
      case opcode::chosen:
        return set(own.chosen);
      case opcode::chunk:
        return set(own.chunk);
      case opcode::insert:
        insert(ctx, tables_.accesses[now.b], read(now.a), own);
        return true;
      case opcode::accumulate:
        accumulate(ctx, static_cast<aggregate_kind>(now.variant), total_of(now, read), read(now.a));
        return true;
      case opcode::total:
        break;
    }
    const std::uint64_t total = *total_of(now, read);
    const auto kind = static_cast<aggregate_kind>(now.variant);
    if (kind >= aggregate_kind::min && total == 0) return false;
    return set(static_cast<std::uint32_t>(kind == aggregate_kind::min ? ~total : total));
  }

  VYRE_HOST_DEVICE_HOT void locate(const access& use, std::uint32_t number, candidate& own) const {
    if (use.chosen != none && own.read(use.chosen) != number) return;
    if (use.kind == storage::buckets) {
      own.row = tables_.buckets[use.table].entry(own.read(use.place), own.index);
      own.stride = 1;
      return;
    }
    const column_set& rows = use.kind == storage::sorted ? tables_.sorted[use.table].rows
                                                         : tables_.growing[use.table].delta;
    own.row = rows[use.key_columns] + own.index;
    own.stride = rows.stride;
  }

  template <class Set>
  VYRE_HOST_DEVICE_HOT bool look_up(const instruction now, candidate& own, Set set) const {
    const access& use = tables_.accesses[now.b];
    const bool is_probe = now.code == opcode::probe;
    if (is_probe && use.chosen != none && own.read(use.chosen) == now.a) return set(~0U);

    index_range found{};
    std::uint32_t chunk = 0;
    if (use.kind == storage::sorted) {
      found = sorted_rows(use, own.read);
      if (use.has_mask != 0 && found.size() != 0)
        return set(tables_.sorted[use.table].rows[use.key_columns][found.first]);
    } else {
      const auto key = pack_key(tables_.fields + use.first_field, own.read);
      if (use.kind == storage::words) return set(tables_.growing[use.table].known_mask(key));
      const key_table& keys = tables_.buckets[use.table].keys;
      if (const std::uint32_t slot = keys.find(key); slot != no_id) {
        found = {0, keys.payload(slot)[bucket_index::size]};
        chunk = keys.payload(slot)[bucket_index::latest_chunk];
      }
    }
    if (is_probe) return set(found.size() != 0 ? ~0U : 0);
    if (own.chosen == none || found.size() < own.opened.size()) {
      own.opened = found;
      own.chosen = now.b;
      own.chunk = chunk;
    }
    return found.size() != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE_HOT index_range sorted_rows(const access& use,
                                                             const register_reader& read) const {
    const sorted_relation& relation = tables_.sorted[use.table];
    const key_field* const key = tables_.fields + use.first_field;
    index_range found =
        use.key_columns == 0 ? relation.all() : relation.starting_with(read(key[0].source));
    const bool has_bounds = use.low != none;
    for (std::uint32_t column = min(use.key_columns, 1U);
         column < use.key_columns + (has_bounds ? 1 : 0); ++column) {
      const bool is_key = column < use.key_columns;
      found = relation.between(found, column, read(is_key ? key[column].source : use.low),
                               read(is_key ? key[column].source : use.high));
    }
    return found;
  }

  template <class Context>
  VYRE_HOST_DEVICE_HOT void insert(Context& ctx, const access& use, std::uint32_t mask,
                                   candidate& own) const {
    bool is_full = false;
    own.slot = tables_.growing[use.table].insert(
        ctx, pack_key(tables_.fields + use.first_field, own.read), mask, is_full);
    if (own.slot != no_id || is_full) own.head = use.table;
  }

  template <class Context>
  VYRE_HOST_DEVICE void pile_up(Context& ctx, const candidate& own) {
    head_ = ctx.reduce_min(own.head);
    pile_.push(ctx, own.slot);
    if (ctx.any(own.head != none && own.slot == no_id)) give_up(ctx);
    if (pile_.is_full()) unload(ctx);
  }

  template <class Context>
  VYRE_HOST_DEVICE void unload(Context& ctx) {
    const growing_relation& head = tables_.growing[head_];
    const std::uint32_t added = pile_.size();
    const std::uint32_t words = pile_.unload(ctx, head, &head.counts->fresh[parity_]);
    if (words > head.fresh_room) give_up(ctx);
    if (ctx.lane() != 0) return;
    relaxed::add(ctx, &counted_->fresh, added);
    const bool is_crowded =
        words > head.delta.rows || std::uint64_t{head.counts->known} + words > head.known_room;
    const std::uint32_t raised = (is_crowded ? std::uint32_t{signals::crowded} : 0U) |
                                 (head.is_populous(words) ? std::uint32_t{signals::populous} : 0U);
    if ((raised & ~raised_) != 0) relaxed::set_bits(ctx, &counted_->signals, raised);
    raised_ |= raised;
  }

  template <class Context>
  VYRE_HOST_DEVICE void give_up(Context& ctx) {
    has_given_up_ = true;
    if (ctx.lane() != 0) return;
    relaxed::store(ctx, &tables_.growing[head_].counts->is_full, 1);
    relaxed::set_bits(ctx, &counted_->signals, signals::overflowed);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t* total_of(const instruction now,
                                                         const register_reader& read) const {
    const access& use = tables_.accesses[now.b];
    return tables_.growing[use.table].totals + read(use.place);
  }

  /// A least or greatest is kept as a greatest above a set bit, so that 0 stands for none.
  template <class Context>
  VYRE_HOST_DEVICE void accumulate(Context& ctx, aggregate_kind kind, std::uint64_t* total,
                                   std::uint32_t value) {
    if (total != total_) settle_total(ctx);
    total_ = total;
    is_extreme_ = kind >= aggregate_kind::min;
    const std::uint64_t marked =
        std::uint64_t{1} << 32U | (kind == aggregate_kind::min ? ~value : value);
    partial_total_ = is_extreme_ ? max(partial_total_, marked) : partial_total_ + value;
  }

  template <class Context>
  VYRE_HOST_DEVICE void settle_total(Context& ctx) {
    if (total_ != nullptr && is_extreme_) relaxed::raise(ctx, total_, partial_total_);
    if (total_ != nullptr && !is_extreme_) relaxed::add(ctx, total_, partial_total_);
    total_ = nullptr;
    partial_total_ = 0;
  }

  const stratum_tables& tables_;
  join_frame<Lanes> frame_;
  slot_pile<Lanes> pile_;
  std::uint32_t parity_;
  phase_counts* counted_;
  std::uint32_t head_ = none;
  std::uint32_t raised_ = 0;
  std::uint64_t* total_ = nullptr;
  std::uint64_t partial_total_ = 0;
  bool is_extreme_ = false;
  bool has_given_up_ = false;
};

}  // namespace vyre::datalog::detail
