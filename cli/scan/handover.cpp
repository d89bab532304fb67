#include "scan/handover.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "scan/rewindable_source.hpp"
#include "scan/unseen_parts.hpp"

namespace vyre::cli {
namespace {

/// Stops the first scanner in the middle of an input.
struct second_is_ready : std::exception {};

class handover final : public rule_scanner {
 public:
  explicit handover(const handover_setting& setting)
      : scanners_{[&] { return setting.make_first(std::bind_front(&handover::watch, this)); },
                  setting.make_second, setting.start_up},
        most_kept_bytes_{std::min(setting.most_kept_bytes, scanners_.report().budget / 4)} {}

  void expect(std::uint64_t bytes) override { scanners_.pace().expect(bytes); }

  std::unique_ptr<text_feed> open_list(part_sink take, std::uint64_t first_offset) override {
    const auto unseen = std::make_shared<unseen_parts>(std::move(take));
    return std::make_unique<restarting_feed>(*this, [unseen, first_offset](rule_scanner& scanner) {
      unseen->restart();
      return scanner.open_list([unseen](const scanned_part& part) { unseen->add(part); },
                               first_offset);
    });
  }

  std::unique_ptr<text_feed> open_count(std::span<std::uint64_t> by_id,
                                        std::uint64_t first_offset) override {
    return std::make_unique<restarting_feed>(
        *this, [=](rule_scanner& scanner) { return scanner.open_count(by_id, first_offset); });
  }

  // An input is cut into tokens in one call, so a large one is timed on its head first.
  void tokenize(std::string_view text, const span_sink& take) override {
    scanners_.try_head(text, [](rule_scanner& scanner, std::string_view head) {
      scanner.tokenize(head, [](std::span<const scan::match_span>) {});
    });
    scanners_.timed(text.size(), [&](rule_scanner& scanner) { scanner.tokenize(text, take); });
  }

  batch_matches find_all(const file_batch& files) override {
    batch_matches all;
    scanners_.timed(files.bytes().size(),
                    [&](rule_scanner& scanner) { all = scanner.find_all(files); });
    return all;
  }

  batch_matches fired(const file_batch& files) override {
    batch_matches all;
    scanners_.timed(files.bytes().size(),
                    [&](rule_scanner& scanner) { all = scanner.fired(files); });
    return all;
  }

  void count(const file_batch& files, std::span<std::uint64_t> by_id) override {
    scanners_.timed(files.bytes().size(),
                    [&](rule_scanner& scanner) { scanner.count(files, by_id); });
  }

  std::vector<scan::tuning_report> tune(std::string_view /*sample*/) override {
    throw std::logic_error{"a plan is tuned for one backend"};
  }

  [[nodiscard]] scan::work_report take_work() override { return current().take_work(); }
  [[nodiscard]] std::vector<scan::group_summary> plan() const override { return current().plan(); }

  [[nodiscard]] backend_report report() const override { return scanners_.report(); }

 private:
  /// The plans differ, and so do their streams' states. So the second scanner reads the input
  /// from its start, which takes it a small part of the time that the first took.
  class restarting_feed final : public text_feed {
   public:
    using opener = std::function<std::unique_ptr<text_feed>(rule_scanner&)>;

    restarting_feed(handover& owner, opener open)
        : owner_{&owner}, open_{std::move(open)}, feed_{open_(owner.scanners_.choose())} {}

    ~restarting_feed() override { owner_->input_ = nullptr; }

    std::uint64_t feed(io::source& more) override {
      owner_->input_ = nullptr;
      if (input_ || owner_->scanners_.is_settled()) return feed_->feed(more);
      owner_->begin_input(input_.emplace(more));
      try {
        return feed_->feed(*input_);
      } catch (const second_is_ready&) {
        input_->rewind();
        feed_ = open_(owner_->current());
        return feed_->feed(*input_);
      }
    }

    void pause() override { feed_->pause(); }

    void finish() override {
      owner_->input_ = nullptr;
      feed_->finish();
    }

   private:
    handover* owner_;
    opener open_;
    std::optional<rewindable_source> input_;
    std::unique_ptr<text_feed> feed_;
  };

  [[nodiscard]] rule_scanner& current() const { return scanners_.current(); }

  void begin_input(rewindable_source& input) {
    input_ = &input;
    input_start_ = scanners_.pace().done();
  }

  void watch(std::uint64_t bytes, seconds spent) {
    scanners_.pace().add(bytes, spent);
    if (input_ == nullptr || !input_->can_rewind()) return;
    scanners_.choose(scanners_.pace().done() - input_start_);
    // A CPU that would be past the limit before a GPU could pay keeps up with any pipe.
    const std::uint64_t most = most_kept_bytes_;
    const bool keeps_up = input_->kept_bytes() > most / 16 && scanners_.outruns_start(most);
    const bool is_full = input_->kept_bytes() > most;
    if (is_full && !keeps_up) scanners_.wait_for_second();
    if (scanners_.has_second()) throw second_is_ready{};
    if (keeps_up || is_full || scanners_.is_settled()) input_->forget();
  }

  takeover<rule_scanner> scanners_;
  std::uint64_t most_kept_bytes_;
  rewindable_source* input_ = nullptr;  // The one that the first scanner is streaming.
  std::uint64_t input_start_ = 0;       // Among the bytes that are done.
};

}  // namespace

std::unique_ptr<rule_scanner> make_handover(const handover_setting& setting) {
  return std::make_unique<handover>(setting);
}

}  // namespace vyre::cli
