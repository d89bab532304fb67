// Gives matches their leftmost starts.
#pragma once

#include <memory>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/anchored/start_executor.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {

/// Turns matches into spans, in the same order. A span's start is the least offset from which a
/// rule with its id matches up to its end.
///
/// A finder keeps its tables and scratch memory on one backend, and serves one thread at a time.
/// Texts and matches are in device memory, and must stay valid until the stream has done the work.
/// Each call synchronises once, or three times if some matches are so long that they need a table.
template <backend_handle Backend>
class start_finder {
 public:
  /// Builds and uploads the tables. The program need not outlive the call.
  start_finder(const Backend& backend, const program& rules, const options& choices = {})
      : executor_{
            detail::make_executor<detail::anchored::start_executor>(backend, rules, choices)} {}

  /// `matches` are any of those that the program has in `text`. A pair that is seen to be none is
  /// errc::invalid_argument, with its index as the error's `item()`.
  [[nodiscard]] buffer<match_span> find(text_span text, span<const match> matches) {
    return executor_->find(text, matches);
  }

  /// The same for a stream's next piece, and the matches that `scan::stream` gave for it. Offsets
  /// count from the stream's beginning. After an error the piece counts as not fed.
  [[nodiscard]] buffer<match_span> feed(text_span piece, span<const match> matches) {
    return executor_->feed(piece, matches);
  }

  /// For the matches that the stream gave at its end, or none to drop it. The next piece begins a
  /// new stream.
  [[nodiscard]] buffer<match_span> finish(span<const match> matches) {
    return executor_->finish(matches);
  }

  /// For the library, not for users.
  [[nodiscard]] detail::anchored::start_executor& executor() { return *executor_; }

 private:
  std::unique_ptr<detail::anchored::start_executor> executor_;
};

}  // namespace vyre::scan
