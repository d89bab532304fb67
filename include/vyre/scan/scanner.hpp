// Runs a compiled program over text in device memory.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/scan/detail/execute/device_executor.hpp>
#include <vyre/scan/detail/execute/tuning_bench.hpp>
#include <vyre/scan/detail/perl/end_executor.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/text_span.hpp>
#include <vyre/scan/tune.hpp>
#include <vyre/scan/work.hpp>

namespace vyre::scan {

/// Keeps a program's tables and its scratch memory on one backend. It serves one thread at a time,
/// and all its work goes to the backend's stream. A text must stay valid until that work is done.
template <backend_handle Backend, class Policy = default_policy<Backend>>
class scanner {
 public:
  /// Plans the engines and uploads their tables. The program need not outlive the call.
  scanner(const Backend& backend, const program& rules, const options& choices = {})
      : backend_{backend}, rules_{rules}, choices_{choices}, executor_{plan_with(choices)} {}

  /// Every match, sorted by end and then id. Synchronises once, to learn the size of the list,
  /// which is complete in stream order.
  [[nodiscard]] buffer<match> find_all(text_span text) { return find_all(text, 0); }

  /// The size of the list that `find_all` would give, without the list. Synchronises once.
  [[nodiscard]] std::uint64_t count(text_span text) {
    const auto range = backend_.trace("vyre::scan::count");
    return executor_->execute(block(text), {});
  }

  /// The same for each of the program's `ids()`, in their order. Synchronises once.
  [[nodiscard]] buffer<std::uint64_t> count_by_id(text_span text) { return count_by_id(text, 0); }

  /// Makes room for any text within `most`. The scratch memory then stays where it is, and graphs
  /// captured over it stay valid, until some call brings a longer text.
  void reserve(const limits& most) {
    const auto range = backend_.trace("vyre::scan::reserve");
    executor_->reserve(most.text_bytes, true);
  }

  /// `find_all` into the caller's `list`, with the outcome in `*status`, both in device memory. If
  /// the matches do not all fit, `list` is left alone. Needs `reserve`; it neither allocates nor
  /// synchronises, and can be captured in a graph.
  void find_all_async(text_span text, span<match> list, scan_status* status) {
    const auto range = backend_.trace("vyre::scan::find_all_async");
    executor_->require_async();
    if (!executor_->is_reserved(text.size())) {
      throw error{errc::invalid_argument, "find_all_async",
                  "no room is reserved for a text of " + std::to_string(text.size()) + " bytes",
                  "call reserve() with the longest text first"};
    }
    backend_.require_reachable(list.data(), list.size_bytes(), "the match list");
    backend_.require_reachable(status, sizeof *status, "the scan status");
    executor_->execute(block(text), {.status = status, .room = list});
  }

  /// Times other plans on `sample`, in device memory, and adopts one that is clearly faster and
  /// finds the same matches. It synchronises, and needs room for a second scanner. A new plan has
  /// no reservation, and the streams and graphs made on the old one cannot go on.
  tuning_report tune(text_span sample) {
    const auto range = backend_.trace("vyre::scan::tune");
    backend_.require_reachable(sample.data(), sample.size(), "the sample");
    tuning_report report =
        detail::tune(detail::device_bench<scanner, Backend>{backend_, rules_}, choices_, sample);
    if (!report.changed) return report;
    executor_ = plan_with(report.adopted);
    choices_ = report.adopted;
    ++generation_;
    return report;
  }

  /// From now on its scans count their work, as do those of all that borrow it. That slows them a
  /// little. A new plan from `tune` does not count.
  void count_work() { executor_->count_work(); }

  /// The work since `count_work` or the last such call. Synchronises once.
  [[nodiscard]] work_report take_work() { return executor_->take_work(); }

  /// The groups, in the order in which they run.
  [[nodiscard]] std::span<const group_summary> plan() const { return executor_->facts.groups; }

  /// The device memory held besides the tables: under a quarter of the longest text plus 64 MiB.
  [[nodiscard]] std::uint64_t scratch_bytes() const { return executor_->scratch_bytes(); }

  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] const program& rules() const { return rules_; }

  // The rest is for the library, not for users.

  /// Its ends, and an error's offset, count from `first_offset`.
  [[nodiscard]] buffer<match> find_all(text_span text, std::uint64_t first_offset) {
    const auto range = backend_.trace("vyre::scan::find_all");
    detail::match_list<match, Backend> found{backend_, "find_all"};
    executor_->execute(block(text, first_offset), {.list = &found});
    return std::move(found.items);
  }

  [[nodiscard]] buffer<std::uint64_t> count_by_id(text_span text, std::uint64_t first_offset) {
    const auto range = backend_.trace("vyre::scan::count_by_id");
    buffer<std::uint64_t> counts{backend_, rules_.ids().size()};
    backend_.fill_bytes(counts.view(), 0);
    executor_->execute(block(text, first_offset), {.counts = counts.data()});
    return counts;
  }

  [[nodiscard]] detail::executor& executor() { return *executor_; }
  /// Tells this plan from those that the scanner had before it.
  [[nodiscard]] std::uint32_t generation() const { return generation_; }

 private:
  [[nodiscard]] std::unique_ptr<detail::executor> plan_with(const options& choices) const {
    auto automata =
        detail::make_executor<detail::executor, Backend, Policy>(backend_, rules_, choices);
    if (!rules_.has_perl_syntax()) return automata;
    // No policy tunes these kernels, so a file with its own does not compile them again.
    auto all = detail::make_executor<detail::perl::end_executor>(backend_, rules_, choices);
    all->join(std::move(automata));
    return all;
  }

  [[nodiscard]] detail::scan_input block(text_span text, std::uint64_t first_offset = 0) const {
    backend_.require_reachable(text.data(), text.size(), "the text");
    detail::scan_input input{
        detail::text_view::of(text.data(), text.size(), executor_->facts.row_bytes)};
    input.first_offset = first_offset;
    return input;
  }

  Backend backend_;
  program rules_;
  options choices_;
  std::unique_ptr<detail::executor> executor_;
  std::uint32_t generation_ = 0;
};

}  // namespace vyre::scan
