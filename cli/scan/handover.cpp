#include "scan/handover.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>
#include <optional>
#include <stdexcept>
#include <utility>

#include "scan/pace.hpp"
#include "scan/rewindable_source.hpp"
#include "scan/unseen_parts.hpp"

namespace vyre::cli {
namespace {

/// Stops the first scanner in the middle of an input.
struct second_is_ready : std::exception {};

class handover final : public rule_scanner {
 public:
  explicit handover(const handover_setting& setting) : setting_{setting} {
    const stopwatch planning;
    first_ =
        setting.make_first([this](std::uint64_t bytes, seconds spent) { watch(bytes, spent); });
    // The second has to plan too.
    setting_.start_up += planning.elapsed();
    setting_.most_kept_bytes = std::min(setting.most_kept_bytes, first_->report().budget / 4);
  }

  void expect(std::uint64_t bytes) override { pace_.expect(bytes); }

  std::unique_ptr<text_feed> open_list(part_sink take) override {
    const auto unseen = std::make_shared<unseen_parts>(std::move(take));
    return std::make_unique<restarting_feed>(*this, [unseen](rule_scanner& scanner) {
      unseen->restart();
      return scanner.open_list([unseen](const scanned_part& part) { unseen->add(part); });
    });
  }

  std::unique_ptr<text_feed> open_count(std::span<std::uint64_t> by_id) override {
    return std::make_unique<restarting_feed>(
        *this, [by_id](rule_scanner& scanner) { return scanner.open_count(by_id); });
  }

  // An input is cut into tokens in one call, so a large one is timed on its head first.
  void tokenize(std::string_view text, const span_sink& take) override {
    const std::size_t head = std::size_t{64} * 1024 * first_->report().traits.multiprocessors;
    if (!second_ && text.size() >= 8 * head) {
      const stopwatch trial;
      first_->tokenize(text.substr(0, head), [](std::span<const scan::match_span>) {});
      const double heads = static_cast<double>(text.size()) / static_cast<double>(head);
      if (trial.elapsed() * heads > 2 * setting_.start_up) wait_for_second();
    }
    timed(text.size(), [&](rule_scanner& scanner) { scanner.tokenize(text, take); });
  }

  batch_matches find_all(const file_batch& files) override {
    batch_matches all;
    timed(files.bytes().size(), [&](rule_scanner& scanner) { all = scanner.find_all(files); });
    return all;
  }

  batch_matches fired(const file_batch& files) override {
    batch_matches all;
    timed(files.bytes().size(), [&](rule_scanner& scanner) { all = scanner.fired(files); });
    return all;
  }

  void count(const file_batch& files, std::span<std::uint64_t> by_id) override {
    timed(files.bytes().size(), [&](rule_scanner& scanner) { scanner.count(files, by_id); });
  }

  std::vector<scan::tuning_report> tune(std::string_view /*sample*/) override {
    throw std::logic_error{"a plan is tuned for one backend"};
  }

  [[nodiscard]] scan::work_report take_work() override { return current().take_work(); }
  [[nodiscard]] std::vector<scan::group_summary> plan() const override { return current().plan(); }

  [[nodiscard]] backend_report report() const override {
    backend_report all = current().report();
    if (second_) all.taken_over_at = pace_.done();
    return all;
  }

 private:
  /// The plans differ, and so do their streams' states. So the second scanner reads the input
  /// from its start, which takes it a small part of the time that the first took.
  class restarting_feed final : public text_feed {
   public:
    using opener = std::function<std::unique_ptr<text_feed>(rule_scanner&)>;

    restarting_feed(handover& owner, opener open)
        : owner_{&owner}, open_{std::move(open)}, feed_{open_(owner.choose())} {}

    ~restarting_feed() override { owner_->input_ = nullptr; }

    std::uint64_t feed(io::source& more) override {
      if (owner_->is_settled()) return feed_->feed(more);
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

  [[nodiscard]] rule_scanner& current() const { return second_ ? *second_ : *first_; }

  /// Whether the second scanner has come, or never will.
  [[nodiscard]] bool is_settled() const { return was_started_ && !starting_.valid(); }

  void start_second() {
    if (std::exchange(was_started_, true)) return;
    starting_ = std::async(std::launch::async, [make = setting_.make_second] {
      try {
        return make();
      } catch (const std::exception&) {
        return std::unique_ptr<rule_scanner>{};
      }
    });
  }

  void wait_for_second() {
    start_second();
    if (starting_.valid()) second_ = starting_.get();
  }

  /// Between scans. `again` is what a change of scanner would have to read once more.
  rule_scanner& choose(std::uint64_t again = 0) {
    if (pace_.saving(again) > setting_.start_up) start_second();
    const bool is_ready =
        starting_.valid() && starting_.wait_for(seconds{}) == std::future_status::ready;
    // Its first scan still has to load kernels and pin memory.
    if (is_ready && pace_.saving(again) > setting_.start_up / 4) wait_for_second();
    return current();
  }

  template <class Scan>
  void timed(std::uint64_t bytes, const Scan& scan_with) {
    rule_scanner& scanner = choose();
    const stopwatch call;
    scan_with(scanner);
    if (!second_) pace_.add(bytes, call.elapsed());
  }

  void begin_input(rewindable_source& input) {
    input_ = &input;
    input_start_ = pace_.done();
  }

  void watch(std::uint64_t bytes, seconds spent) {
    pace_.add(bytes, spent);
    if (input_ == nullptr || !input_->can_rewind()) return;
    choose(pace_.done() - input_start_);
    // A CPU that would be past the limit before a GPU could pay keeps up with any pipe.
    const std::uint64_t most = setting_.most_kept_bytes;
    const bool keeps_up = !was_started_ && input_->kept_bytes() > most / 16 &&
                          pace_.time_for(most) < setting_.start_up;
    const bool is_full = input_->kept_bytes() > most;
    if (is_full && !keeps_up) wait_for_second();
    if (second_) throw second_is_ready{};
    if (keeps_up || is_full || is_settled()) input_->forget();
  }

  handover_setting setting_;
  pace pace_;
  std::unique_ptr<rule_scanner> first_;
  std::unique_ptr<rule_scanner> second_;
  bool was_started_ = false;
  std::future<std::unique_ptr<rule_scanner>> starting_;
  rewindable_source* input_ = nullptr;  // The one that the first scanner is streaming.
  std::uint64_t input_start_ = 0;       // Among the bytes that are done.
};

}  // namespace

std::unique_ptr<rule_scanner> make_handover(const handover_setting& setting) {
  return std::make_unique<handover>(setting);
}

}  // namespace vyre::cli
