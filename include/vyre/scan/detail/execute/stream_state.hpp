// What a stream keeps between pieces, and how a piece becomes one or two inputs of an executor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/detail/execute/executor.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan::detail {

/// The most that a stream writes before a piece, rounded up to keep a buffer's alignment.
inline constexpr std::uint64_t headroom_bytes = 512;

/// A piece in device memory, before which the stream may overwrite `headroom_bytes`. It is scanned
/// in place, with one synchronisation.
struct piece_with_headroom {
  span<std::byte> bytes;
};

struct end_of_text {};

template <class Backend>
class stream_state {
 public:
  stream_state(const Backend& backend, const plan_facts& plan)
      : backend_{backend},
        group_bytes_{plan.group_state_bytes},
        state_bytes_{plan.stream_state_bytes},
        row_bytes_{plan.row_bytes},
        lag_{plan.stream_lag},
        memory_{backend, (state_copies * state_bytes_) + (2 * headroom_bytes) + staging_bytes()} {}

  [[nodiscard]] std::uint64_t bytes_fed() const { return at_.fed; }
  void reset() { at_ = {}; }

  // These three return the number of matches, and leave the stream as it was if they throw.

  /// A short piece is copied behind the history. Of a long one only the head is, and that then
  /// serves as the history of the rest, in place.
  std::uint64_t feed(executor& plan, text_span piece, const scan_output& wanted) {
    backend_.require_reachable(piece.data(), piece.size(), "the piece");
    const span<const std::byte> bytes{static_cast<const std::byte*>(piece.data()), piece.size()};
    const span<std::byte> head{staging(),
                               bytes.size() <= staging_bytes() ? bytes.size() : kept_bytes()};
    backend_.copy_on_device(bytes.first(head.size()), head);
    if (head.size() == bytes.size()) return feed(plan, piece_with_headroom{head}, wanted);
    return scan(plan, {behind_history(head), {bytes, bytes.size() - head.size()}}, wanted);
  }

  std::uint64_t feed(executor& plan, piece_with_headroom piece, const scan_output& wanted) {
    return piece.bytes.empty() ? 0 : scan(plan, {behind_history(piece.bytes)}, wanted);
  }

  std::uint64_t feed(executor& plan, end_of_text /*end*/, const scan_output& wanted) {
    return scan(plan, {{history(), 0}}, wanted);
  }

  /// A snapshot holds the groups' state and the history, but not which H rules have been reported.
  [[nodiscard]] std::uint64_t snapshot_bytes() const { return group_bytes_ + kept_bytes(); }

  /// Into host memory. After `resume`, padding is zero. Equal bytes mean equal states, but a
  /// filtered rule that was swept may store what the history would have given.
  void take_snapshot(span<std::byte> bytes) {
    backend_.copy_to_host(span{state(at_.state_copy), group_bytes_}, bytes.first(group_bytes_));
    backend_.copy_to_host(history(), bytes.subspan(group_bytes_, history().size()));
  }

  /// Goes on as after `fed` bytes that led to `snapshot`, or if that is empty, to no live state.
  void resume(std::uint64_t fed, span<const std::byte> snapshot) {
    at_ = {fed, 0};
    backend_.fill_bytes(span{state(0), (state_copies * state_bytes_) + kept_bytes()}, 0);
    if (snapshot.empty()) return;
    backend_.copy_to_device(snapshot.first(group_bytes_), span{state(0), group_bytes_});
    backend_.copy_to_device(snapshot.subspan(group_bytes_, history().size()), history());
  }

 private:
  static_assert(history_bytes + most_lag_bytes <= headroom_bytes);
  /// Each portion of a piece leaves its exit in a new copy, so a failure spares the piece's entry.
  static constexpr unsigned state_copies = 3;

  /// Bytes that lie together: the stream's latest, and then `fresh` new ones. None ends the text.
  struct portion {
    span<const std::byte> bytes;
    std::uint64_t fresh;
  };

  struct progress {
    std::uint64_t fed = 0;
    unsigned state_copy = 0;
  };

  /// The last bytes wait for their ends to be known, and the history comes before them.
  [[nodiscard]] std::uint64_t kept_bytes() const { return history_bytes + lag_; }

  // The memory holds the copies of the state, the history, and the staging behind its headroom.
  std::byte* state(unsigned copy) { return memory_.data() + (copy * state_bytes_); }
  span<std::byte> history() { return {state(state_copies), min(at_.fed, kept_bytes())}; }
  std::byte* staging() { return state(state_copies) + (2 * headroom_bytes); }
  [[nodiscard]] std::uint64_t staging_bytes() const { return std::uint64_t{32} * row_bytes_; }

  portion behind_history(span<std::byte> piece) {
    const span<std::byte> both{piece.data() - history().size(), history().size() + piece.size()};
    backend_.copy_on_device(history(), both.first(history().size()));
    return {both, piece.size()};
  }

  // The stream moves on only after the last step that can fail.
  std::uint64_t scan(executor& plan, std::initializer_list<portion> portions,
                     const scan_output& wanted) {
    const portion last = portions.end()[-1];
    plan.reserve(last.bytes.size(), false);
    progress at = at_;
    std::uint64_t matches = 0;
    for (const portion& each : portions) matches += plan.execute(input_for(each, at), wanted);
    at_ = last.fresh == 0 ? progress{} : at;
    backend_.copy_on_device(last.bytes.subspan(last.bytes.size() - history().size()), history());
    return matches;
  }

  // Moves `at` past the portion.
  scan_input input_for(const portion& next, progress& at) {
    scan_input input{text_view::of(next.bytes.data(), next.bytes.size(), row_bytes_),
                     at.fed - (next.bytes.size() - next.fresh)};
    const std::uint64_t scanned = at.fed - min(at.fed, lag_);
    input.text.from += scanned - input.first_offset;
    if (scanned != 0) input.edges.entry = state(at.state_copy);
    at = {at.fed + next.fresh, (at.state_copy + 1) % state_copies};
    if (next.fresh != 0) {
      input.text.to = input.text.end - min(at.fed, lag_);
      input.edges.exit = state(at.state_copy);
    }
    return input;
  }

  Backend backend_;
  std::uint64_t group_bytes_;
  std::uint64_t state_bytes_;
  unsigned row_bytes_;
  std::uint64_t lag_;
  buffer<std::byte> memory_;
  progress at_;
};

}  // namespace vyre::scan::detail
