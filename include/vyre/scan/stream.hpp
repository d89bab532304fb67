// Scans a text that arrives in pieces, with the same matches as one block, in bounded memory.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <vyre/scan/detail/execute/stream_state.hpp>
#include <vyre/scan/scanner.hpp>

namespace vyre::scan {

/// One text's progress on a scanner, which must outlive the stream and stay where it is. A scanner
/// and all its streams serve one thread at a time. A call that throws leaves the stream as it was.
template <backend_handle Backend, class Policy = default_policy<Backend>>
class stream {
 public:
  /// A rule that cannot be decided in bounded memory is errc::unsupported.
  explicit stream(scanner<Backend, Policy>& owner)
      : owner_{&owner},
        generation_{owner.generation()},
        state_{owner.backend(), owner.executor().prepare_for_streams()} {}

  /// Takes the next piece, of any size. Its list holds the ends up to two bytes before the end of
  /// all that was fed; the rest depend on what follows. Perl's syntax may hold back 256. Ends count
  /// from the start of the text. Synchronises once, or twice for a long piece.
  [[nodiscard]] buffer<match> feed(text_span piece) { return list(piece, "feed"); }

  /// Ends the text, gives its last matches, and resets the stream. Synchronises once.
  [[nodiscard]] buffer<match> finish() { return list(detail::end_of_text{}, "finish"); }

  /// `feed` and `finish` without the list: they return its size. `by_id` is empty, or has a count
  /// in device memory for each of the program's `ids()`, to which they add.
  std::uint64_t feed_count(text_span piece, span<std::uint64_t> by_id = {}) {
    return count(piece, by_id);
  }
  std::uint64_t finish_count(span<std::uint64_t> by_id = {}) {
    return count(detail::end_of_text{}, by_id);
  }

  /// Drops the text so far. The next piece begins a new one.
  void reset() { state_.reset(); }

  /// The length of the text so far.
  [[nodiscard]] std::uint64_t bytes_fed() const { return state_.bytes_fed(); }

  // The rest is for the library, not for users.

  [[nodiscard]] buffer<match> feed(detail::piece_with_headroom piece) {
    return list(piece, "feed");
  }
  std::uint64_t feed_count(detail::piece_with_headroom piece, span<std::uint64_t> by_id = {}) {
    return count(piece, by_id);
  }
  [[nodiscard]] detail::stream_state<Backend>& state() { return state_; }

 private:
  template <class Piece>
  buffer<match> list(Piece piece, const char* call) {
    detail::match_list<match, Backend> found{owner_->backend(), call};
    execute(piece, {.list = &found});
    return std::move(found.items);
  }

  template <class Piece>
  std::uint64_t count(Piece piece, span<std::uint64_t> by_id) {
    const std::size_t ids = owner_->rules().ids().size();
    if (!by_id.empty() && by_id.size() != ids) {
      throw error{errc::invalid_argument, "the counts by id",
                  "there are " + std::to_string(by_id.size()) + " counts for " +
                      std::to_string(ids) + " ids",
                  "give one for each of the program's ids(), or none"};
    }
    owner_->backend().require_reachable(by_id.data(), by_id.size_bytes(), "the counts by id");
    return execute(piece, {.counts = by_id.empty() ? nullptr : by_id.data()});
  }

  template <class Piece>
  std::uint64_t execute(Piece piece, const detail::scan_output& wanted) {
    const auto range = owner_->backend().trace("vyre::scan::stream");
    if (generation_ != owner_->generation()) {
      throw error{errc::invalid_argument, "the stream", "tuning has changed its scanner's plan",
                  "tune before opening a stream"};
    }
    return state_.feed(owner_->executor(), piece, wanted);
  }

  scanner<Backend, Policy>* owner_;
  std::uint32_t generation_;
  detail::stream_state<Backend> state_;
};

}  // namespace vyre::scan
