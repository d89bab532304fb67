#include "scan/merged_scanner.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iterator>
#include <stdexcept>
#include <string>
#include <utility>

#include <vyre/io/detail/memory_source.hpp>

#include "scan/group_scanner.hpp"

namespace vyre::cli {
namespace {

using scanner_list = std::vector<std::unique_ptr<rule_scanner>>;

/// Adds a sorted list to another, in which `key(item)` ascends.
template <class Item, class Key>
void merge_into(std::vector<Item>& list, std::span<const Item> more, Key key) {
  const auto middle = list.insert(list.end(), more.begin(), more.end());
  std::ranges::inplace_merge(list, middle, {}, key);
}

constexpr auto by_end = [](const auto& found) { return std::pair{found.end, found.id}; };

/// Reads an input once, and gives each stretch to all of its feeds.
class shared_feed : public text_feed {
 public:
  std::uint64_t feed(io::source& more) final {
    // Its matches wait on the host, and there may be several for each byte.
    constexpr std::size_t stretch_bytes = std::size_t{4} << 20U;
    using clock = std::chrono::steady_clock;
    const std::size_t room =
        std::min<std::uint64_t>(more.size().value_or(stretch_bytes) + 1, stretch_bytes);
    std::string stretch(room, '\0');
    std::uint64_t offset = 0;
    for (io::source::outcome got; !got.ended;) {
      const clock::time_point due = clock::now() + io::source::patience;
      std::size_t size = 0;
      do {
        got = more.read(offset + size, std::span{stretch}.subspan(size));
        size += got.bytes;
      } while (!got.ended && size < room && clock::now() < due);
      offset += size;
      if (size != 0) pass_on({stretch.data(), size});
      if (got.bytes == 0 && !got.ended) pause();
    }
    return offset;
  }

  void pause() override {
    for (const auto& each : feeds_) each->pause();
  }

  void finish() override {
    for (const auto& each : feeds_) each->finish();
  }

 protected:
  void add_feed(std::unique_ptr<text_feed> next) { feeds_.push_back(std::move(next)); }

  virtual void pass_on(std::string_view text) {
    for (const auto& each : feeds_) {
      io::detail::memory_source copy{text};
      each->feed(copy);
    }
  }

 private:
  std::vector<std::unique_ptr<text_feed>> feeds_;
};

class merged_list final : public shared_feed {
 public:
  merged_list(const scanner_list& scanners, part_sink take, std::uint64_t first_offset)
      : parts_{std::move(take)}, reached_(scanners.size()) {
    for (std::size_t index = 0; index < scanners.size(); ++index) {
      add_feed(scanners[index]->open_list(
          [this, index](const scanned_part& part) {
            reached_[index] += part.text.size();
            part.spans.empty() ? merge_into(matches_, part.matches, by_end)
                               : merge_into(spans_, part.spans, by_end);
          },
          first_offset));
    }
  }

  void pause() override {
    shared_feed::pause();
    hand_on(true);
  }

  void finish() override {
    shared_feed::finish();
    hand_on(false, true);
  }

 private:
  void pass_on(std::string_view text) override {
    shared_feed::pass_on(text);
    parts_.begin_piece({text});
    hand_on(false);
  }

  void hand_on(bool paused, bool ended = false) {
    const std::uint64_t reached = std::ranges::min(reached_);
    // Until a scanner has handed on some text, a match at offset 0 may still come.
    const std::uint64_t settled = reached == 0 && !ended ? 0 : reached + 1;
    const auto take_settled = [&](auto& list) {
      const auto later = std::ranges::partition_point(
          list, [&](const auto& found) { return found.end < settled; });
      parts_.add(
          std::span{std::as_const(list)}.first(static_cast<std::size_t>(later - list.begin())), 0);
      list.erase(list.begin(), later);
    };
    spans_.empty() ? take_settled(matches_) : take_settled(spans_);
    parts_.end_piece(settled, paused);
  }

  part_cutter parts_;
  std::vector<std::uint64_t> reached_;  // By scanner: how much text it has handed on.
  std::vector<scan::match> matches_;
  std::vector<scan::match_span> spans_;
};

/// A scanner's counts, which are for its own ids, and their places among all.
struct group_counts {
  std::vector<std::size_t> ranks;
  std::vector<std::uint64_t> counts;

  void add_to(std::span<std::uint64_t> by_id) const {
    for (std::size_t index = 0; index < ranks.size(); ++index) by_id[ranks[index]] += counts[index];
  }
};

class merged_count final : public shared_feed {
 public:
  merged_count(const scanner_list& scanners, std::vector<group_counts> groups,
               std::span<std::uint64_t> by_id, std::uint64_t first_offset)
      : groups_{std::move(groups)}, by_id_{by_id} {
    for (std::size_t index = 0; index < scanners.size(); ++index) {
      add_feed(scanners[index]->open_count(groups_[index].counts, first_offset));
    }
  }

  void finish() override {
    shared_feed::finish();
    for (const group_counts& group : groups_) group.add_to(by_id_);
  }

 private:
  std::vector<group_counts> groups_;
  std::span<std::uint64_t> by_id_;
};

class merged_scanner final : public rule_scanner {
 public:
  merged_scanner(scanner_list scanners, const compiled_rules& compiled)
      : scanners_{std::move(scanners)} {
    for (const compiled_group& group : compiled.groups) {
      group_counts& own = zero_counts_.emplace_back();
      for (const std::uint32_t id : group.rules.ids()) {
        own.ranks.push_back(static_cast<std::size_t>(std::ranges::lower_bound(compiled.ids, id) -
                                                     compiled.ids.begin()));
      }
      own.counts.resize(own.ranks.size());
    }
  }

  std::unique_ptr<text_feed> open_list(part_sink take, std::uint64_t first_offset) override {
    return std::make_unique<merged_list>(scanners_, std::move(take), first_offset);
  }

  std::unique_ptr<text_feed> open_count(std::span<std::uint64_t> by_id,
                                        std::uint64_t first_offset) override {
    return std::make_unique<merged_count>(scanners_, zero_counts_, by_id, first_offset);
  }

  void tokenize(std::string_view /*text*/, const span_sink& /*take*/) override {
    throw std::logic_error{"a lexer is one group"};
  }

  batch_matches find_all(const file_batch& files) override {
    return merged(&rule_scanner::find_all, files);
  }

  batch_matches fired(const file_batch& files) override {
    return merged(&rule_scanner::fired, files);
  }

  // Nothing is added unless all succeed, since a batch that fails is scanned again.
  void count(const file_batch& files, std::span<std::uint64_t> by_id) override {
    std::vector<group_counts> groups = zero_counts_;
    for (std::size_t index = 0; index < groups.size(); ++index) {
      scanners_[index]->count(files, groups[index].counts);
    }
    for (const group_counts& group : groups) group.add_to(by_id);
  }

  std::vector<scan::tuning_report> tune(std::string_view sample) override {
    std::vector<scan::tuning_report> reports;
    for (const auto& each : scanners_) reports.push_back(each->tune(sample).front());
    return reports;
  }

  [[nodiscard]] scan::work_report take_work() override {
    scan::work_report all;
    for (const auto& each : scanners_) {
      const scan::work_report own = each->take_work();
      all.steps += own.steps;
      all.filter_steps += own.filter_steps;
      all.serial_bytes += own.serial_bytes;
      merge_into<scan::rule_work>(all.by_id, own.by_id, [](const scan::rule_work& rule) {
        return std::pair{~rule.steps, rule.id};
      });
    }
    return all;
  }

  [[nodiscard]] std::vector<scan::group_summary> plan() const override {
    std::vector<scan::group_summary> all;
    for (const auto& each : scanners_) std::ranges::copy(each->plan(), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] backend_report report() const override { return scanners_.front()->report(); }

 private:
  batch_matches merged(batch_matches (rule_scanner::*list)(const file_batch&),
                       const file_batch& files) {
    batch_matches all;
    for (const auto& each : scanners_) {
      merge_into<batch_match>(all, (*each.*list)(files), [](const batch_match& found) {
        return std::pair{found.record, by_end(found.span)};
      });
    }
    return all;
  }

  scanner_list scanners_;
  std::vector<group_counts> zero_counts_;
};

}  // namespace

std::unique_ptr<rule_scanner> make_scanner(const any_backend& backend,
                                           const compiled_rules& compiled,
                                           const scan_request& request,
                                           const scanner_setting& setting) {
  scanner_setting shared = setting;
  if (setting.watch) {
    // Each group reads all the text, which counts once.
    shared.watch = [watch = setting.watch, groups = compiled.groups.size()](
                       std::uint64_t bytes, seconds spent) { watch(bytes / groups, spent); };
  }
  scanner_list scanners;
  for_each_group(compiled.groups, [&](const compiled_group& group) {
    scanners.push_back(std::make_unique<group_scanner>(backend, group, request, shared));
  });
  if (scanners.size() == 1) return std::move(scanners.front());
  return std::make_unique<merged_scanner>(std::move(scanners), compiled);
}

}  // namespace vyre::cli
