// The launches of one scan, in stream order: every group records its matches, the tiles get their
// places, and the list is written. Nothing here synchronises.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>

#include <vyre/scan/run/gather.hpp>
#include <vyre/scan/run/resident_plan.hpp>
#include <vyre/scan/run/scratch_layout.hpp>

namespace vyre::scan::detail {

/// One text, piece of a stream or column on its way through the pipeline.
struct scan_run {
  text_view text;
  scratch_layout layout;
  ledger book;
  std::uint64_t first_offset = 0;  ///< The offset in the stream of the byte at `text.begin`.
  piece_edges<std::byte> edges{};  ///< Two copies of a stream's state, of `stream_bytes()` each.
  std::uint32_t standby = 0;       ///< The batches whose standby groups are launched.
  bool attempted = false;  ///< Whether the totals already say which batches the filter gave up.
};

template <class Backend, class Policy>
class pipeline {
 public:
  pipeline(const Backend& backend, const program& rules, const plan& chosen,
           std::uint64_t chunk_bytes)
      : backend_{backend},
        plan_{backend, rules, chosen, chunk_bytes},
        ids_{to_device(backend, rules.ids())},
        totals_{backend, 1},
        flags_{backend, 1} {
    backend.fill_bytes(totals_.view(), 0);
    block_sums_ = buffer<std::uint64_t>{backend, backend.traits().multiprocessors};

    bool single_matches = false;
    for (const unit& rule : units_of(rules)) single_matches |= rule.single_match;
    if (single_matches) {
      first_ends_ = buffer<std::uint64_t>{backend, ids_.size()};
      first_indices_ = buffer<std::uint32_t>{backend, ids_.size()};
    }
    arena stream{plan_.state_bytes()};
    reported_offset_ = stream.carve(first_ends_.size(), sizeof(bool));
    stream_bytes_ = stream.bytes;
  }

  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] span<const std::uint32_t> ids() const { return ids_.view(); }
  [[nodiscard]] const program& rules() const { return plan_.rules(); }
  /// Tells this plan from those that the scanner had before it.
  [[nodiscard]] std::uint32_t generation() const { return generation_; }
  void follow(const pipeline& earlier) { generation_ = earlier.generation_ + 1; }
  [[nodiscard]] std::uint64_t id_count() const { return ids_.size(); }
  [[nodiscard]] std::uint64_t scratch_bytes() const { return scratch_.size(); }
  /// The size of a stream's state: the groups that outlive the history, and the H rules reported.
  [[nodiscard]] std::uint64_t stream_bytes() const { return stream_bytes_; }
  /// The first of those two parts.
  [[nodiscard]] std::uint64_t group_state_bytes() const { return plan_.state_bytes(); }
  [[nodiscard]] bool has_standby() const { return plan_.has_standby(); }
  [[nodiscard]] bool has_room_for(std::uint64_t text_bytes) const {
    return !scratch_.empty() && text_bytes <= reserved_end_ - Policy::row_bytes;
  }

  void reserve(std::uint64_t text_bytes) {
    if (has_room_for(text_bytes)) return;
    const std::uint64_t end =
        vyre::detail::checked_add(text_bytes, 2 * Policy::row_bytes, "text size") -
        Policy::row_bytes;
    vyre::detail::grow(backend_, scratch_, scratch_layout{plan_.needs(), end, end}.bytes);
    reserved_end_ = end;
  }

  void prepare_standby() { plan_.prepare_standby(backend_); }

  /// From now on the run launches the standby groups of `batches`, which work if those are demoted.
  void call_standby(scan_run& run, std::uint32_t batches) {
    if (plan_.filter() == nullptr) return;
    if ((batches >> phrase_batch) != 0) prepare_standby();
    run.standby = batches;
    run.layout = layout_for(run.text);
  }

  /// Needs `has_room_for(size)`.
  [[nodiscard]] scan_run begin(const void* data, std::uint64_t size) {
    return begin(text_view::of(data, size, Policy::row_bytes));
  }

  /// The same for any view. The last tile, and so the last chunk, holds the place before `to`.
  [[nodiscard]] scan_run begin(const text_view& text) {
    scan_run run{text, layout_for(text), {}};
    run.book.tile_count = run.layout.tile_count;
    run.book.tile_bytes = run.layout.tile_bytes;
    run.book.tile_slots = run.layout.tile_slots;
    run.book.tiles = scratch_at<tile_record>(run.layout.tiles);
    run.book.slots = scratch_at<std::uint32_t>(run.layout.slots);
    run.book.tile_offsets = scratch_at<std::uint64_t>(run.layout.tile_offsets);
    run.book.totals = totals_.data();
    run.book.first_ends = first_ends_.data();
    run.book.ids = ids_.data();
    return run;
  }

  /// The same for records that lie end to end in `text`. Only its callers compile their kernels.
  [[nodiscard]] scan_run begin(const text_view& text, const column_view& column) {
    plan_.prepare_for_columns(backend_);
    scan_run run = begin(text);
    run.book.column = column;
    run.book.first_ends = nullptr;
    return run;
  }

  /// Fills the ledger and the totals.
  void count(const scan_run& run, scan_status* status) {
    backend_.fill_bytes(span<tile_record>{run.book.tiles, run.book.tile_count}, 0);
    if (run.book.first_ends != nullptr) backend_.fill_bytes(first_ends_.view(), 0xFF);
    if (plan_.filter() != nullptr) record_filter(run);
    for (std::uint32_t group = 0; group < plan_.groups().size(); ++group) {
      if (takes_part(run, group)) record_group(run, group);
    }
    enter_single_matches(run, false);

    loop_config config{.threads = block_threads<Policy>(backend_, place_tiles::max_block_threads),
                       .shared_bytes = vyre::detail::block_team_shared_bytes};
    config.max_blocks = min(ceil_div(run.book.tile_count, std::uint64_t{config.threads}),
                            std::uint64_t{block_sums_.size()});
    backend_.loop(config, place_tiles{run.book, {run.book.tile_count, block_sums_.data()}, status});
  }

  [[nodiscard]] span<const scan_totals> totals() const { return {totals_.data(), 1}; }

  /// Finds again the matches that had no slot.
  void spill(const scan_run& run) {
    if (plan_.filter() != nullptr) run_filter(run, filter_pass::spill);
    for (std::uint32_t group = 0; group < plan_.groups().size(); ++group) {
      if (takes_part(run, group)) walk(run, group, pass::spill);
    }
    enter_single_matches(run, true);
  }

  void gather(const scan_run& run) {
    launch_config config = grid_over<Policy>(backend_, run.book.tile_count);
    const std::uint32_t warps = config.threads / Backend::lanes;
    const std::uint32_t shared_keys =
        gather_matches::shared_keys_for(run.book, backend_.traits().max_shared_bytes / 2 / warps);
    config.shared_bytes = std::size_t{warps} * shared_keys * sizeof(std::uint32_t);
    backend_.launch(config,
                    gather_matches{run.book, run.text.begin - run.first_offset, shared_keys});
  }

 private:
  using word = typename Policy::word;

  [[nodiscard]] scratch_layout layout_for(const text_view& text) const {
    const std::uint64_t last = text.to - 1;
    scratch_layout best{plan_.needs(), last, last};
    // Sizes change in steps, so the best cut of a smaller text may take more room.
    if (best.bytes > scratch_.size()) return {plan_.needs(), last, reserved_end_};
    return best;
  }

  [[nodiscard]] bool takes_part(const scan_run& run, std::uint32_t group) const {
    return (plan_.needs().groups[group].batch_bit & ~run.standby) == 0;
  }

  void run_filter(const scan_run& run, filter_pass kind) {
    plan_.filter()->run(backend_, kind, run.text, run.book,
                        {scratch_at<factor_hit>(run.layout.hits), run.layout.hit_count},
                        edges_at<std::uint32_t>(run, 0));
  }

  void record_filter(const scan_run& run) {
    if (!run.attempted) {
      backend_.fill_bytes(totals_.view(), 0);
      if (run.edges.exit != nullptr) backend_.fill_bytes(span{run.edges.exit, stream_bytes_}, 0);
      run_filter(run, filter_pass::attempt);
      if (run.standby == 0) return;
      backend_.launch(grid_over<Policy>(backend_, run.book.tile_count), clear_if_demoted{run.book});
    }
    run_filter(run, filter_pass::retry);
  }

  template <class T>
  T* scratch_at(std::uint64_t offset) {
    return reinterpret_cast<T*>(scratch_.data() + offset);
  }

  handover<word> handover_of(const scan_run& run, std::uint32_t group) {
    const group_needs& needs = plan_.needs().groups[group];
    if (!needs.history.has_loops()) return {};
    const scratch_layout::group_layout& places = run.layout.groups[group];
    return {static_cast<std::uint32_t>(needs.state_bytes / sizeof(word)),
            needs.probe_count,
            plan_.groups()[group].seeds(),
            scratch_at<word>(places.entries),
            scratch_at<word>(places.exits),
            flags_.data(),
            scratch_at<word>(places.transfers),
            scratch_at<std::uint32_t>(places.leaders),
            scratch_at<std::uint32_t>(places.queue),
            scratch_at<word>(places.span_entries)};
  }

  template <class T>
  static piece_edges<T> edges_at(const scan_run& run, std::uint64_t offset) {
    piece_edges<T> edges;
    if (run.edges.entry != nullptr)
      edges.entry = reinterpret_cast<const T*>(run.edges.entry + offset);
    if (run.edges.exit != nullptr) edges.exit = reinterpret_cast<T*>(run.edges.exit + offset);
    return edges;
  }

  [[nodiscard]] piece_edges<word> edges_of(const scan_run& run, std::uint32_t group) const {
    if (!plan_.needs().groups[group].keeps_stream_state()) return {};
    return edges_at<word>(run, plan_.state_offset(group));
  }

  void walk(const scan_run& run, std::uint32_t group, pass kind) {
    const piece_edges<word> edges = edges_of(run, group);
    // Without a stored state, the walk takes a begin mark too far back to have any effect.
    const text_view text = run.text.with_history(
        edges.entry != nullptr ? 0 : max(plan_.needs().groups[group].history.head_length, 1U));
    plan_.groups()[group].walk(
        backend_,
        {kind, filter_job::group + 1 + group, plan_.needs().groups[group].batch_bit, text, edges,
         run.layout.groups[group].cut, handover_of(run, group), run.book},
        scratch_at<std::byte>(run.layout.groups[group].workspace));
  }

  // On ordinary text the first `mend` leaves nothing unsettled, and the kernels after it return at
  // once. The host cannot know that without waiting, so it launches them all.
  void record_group(const scan_run& run, std::uint32_t group) {
    const chunking& cut = run.layout.groups[group].cut;
    walk(run, group, pass::guess);
    if (!plan_.needs().groups[group].history.has_loops() || cut.chunk_count == 1) return;
    walk(run, group, pass::mend);
    if (cut.span_count > 1) {
      const handover<word> states = handover_of(run, group);
      walk(run, group, pass::settle);
      backend_.loop(
          loop_over<Policy>(backend_, std::uint64_t{cut.transfer_count()} * states.probe_count),
          elect_leaders<word>{cut, states});
      walk(run, group, pass::probe);
      plan_.groups()[group].compose(backend_, cut, states);
    }
    walk(run, group, pass::repair);
    // A position automaton's transfers hand on only the carriers; the tails follow from them.
    if (cut.span_count > 1 && plan_.groups()[group].hands_on_carriers())
      walk(run, group, pass::mend);
  }

  void enter_single_matches(const scan_run& run, bool spilling) {
    if (run.book.first_ends == nullptr) return;
    backend_.launch(
        grid_over<Policy>(backend_, id_count()),
        enter_first_matches{run.book, static_cast<std::uint32_t>(id_count()), first_indices_.data(),
                            edges_at<bool>(run, reported_offset_), spilling});
  }

  Backend backend_;
  resident_plan<Backend, Policy> plan_;
  buffer<std::uint32_t> ids_;
  buffer<scan_totals> totals_;
  buffer<handover_flags> flags_;
  buffer<std::uint64_t> block_sums_;
  buffer<std::uint64_t> first_ends_;
  buffer<std::uint32_t> first_indices_;
  buffer<std::byte> scratch_;
  std::uint64_t reserved_end_ = 0;
  std::uint32_t generation_ = 0;
  // In a stream's state.

  std::uint64_t reported_offset_ = 0;
  std::uint64_t stream_bytes_ = 0;
};

}  // namespace vyre::scan::detail
