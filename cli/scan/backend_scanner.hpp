// `any_scanner` over one backend: it brings the text to the device and the matches back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/io/host_scanner.hpp>
#include <vyre/scan.hpp>

#include "memory_errors.hpp"
#include "scan/any_scanner.hpp"

namespace vyre::cli {

template <class Backend>
class backend_scanner : public any_scanner {
 public:
  backend_scanner(const Backend& backend, const scan::program& rules, const scan_request& request,
                  unsigned threads)
      : backend_{backend},

        threads_{threads},
        scanner_{backend, rules, request.choices} {
    if (request.format == scan_format::spans) starts_.emplace(backend, rules, request.choices);
    if (request.format == scan_format::tokens) lexer_.emplace(backend, rules, request.choices);
  }

  std::uint64_t find_all(io::source& input, const match_sink& take) override {
    const auto hand_over = [&](const io::piece& piece) {
      std::size_t given = 0;
      download(piece.matches, [&](std::span<const scan::match> matches, bool last) {
        const std::size_t reached = last ? piece.text.size() : reach_of(matches.back(), piece);
        take({piece.text.substr(given, reached - given), matches, last && piece.paused});
        given = reached;
      });
    };
    return host().find_all(input, hand_over).bytes;
  }

  std::uint64_t find_spans(io::source& input, const span_sink& take) override {
    // The input before may have failed halfway.
    static_cast<void>(starts_->finish({}));
    const auto hand_over = [&](const io::piece& piece) {
      if (piece.last) return download_spans(starts_->finish(piece.matches), take);
      add_starts(piece.offset, piece.device_text, piece.matches, take);
    };
    return host().find_all(input, hand_over).bytes;
  }

  std::uint64_t count(io::source& input, std::span<std::uint64_t> by_id) override {
    buffer<std::uint64_t> counts{backend_, by_id.size()};
    backend_.fill_bytes(counts.view(), 0);
    const std::uint64_t bytes = host().count(input, counts.view()).bytes;
    add_up(counts, by_id);
    return bytes;
  }

  void tokenize(std::string_view text, const span_sink& take) override {
    download_spans(lexer_->tokenize(place(text).view), take);
  }

  std::vector<scan::record_match> find_all(const file_batch& files) override {
    const auto offsets = to_device(backend_, files.offsets());
    return to_host(backend_, records().find_all({place(files.bytes()).view, offsets}));
  }

  void count(const file_batch& files, std::span<std::uint64_t> by_id) override {
    const auto offsets = to_device(backend_, files.offsets());
    add_up(records().count_by_id({place(files.bytes()).view, offsets}), by_id);
  }

  scan::tuning_report tune(std::string_view sample) override {
    return scanner_.tune(place(sample).view);
  }

  [[nodiscard]] std::span<const scan::group_summary> plan() const override {
    return scanner_.plan();
  }

  [[nodiscard]] backend_report report() const override { return report_on(backend_); }

 protected:
  [[nodiscard]] scan::scanner<Backend>& scanner() { return scanner_; }

 private:
  struct placed_text {
    buffer<char> room;
    span<const char> view;
  };

  /// A text that stays on the host leaves its room untouched, and so without pages. The room is
  /// still what counts the text against the memory limit.
  [[nodiscard]] placed_text place(std::string_view text) const {
    placed_text placed{{backend_, text.size()}, text};
    if (Backend::is_host) return placed;
    backend_.copy_to_device(text, placed.room.view());
    placed.view = placed.room.view();
    return placed;
  }

  io::host_scanner<Backend>& host() {
    return host_ ? *host_ : host_.emplace(scanner_, io::host_options{.threads = threads_});
  }

  scan::record_scanner<Backend>& records() {
    return records_ ? *records_ : records_.emplace(scanner_);
  }

  static std::size_t reach_of(const scan::match& found, const io::piece& piece) {
    return std::max(found.end, piece.offset) - piece.offset;
  }

  /// Calls `take(part, is_last)` at least once. A part is small enough to be still in the host's
  /// cache when it is formatted.
  template <class T, class Take>
  void download(span<const T> list, const Take& take) const {
    constexpr std::size_t part_items = std::size_t{1} << 16U;
    std::vector<T> part;
    do {
      part.resize(std::min(list.size(), part_items));
      backend_.copy_to_host(list.first(part.size()), part);
      list = list.subspan(part.size());
      take(part, list.empty());
    } while (!list.empty());
  }

  void download_spans(const buffer<scan::match_span>& list, const span_sink& take) const {
    download(list.view(), [&](std::span<const scan::match_span> part, bool) { take(part); });
  }

  // Spans may not fit where their matches did. The halves are cut as a stream would have cut them.
  void add_starts(std::uint64_t offset, span<const char> text, span<const scan::match> matches,
                  const span_sink& take) {
    try {
      return download_spans(starts_->feed(text, matches), take);
    } catch (const error& failure) {
      if (!is_lack_of_memory(failure) || text.size() <= 1) throw;
    }
    const std::size_t half = text.size() / 2;
    const auto is_known_by_then = [&](const scan::match& on_device) {
      return to_host(backend_, span{&on_device, 1}).front().end + 2 <= offset + half;
    };
    const auto early = static_cast<std::size_t>(
        std::partition_point(matches.begin(), matches.end(), is_known_by_then) - matches.begin());
    add_starts(offset, text.first(half), matches.first(early), take);
    add_starts(offset + half, text.subspan(half), matches.subspan(early), take);
  }

  void add_up(const buffer<std::uint64_t>& counts, std::span<std::uint64_t> by_id) const {
    std::ranges::transform(to_host(backend_, counts), by_id, by_id.begin(), std::plus{});
  }

  Backend backend_;
  unsigned threads_;
  scan::scanner<Backend> scanner_;
  // The first two are made when first needed, which is after tuning.
  std::optional<io::host_scanner<Backend>> host_;
  std::optional<scan::record_scanner<Backend>> records_;
  std::optional<scan::start_finder<Backend>> starts_;
  std::optional<scan::lexer<Backend>> lexer_;
};

}  // namespace vyre::cli
