// Scans a text that arrives in pieces, with the same matches as one block, in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/run/piece_feeder.hpp>
#include <vyre/scan/scanner.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {
namespace detail {

/// A piece in device memory, before which the stream may overwrite `headroom_bytes`. It is scanned
/// in place, with one synchronisation.
struct piece_with_headroom {
  span<std::byte> bytes;
};

/// For what hands a stream's state to another process.
struct stream_access {
  template <class Stream>
  static auto& feeder_of(Stream& owner) {
    return owner.feeder_;
  }
};

}  // namespace detail

/// One text's progress on a scanner, which must outlive the stream and stay where it is. A scanner
/// and all its streams serve one thread at a time. A call that throws leaves the stream as it was.
template <vyre::backend Backend, class Policy = default_policy<Backend>>
class stream {
 public:
  explicit stream(scanner<Backend, Policy>& owner);

  /// Takes the next piece, of any size. Its list holds the ends up to two bytes before the end of
  /// all that was fed; the rest depend on what follows. Ends count from the start of the text.
  /// Synchronises once, or twice for a long piece.
  [[nodiscard]] buffer<match> feed(text_span piece);
  [[nodiscard]] buffer<match> feed(detail::piece_with_headroom piece);

  /// Ends the text, gives its last matches, and resets the stream. Synchronises once.
  [[nodiscard]] buffer<match> finish();

  /// `feed` and `finish` without the list: they return its size. `by_id` is empty, or has a count
  /// in device memory for each of the program's `ids()`, to which they add.
  std::uint64_t feed_count(text_span piece, span<std::uint64_t> by_id = {});
  std::uint64_t feed_count(detail::piece_with_headroom piece, span<std::uint64_t> by_id = {});
  std::uint64_t finish_count(span<std::uint64_t> by_id = {});

  /// Drops the text so far. The next piece begins a new one.
  void reset() { feeder_.reset(); }

  /// The length of the text so far.
  [[nodiscard]] std::uint64_t bytes_fed() const { return feeder_.bytes_fed(); }

 private:
  friend detail::stream_access;

  detail::piece_feeder<Backend, Policy> feeder_;
};

// Not inline, so that a precompiled instantiation spares the caller's file all that they use.

template <vyre::backend Backend, class Policy>
stream<Backend, Policy>::stream(scanner<Backend, Policy>& owner)
    : feeder_{detail::scanner_access::pipeline_of(owner)} {}

template <vyre::backend Backend, class Policy>
buffer<match> stream<Backend, Policy>::feed(text_span piece) {
  const auto range = feeder_.backend().trace("vyre::scan::stream::feed");
  return feeder_.list(feeder_.stage(piece));
}

template <vyre::backend Backend, class Policy>
buffer<match> stream<Backend, Policy>::feed(detail::piece_with_headroom piece) {
  const auto range = feeder_.backend().trace("vyre::scan::stream::feed");
  return feeder_.list(feeder_.stage_behind_headroom(piece.bytes));
}

template <vyre::backend Backend, class Policy>
buffer<match> stream<Backend, Policy>::finish() {
  const auto range = feeder_.backend().trace("vyre::scan::stream::finish");
  return feeder_.list(feeder_.stage_end());
}

template <vyre::backend Backend, class Policy>
std::uint64_t stream<Backend, Policy>::feed_count(text_span piece, span<std::uint64_t> by_id) {
  const auto range = feeder_.backend().trace("vyre::scan::stream::feed_count");
  return feeder_.count(feeder_.stage(piece), by_id);
}

template <vyre::backend Backend, class Policy>
std::uint64_t stream<Backend, Policy>::feed_count(detail::piece_with_headroom piece,
                                                  span<std::uint64_t> by_id) {
  const auto range = feeder_.backend().trace("vyre::scan::stream::feed_count");
  return feeder_.count(feeder_.stage_behind_headroom(piece.bytes), by_id);
}

template <vyre::backend Backend, class Policy>
std::uint64_t stream<Backend, Policy>::finish_count(span<std::uint64_t> by_id) {
  const auto range = feeder_.backend().trace("vyre::scan::stream::finish_count");
  return feeder_.count(feeder_.stage_end(), by_id);
}

}  // namespace vyre::scan
