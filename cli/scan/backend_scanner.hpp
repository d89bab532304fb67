// `any_scanner` over one backend: it brings the text to the device and the matches back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/io/host_scanner.hpp>
#include <vyre/scan.hpp>
#include <vyre/scan/alphabet/stream_transcoder.hpp>

#include "scan/any_scanner.hpp"
#include "scan/input_stream.hpp"

namespace vyre::cli {

template <class Backend>
class backend_scanner : public any_scanner {
 public:
  backend_scanner(const Backend& backend, const compiled_rules& compiled,
                  const scan_request& request, unsigned threads)
      : backend_{backend},
        threads_{threads},
        by_line_{compiled.by_line},
        counts_newlines_{request.numbers_lines() || request.selection.invert},
        scanner_{backend, compiled.rules, request.choices} {
    const scan::program& rules = compiled.rules;
    if (compiled.codes) codes_.emplace(backend, *compiled.codes);
    if (request.format == scan_format::spans) starts_.emplace(backend, rules, request.choices);
    if (request.format == scan_format::tokens) lexer_.emplace(backend, rules, request.choices);
  }

  void find_all(io::source& input, const part_sink& take) override {
    input_stream<Backend> stream{
        backend_, {&scanner_, or_null(codes_), or_null(starts_), by_line_, counts_newlines_}, take};
    io::detail::host_scanner_access::feed(
        host(), input,
        [&](auto bytes, std::string_view text) { return stream.scan_piece(bytes, text); },
        [&](auto& found, const io::piece& piece) { stream.add(found, piece); });
    stream.finish();
  }

  std::uint64_t count(io::source& input, std::span<std::uint64_t> by_id) override {
    scan::stream<Backend> stream{scanner_};
    scan::detail::stream_transcoder<Backend> codes{backend_, or_null(codes_)};
    buffer<std::uint64_t> counts{backend_, by_id.size()};
    backend_.fill_bytes(counts.view(), 0);
    const auto feed = [&](const auto& piece) {
      const std::uint64_t matches = stream.feed_count(piece.codes, counts.view());
      codes.commit(piece);
      return matches;
    };
    std::uint64_t size = 0;
    io::detail::host_scanner_access::feed(
        host(), input,
        [&](auto bytes, std::string_view text) { return feed(codes.stage(bytes, text)); },
        [&](std::uint64_t /*matches*/, const io::piece& piece) { size += piece.text.size(); });
    feed(codes.stage_end());
    stream.finish_count(counts.view());
    add_up(counts, by_id);
    return size;
  }

  void tokenize(std::string_view text, const span_sink& take) override {
    const placed_text placed = place(text);
    buffer<scan::match_span> tokens = lexer_->tokenize(placed.text.codes);
    if (codes_) codes_->restore(placed.text, tokens.view());
    download(backend_, std::as_const(tokens).view(), take);
  }

  batch_matches find_all(const file_batch& files) override {
    const placed_text placed = place(files.bytes(), files.offsets());
    const auto& [bytes, offsets, index] = placed.text;
    buffer<scan::record_match> found = records().find_all({bytes, offsets});
    buffer<scan::match_span> spans;
    if (starts_) spans = starts_->find({bytes, offsets, found.view()});
    if (codes_) codes_->restore(placed.text, found.view(), spans.view());
    return {to_host(backend_, found), to_host(backend_, spans)};
  }

  void count(const file_batch& files, std::span<std::uint64_t> by_id) override {
    const placed_text placed = place(files.bytes(), files.offsets());
    add_up(records().count_by_id({placed.text.codes, placed.text.record_offsets}), by_id);
  }

  scan::tuning_report tune(std::string_view sample) override {
    return scanner_.tune(place(sample).text.codes);
  }

  [[nodiscard]] std::span<const scan::group_summary> plan() const override {
    return scanner_.plan();
  }

  [[nodiscard]] backend_report report() const override { return report_on(backend_); }

 protected:
  [[nodiscard]] scan::scanner<Backend>& scanner() { return scanner_; }

 private:
  /// A text or a column on the device, as the program reads it.
  struct placed_text {
    buffer<char> room;
    buffer<std::uint64_t> offsets;
    typename scan::detail::transcoder<Backend>::rewritten text;
  };

  template <class T>
  static T* or_null(std::optional<T>& part) {
    return part ? &*part : nullptr;
  }

  /// A text that stays on the host leaves its room untouched, and so without pages. The room is
  /// still what counts the text against the memory limit.
  [[nodiscard]] placed_text place(std::string_view text,
                                  std::span<const std::uint64_t> offsets = {}) {
    placed_text placed{{backend_, text.size()}, to_device(backend_, offsets), {text}};
    if (!Backend::is_host) {
      backend_.copy_to_device(text, placed.room.view());
      placed.text.codes = placed.room.view();
    }
    placed.text.record_offsets = placed.offsets.view();
    if (codes_) placed.text = codes_->rewrite(placed.text.codes, placed.text.record_offsets);
    return placed;
  }

  io::host_scanner<Backend>& host() {
    return host_ ? *host_ : host_.emplace(scanner_, io::host_options{.threads = threads_});
  }

  scan::record_scanner<Backend>& records() {
    return records_ ? *records_ : records_.emplace(scanner_);
  }

  void add_up(const buffer<std::uint64_t>& counts, std::span<std::uint64_t> by_id) const {
    std::ranges::transform(to_host(backend_, counts), by_id, by_id.begin(), std::plus{});
  }

  Backend backend_;
  unsigned threads_;
  bool by_line_;
  bool counts_newlines_;
  scan::scanner<Backend> scanner_;
  // The first two are made when first needed, which is after tuning.
  std::optional<io::host_scanner<Backend>> host_;
  std::optional<scan::record_scanner<Backend>> records_;
  std::optional<scan::detail::transcoder<Backend>> codes_;
  std::optional<scan::start_finder<Backend>> starts_;
  std::optional<scan::lexer<Backend>> lexer_;
};

}  // namespace vyre::cli
