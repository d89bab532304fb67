// The least fixed point of an analysis. A value may be of any type, so no atomic can merge two.
// Instead the rows that would improve a class bid for it, and the winner's offer is taken. Then the
// class's uses are made again, and its own rows too if any lost. Bids are hashes of the rows, so
// the rounds are the same on every backend, and n rivals on a chain take about log n of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/egraph/analysis.hpp>
#include <vyre/egraph/detail/extraction/worklist.hpp>
#include <vyre/egraph/detail/use_index.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::egraph::detail {

template <class Analysis>
struct analysis_tables {
  using value = typename Analysis::value;
  static constexpr std::uint64_t no_bid = UINT64_MAX;
  /// On a queued class: visit its own rows, and not its uses.
  static constexpr std::uint32_t own_rows = std::uint32_t{1} << 31U;

  Analysis analysis;
  image_view graph;
  const constant* constants;
  use_index uses;
  value* values;
  value* offers;           ///< For each row.
  std::uint32_t* made_in;  ///< For each row, a round.
  std::uint64_t* bids;
  std::uint32_t* contested;
  row_id* witnesses;  ///< For each class, the row that last improved it.
};

template <class Analysis>
struct make_offers {
  using tables = analysis_tables<Analysis>;
  struct cursor {
    std::uint32_t first;
    std::uint32_t is_own;
  };
  struct item {
    row_id row = no_id;
  };

  const tables& all;
  append_queue<class_id> improved;
  round_output out;  ///< Nothing is queued until the offers are accepted.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t seeds() const { return all.graph.rows(); }
  [[nodiscard]] VYRE_HOST_DEVICE item seed(row_id row) const { return {row}; }

  template <class Context>
  VYRE_HOST_DEVICE segment<cursor, std::uint32_t> segment_of(Context& /*ctx*/,
                                                             std::uint32_t entry) const {
    const bool is_own = entry >= tables::own_rows;
    const std::uint32_t* const offsets =
        (is_own ? all.graph.class_offsets.data() : all.uses.offsets) + (entry & ~tables::own_rows);
    return {{offsets[0], is_own ? 1U : 0U}, offsets[1] - offsets[0]};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, cursor at, std::uint32_t rank) const {
    return {at.is_own != 0 ? at.first + rank : all.uses.rows[at.first + rank]};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (at.row != no_id && relaxed::raise(ctx, all.made_in + at.row, out.round) == out.round)
      at.row = no_id;
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) {
    const class_id owner = at.row == no_id ? no_id : all.graph.classes[at.row];
    improved.push_if(ctx, owner != no_id && is_first_bid(ctx, at.row, owner), owner);
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE bool is_first_bid(Context& ctx, row_id row, class_id owner) const {
    using value = typename tables::value;
    const value offer = all.analysis.merge(
        all.values[owner],
        all.analysis.make(node<value>{all.graph, row, all.values, all.constants}));
    if (offer == all.values[owner]) return false;
    all.offers[row] = offer;
    const std::uint64_t bid = mix_bits(row) << 32U | row;
    if (relaxed::lower(ctx, all.bids + owner, bid) == tables::no_bid) return true;
    relaxed::store(ctx, all.contested + owner, 1);
    return false;
  }
};

/// A machine for `run_phases`.
template <class Policy, class Analysis>
struct analysis_machine {
  using tables = analysis_tables<Analysis>;
  enum class phase : std::uint8_t { offer, accept, done };

  struct counters {
    round_counters round;
    std::uint32_t improved;
  };

  struct state {
    typename worklist<Policy>::state list;
    std::uint32_t improved;
    phase now;
  };

  worklist<Policy> list;
  tables all;
  class_id* improved;
  std::uint32_t most_rounds;
  std::uint32_t* unsettled;  ///< Gets the number of classes that changed in the last round.

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {list.first(), 0, phase::accept}; }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    if (at.now == phase::offer) return list.is_small(at.list);
    return at.now == phase::accept && at.improved != 0 && at.improved <= Policy::small_round;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    if (at.now == phase::accept) return {list.next(at.list, counted.round), 0, phase::offer};
    at.improved += counted.improved;
    at.list.listed = counted.round.listed;
    if (at.list.listed == 0)
      at.now = at.improved == 0 || at.list.round == most_rounds ? phase::done : phase::accept;
    return at;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counts) const {
    if (at.now == phase::accept) return accept(ctx, workers, at, counts);
    make_offers<Analysis> job{
        all, {improved + at.improved, &counts->improved}, {at.list.round, {}}};
    list.visit(ctx, workers, at.list, &counts->round, job);
  }

  template <class Context>
  VYRE_HOST_DEVICE void finish(Context& ctx, const state& at) const {
    if (ctx.global_thread() == 0) *unsettled = at.improved;
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE void accept(Context& ctx, warp_set workers, const state& at,
                               counters* counts) const {
    if (at.list.round == 0) {
      return workers.for_each(ctx, all.graph.class_count(), [&](std::uint64_t id) {
        all.values[id] = {};
        all.bids[id] = tables::no_bid;
        all.contested[id] = 0;
      });
    }
    round_output out = list.output(at.list, &counts->round);
    workers.warp_for_each(ctx, at.improved, Context::lanes, [&](std::uint32_t index) {
      const class_id id = index == no_id ? no_id : improved[index];
      std::uint32_t uses = 0;
      std::uint32_t own = 0;
      if (id != no_id) {
        all.witnesses[id] = static_cast<row_id>(all.bids[id]);
        all.values[id] = all.offers[all.witnesses[id]];
        uses = all.uses.count(id);
        own = all.contested[id] * (all.graph.class_offsets[id + 1] - all.graph.class_offsets[id]);
        all.bids[id] = tables::no_bid;
        all.contested[id] = 0;
      }
      out.push_if(ctx, uses != 0, id, uses);
      out.push_if(ctx, own != 0, id | tables::own_rows, own);
    });
    relaxed::add_from_warp(ctx, &counts->round.queued.items, out.items);
  }
};

template <class Value>
struct class_values {
  buffer<Value> values;
  buffer<row_id> witnesses;
};

[[noreturn]] void refuse_unsettled_analysis(std::uint32_t rounds);

/// `constants` has an element for each operator. Synchronises once.
template <class Policy, class Backend, class Analysis>
class_values<typename Analysis::value> find_values(const Backend& backend, const image_view& graph,
                                                   use_index uses, const constant* constants,
                                                   const Analysis& analysis) {
  using value = typename Analysis::value;
  const std::uint64_t rows = graph.rows();
  const std::uint64_t classes = graph.class_count();
  class_values<value> found{{backend, classes}, {backend, classes}};
  buffer<value> offers{backend, rows};
  auto made_in = filled<std::uint32_t>(backend, rows, 0);
  buffer<std::uint64_t> bids{backend, classes};
  buffer<std::uint32_t> of_classes{backend, 6 * classes + 1};
  buffer<long_segment> entries{
      backend, expansion<Policy::warp_uses>::list_room(2 * classes, graph.children.size() + rows)};
  buffer<std::byte> records{backend, phase_scratch_bytes};
  const auto class_array = [&](std::uint64_t index) { return of_classes.data() + index * classes; };

  // A lattice with a very long chain would otherwise keep the device for ever.
  const auto most_rounds = static_cast<std::uint32_t>(min(16 * rows + 65536, max_ids));
  const analysis_machine<Policy, Analysis> machine{
      .list = {class_array(0), 2 * graph.class_count(), {entries.data()}},
      .all = {analysis, graph, constants, uses, found.values.data(), offers.data(), made_in.data(),
              bids.data(), class_array(4), found.witnesses.data()},
      .improved = class_array(5),
      .most_rounds = most_rounds,
      .unsettled = class_array(6)};
  run_phases<Policy::block_threads>(
      backend, min<std::uint64_t>(rows / Policy::rows_for_block + 1, Policy::max_blocks), machine,
      records.data());
  if (read_element(backend, class_array(6)) != 0) refuse_unsettled_analysis(most_rounds);
  return found;
}

}  // namespace vyre::egraph::detail
