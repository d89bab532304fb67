// What a stream keeps between pieces, and how a piece becomes one or two runs of the pipeline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/run/pipeline.hpp>
#include <vyre/scan/run/results.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan::detail {

/// The most that a feeder writes before a piece, rounded up to keep a buffer's alignment.
inline constexpr std::uint64_t headroom_bytes = 512;

template <class Backend, class Policy>
class piece_feeder {
 public:
  /// Bytes that lie together: the stream's latest, and then `fresh` new ones.
  struct stretch {
    span<const std::byte> bytes;
    std::uint64_t fresh;
  };

  /// A piece, ready to be scanned. It is spent once the feeder makes another.
  struct staged {
    stretch stretches[2];
    unsigned count;
    bool ends_text;
  };

  explicit piece_feeder(pipeline<Backend, Policy>& stages)
      : stages_{&stages},
        generation_{stages.generation()},
        state_bytes_{stages.stream_bytes()},
        memory_{stages.backend(), state_copies * state_bytes_ + 2 * headroom_bytes + seam_bytes} {}

  [[nodiscard]] const Backend& backend() const { return stages_->backend(); }
  [[nodiscard]] std::uint64_t bytes_fed() const { return at_.fed; }
  void reset() { at_ = {}; }

  /// A snapshot holds the groups' state and the history, but not which H rules have been reported.
  [[nodiscard]] std::uint64_t snapshot_bytes() const {
    return stages_->group_state_bytes() + kept_bytes;
  }

  /// Into host memory. After `resume`, equal states have equal bytes, padding included.
  void take_snapshot(span<std::byte> bytes) {
    const std::uint64_t groups = stages_->group_state_bytes();
    backend().copy_to_host(span<const std::byte>{state(at_.state_copy), groups},
                           bytes.first(groups));
    backend().copy_to_host(history(), bytes.subspan(groups, history().size()));
  }

  /// Goes on as after `fed` bytes that led to `snapshot`, or if that is empty, to no live state.
  void resume(std::uint64_t fed, span<const std::byte> snapshot) {
    at_ = {fed, 0};
    backend().fill_bytes(span{state(0), state_copies * state_bytes_ + kept_bytes}, 0);
    if (snapshot.empty()) return;
    const std::uint64_t groups = stages_->group_state_bytes();
    backend().copy_to_device(snapshot.first(groups), span{state(0), groups});
    backend().copy_to_device(snapshot.subspan(groups, history().size()), history());
  }

  /// A short piece is copied behind the history. Of a long one only the head is, and that then
  /// serves as the history of the rest, in place.
  [[nodiscard]] staged stage(text_span piece) {
    backend().require_reachable(piece.data(), piece.size(), "the piece");
    const span<const std::byte> bytes{static_cast<const std::byte*>(piece.data()), piece.size()};
    const span<std::byte> head{seam(), bytes.size() <= seam_bytes ? bytes.size() : kept_bytes};
    backend().copy_on_device(bytes.first(head.size()), head);
    staged ready = stage_behind_headroom(head);
    if (head.size() < bytes.size())
      ready.stretches[ready.count++] = {bytes, bytes.size() - head.size()};
    return ready;
  }

  /// For a piece with `headroom_bytes` of writable device memory before it: one scan, in place.
  [[nodiscard]] staged stage_behind_headroom(span<std::byte> piece) {
    if (piece.empty()) return {};
    const span<const std::byte> past = history();
    std::byte* first = piece.data() - past.size();
    backend().copy_on_device(past, span<std::byte>{first, past.size()});
    return {{{{first, past.size() + piece.size()}, piece.size()}}, 1, false};
  }

  [[nodiscard]] staged stage_end() { return {{{history(), 0}}, 1, true}; }

  /// Synchronises once for each stretch.
  [[nodiscard]] buffer<match> list(const staged& piece) {
    buffer<match> found;
    scan(piece, [&](scan_run& run) {
      const scan_totals totals = count_now(*stages_, run);
      if (totals.matches == 0) return;
      buffer<match> longer = allocate_list<match>(backend(), found.size() + totals.matches,
                                                  piece.ends_text ? "finish" : "feed");
      backend().copy_on_device(found.view(), longer.view().first(found.size()));
      write_list(*stages_, run, totals, longer.data() + found.size());
      found = std::move(longer);
    });
    return found;
  }

  /// The same without the list. Adds to `by_id`, unless that is empty.
  [[nodiscard]] std::uint64_t count(const staged& piece, span<std::uint64_t> by_id) {
    if (!by_id.empty() && by_id.size() != stages_->id_count()) {
      throw error{errc::invalid_argument, "the counts by id",
                  "there are " + std::to_string(by_id.size()) + " counts for " +
                      std::to_string(stages_->id_count()) + " ids",
                  "give one for each of the program's ids(), or none"};
    }
    backend().require_reachable(by_id.data(), by_id.size_bytes(), "the counts by id");
    std::uint64_t matches = 0;
    scan(piece, [&](scan_run& run) {
      run.book.tile_slots = 0;
      run.book.tallies = by_id.data();
      const std::uint64_t more = count_now(*stages_, run).matches;
      if (more != 0 && !by_id.empty()) stages_->spill(run);
      matches += more;
    });
    return matches;
  }

 private:
  /// The last byte waits for its symbol to be known, and the history comes before it.
  static constexpr std::uint64_t kept_bytes = history_bytes + 1;
  static constexpr std::uint64_t seam_bytes = 32 * std::uint64_t{Policy::row_bytes};
  static_assert(kept_bytes <= headroom_bytes && kept_bytes <= seam_bytes);
  /// Each stretch of a piece leaves its exit in a new copy, so a failure spares the piece's entry.
  static constexpr unsigned state_copies = 3;

  struct progress {
    std::uint64_t fed = 0;
    unsigned state_copy = 0;
  };

  // The memory holds the copies of the state, the history, and the seam behind its headroom.
  std::byte* state(unsigned copy) { return memory_.data() + copy * state_bytes_; }
  span<std::byte> history() { return {state(state_copies), min(at_.fed, kept_bytes)}; }
  std::byte* seam() { return state(state_copies) + 2 * headroom_bytes; }

  // The stream moves on only after the last step that can fail.
  template <class Finish>
  void scan(const staged& piece, Finish finish_run) {
    if (generation_ != stages_->generation()) {
      throw error{errc::invalid_argument, "the stream", "tuning has changed its scanner's plan",
                  "tune before opening a stream"};
    }
    if (piece.count == 0) return;
    const span<const std::byte> last = piece.stretches[piece.count - 1].bytes;
    stages_->reserve(last.size());
    progress at = at_;
    for (unsigned index = 0; index < piece.count; ++index) {
      scan_run run = begin_run(piece.stretches[index], piece.ends_text, at);
      finish_run(run);
    }
    at_ = piece.ends_text ? progress{} : at;
    backend().copy_on_device(last.subspan(last.size() - history().size()), history());
  }

  // Moves `at` past the stretch.
  scan_run begin_run(const stretch& next, bool ends_text, progress& at) {
    const std::uint64_t first_offset = at.fed - (next.bytes.size() - next.fresh);
    const std::uint64_t scanned = at.fed == 0 ? 0 : at.fed - 1;
    text_view text = text_view::of(next.bytes.data(), next.bytes.size(), Policy::row_bytes);
    text.from += scanned - first_offset;

    if (!ends_text) text.to = text.end - 1;

    scan_run run = stages_->begin(text);
    run.first_offset = first_offset;
    if (scanned != 0) run.edges.entry = state(at.state_copy);
    at = {at.fed + next.fresh, (at.state_copy + 1) % state_copies};
    if (!ends_text) run.edges.exit = state(at.state_copy);
    return run;
  }

  pipeline<Backend, Policy>* stages_;
  std::uint32_t generation_;
  std::uint64_t state_bytes_;
  buffer<std::byte> memory_;
  progress at_;
};

}  // namespace vyre::scan::detail
