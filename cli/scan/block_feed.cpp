#include "scan/block_feed.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/io/detail/memory_source.hpp>

#include "scan/device_text.hpp"
#include "scan/input_stream.hpp"

namespace vyre::cli {
namespace {

block_setting blocks_for(const block_feed_setting& setting) {
  const backend_report backend = report_on(setting.scanner->backend());
  return {setting.cuts, backend.piece_bytes(), backend.most_whole_bytes()};
}

class block_feed : public text_feed {
 public:
  block_feed(const block_feed_setting& setting, std::uint64_t first_offset, part_sink take)
      : setting_{setting},
        first_offset_{first_offset},
        blocks_{blocks_for(setting)},
        parts_{std::move(take)} {}

  std::uint64_t feed(io::source& more) final {
    scan_blocks(more, false);
    return blocks_.bytes_read();
  }

  void finish() override {
    io::detail::memory_source nothing{std::string_view{}};
    scan_blocks(nothing, true);
  }

 protected:
  [[nodiscard]] scan::scanner<any_backend>& own_scanner() const { return *setting_.scanner; }

  /// The ends that are to be handed on.
  virtual buffer<scan::match> search(scan::text_span text, std::uint64_t offset,
                                     bool /*is_continued*/) {
    return own_scanner().find_all(text, offset);
  }

 private:
  void scan_blocks(io::source& from, bool is_last) {
    blocks_.read_from(from, is_last);
    for_each_block(blocks_, std::bind_front(&block_feed::scan, this),
                   [&](const text_block& block, const buffer<scan::match>& found) {
                     hand_on(block, found);
                     if (setting_.watch) setting_.watch(block.text.size(), spent_);
                     return true;
                   });
  }

  // With the first byte of the next block, a match at the cut sees that the input goes on.
  buffer<scan::match> scan(const text_block& block) {
    const stopwatch scanning;
    const device_text placed{setting_.scanner->backend(),
                             {block.text.data(), block.text.size() + (block.is_continued ? 1 : 0)}};
    buffer<scan::match> found =
        search(placed.bytes, first_offset_ + block.origin.offset, block.is_continued);
    spent_ = scanning.elapsed();
    return found;
  }

  void hand_on(const text_block& block, const buffer<scan::match>& found) {
    const std::uint64_t end = block.origin.offset + block.text.size();
    const std::uint64_t settled = block.is_continued && !setting_.tells_lines ? end : end + 1;
    const std::span<const std::uint32_t> single_ids = setting_.scanner->rules().single_match_ids();
    parts_.begin_piece({block.text});
    download(setting_.scanner->backend(), found.view(), [&](std::span<const scan::match> part) {
      kept_.clear();
      for (scan::match each : part) {
        each.end -= first_offset_;
        if (each.end < settled && (!std::ranges::binary_search(single_ids, each.id) ||
                                   have_matched_.insert(each.id).second))
          kept_.push_back(each);
      }
      parts_.add(kept_, 0);
    });
    parts_.end_piece(settled, false);
  }

  block_feed_setting setting_;
  std::uint64_t first_offset_;
  block_reader blocks_;
  part_cutter parts_;
  seconds spent_{};
  std::set<std::uint32_t> have_matched_;  // Of the ids with flag H.
  std::vector<scan::match> kept_;
};

class block_count final : public block_feed {
 public:
  block_count(const block_feed_setting& setting, std::uint64_t first_offset,
              std::span<std::uint64_t> by_id)
      : block_feed{setting, first_offset, std::bind_front(&block_count::add, this)},
        ids_{setting.scanner->rules().ids()},
        counts_(ids_.size()),
        by_id_{by_id} {}

  void finish() override {
    block_feed::finish();
    for (const std::uint32_t id : own_scanner().rules().single_match_ids())
      count_of(id) = std::min<std::uint64_t>(count_of(id), 1);
    std::ranges::transform(counts_, by_id_, by_id_.begin(), std::plus{});
  }

 private:
  // Only a list tells which ends are the next block's.
  buffer<scan::match> search(scan::text_span text, std::uint64_t offset,
                             bool is_continued) override {
    if (is_continued) return block_feed::search(text, offset, true);
    add_up(own_scanner().backend(), own_scanner().count_by_id(text, offset), counts_);
    return {};
  }

  void add(const scanned_part& part) {
    for (const scan::match& each : part.matches) ++count_of(each.id);
  }

  std::uint64_t& count_of(std::uint32_t id) { return counts_[vyre::detail::place_among(ids_, id)]; }

  std::span<const std::uint32_t> ids_;
  std::vector<std::uint64_t> counts_;
  std::span<std::uint64_t> by_id_;
};

}  // namespace

std::unique_ptr<text_feed> open_block_list(const block_feed_setting& setting,
                                           std::uint64_t first_offset, part_sink take) {
  return std::make_unique<block_feed>(setting, first_offset, std::move(take));
}

std::unique_ptr<text_feed> open_block_count(const block_feed_setting& setting,
                                            std::uint64_t first_offset,
                                            std::span<std::uint64_t> by_id) {
  return std::make_unique<block_count>(setting, first_offset, by_id);
}

}  // namespace vyre::cli
