// One group of rules on a backend: it brings the text to the device and the matches back.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/io/host_scanner.hpp>
#include <vyre/scan.hpp>
#include <vyre/scan/detail/alphabet/stream_transcoder.hpp>

#include "scan/block_feed.hpp"
#include "scan/compiled_rules.hpp"
#include "scan/device_text.hpp"
#include "scan/input_stream.hpp"
#include "scan/request.hpp"
#include "scan/rule_scanner.hpp"

namespace vyre::cli {

class group_scanner final : public rule_scanner {
 public:
  group_scanner(const any_backend& backend, const compiled_group& compiled,
                const scan_request& request, const scanner_setting& setting)
      : backend_{backend},
        setting_{setting},
        by_line_{compiled.by_line},
        counts_newlines_{request.numbers_lines() || request.selection.invert},
        scanner_{backend, compiled.rules, request.choices} {
    const scan::program& rules = compiled.rules;
    if (scan::detail::alphabet_of(rules) != nullptr) {
      codes_ = scan::detail::make_executor<scan::detail::transcoder>(backend, rules);
    }
    if (compiled.cuts) blocks_ = {&scanner_, *compiled.cuts, request.tells_lines(), setting.watch};
    if (request.format == scan_format::spans) starts_.emplace(backend, rules, request.choices);
    if (request.format == scan_format::tokens) lexer_.emplace(backend, rules, request.choices);
    if (setting_.counts_work) scanner_.count_work();
  }

  std::unique_ptr<text_feed> open_list(part_sink take, std::uint64_t first_offset) override {
    if (blocks_) return open_block_list(*blocks_, first_offset, std::move(take));
    return std::make_unique<list_stream>(backend_, tools(), std::move(take));
  }

  std::unique_ptr<text_feed> open_count(std::span<std::uint64_t> by_id,
                                        std::uint64_t first_offset) override {
    if (blocks_) return open_block_count(*blocks_, first_offset, by_id);
    return std::make_unique<count_stream>(backend_, tools(), by_id);
  }

  void tokenize(std::string_view text, const span_sink& take) override {
    const placed_text placed = place(text);
    buffer<scan::match_span> tokens = lexer_->tokenize(placed.text.codes);
    if (!placed.text.index.starts.empty()) codes_->restore({placed.text.index}, tokens.view());
    download(backend_, std::as_const(tokens).view(), take);
  }

  batch_matches find_all(const file_batch& files) override {
    const placed_text placed = place(files.bytes(), files.offsets());
    const auto& [bytes, offsets, index] = placed.text;
    buffer<scan::record_match> found = records().find_all({bytes, offsets});
    buffer<scan::match_span> spans;
    if (starts_) spans = starts_->executor().find_in_records({bytes, offsets, found.view()});
    if (codes_) codes_->restore(placed.text, found.view(), spans.view());
    const std::vector<scan::match_span> starts = to_host(backend_, spans);
    batch_matches all;
    all.reserve(found.size());
    for (const scan::record_match& each : to_host(backend_, found)) {
      all.push_back({each.record, {starts_ ? starts[all.size()].start : 0, each.end, each.id}});
    }
    return all;
  }

  batch_matches fired(const file_batch& files) override {
    const placed_text placed = place(files.bytes(), files.offsets());
    const buffer<scan::fired_rule> found =
        records().fired({placed.text.codes, placed.text.record_offsets});
    batch_matches all;
    all.reserve(found.size());
    for (const auto [record, id] : to_host(backend_, found)) all.push_back({record, {0, 0, id}});
    return all;
  }

  void count(const file_batch& files, std::span<std::uint64_t> by_id) override {
    const placed_text placed = place(files.bytes(), files.offsets());
    add_up(backend_, records().count_by_id({placed.text.codes, placed.text.record_offsets}), by_id);
  }

  std::vector<scan::tuning_report> tune(std::string_view sample) override {
    scan::tuning_report report = scanner_.tune(place(sample).text.codes);
    if (setting_.counts_work) scanner_.count_work();
    return {std::move(report)};
  }

  [[nodiscard]] scan::work_report take_work() override { return scanner_.take_work(); }

  [[nodiscard]] std::vector<scan::group_summary> plan() const override {
    return {scanner_.plan().begin(), scanner_.plan().end()};
  }

  [[nodiscard]] backend_report report() const override { return report_on(backend_); }

  [[nodiscard]] scan::scanner<any_backend>& scanner() { return scanner_; }

 private:
  /// A text or a column on the device, as the program reads it.
  struct placed_text {
    device_text stored;
    scan::detail::coded_text text;
  };

  template <class T>
  static T* or_null(std::optional<T>& part) {
    return part ? &*part : nullptr;
  }

  [[nodiscard]] placed_text place(std::string_view text,
                                  std::span<const std::uint64_t> offsets = {}) {
    placed_text placed{{backend_, text, offsets}, {text}};
    placed.text.codes = placed.stored.bytes;
    placed.text.record_offsets = placed.stored.offsets.view();
    if (codes_) placed.text = codes_->rewrite(placed.text.codes, placed.text.record_offsets);
    return placed;
  }

  scan_tools tools() {
    if (!host_) host_.emplace(scanner_, io::host_options{.threads = setting_.threads});
    return {&scanner_, &*host_,          codes_.get(),  or_null(starts_),
            by_line_,  counts_newlines_, setting_.watch};
  }

  scan::record_scanner<any_backend>& records() {
    return records_ ? *records_ : records_.emplace(scanner_);
  }

  any_backend backend_;
  scanner_setting setting_;
  bool by_line_;
  bool counts_newlines_;
  scan::scanner<any_backend> scanner_;
  std::optional<block_feed_setting> blocks_;
  // The first two are made when first needed, which is after tuning.
  std::optional<io::host_scanner<any_backend>> host_;
  std::optional<scan::record_scanner<any_backend>> records_;
  std::unique_ptr<scan::detail::transcoder> codes_;
  std::optional<scan::start_finder<any_backend>> starts_;
  std::optional<scan::lexer<any_backend>> lexer_;
};

}  // namespace vyre::cli
