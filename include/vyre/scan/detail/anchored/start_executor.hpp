// The launches that give matches their leftmost starts: a search backwards from each end, and again
// with a reach table for the ids whose searches take too long.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/scan/detail/anchored/start_job.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>

namespace vyre::scan::detail::anchored {

/// Records that lie end to end, and the sorted list that a `record_scanner` gave for them.
struct matched_records {
  span<const char> bytes;
  span<const std::uint64_t> offsets;
  span<const record_match> matches;
};

template <class Backend, class Policy>
class device_start_executor;

/// The calls of a `start_finder`.
class start_executor : public abstract_executor<executor_kind::starts, device_start_executor> {
 public:
  virtual buffer<match_span> find(text_span text, span<const match> matches) = 0;
  virtual buffer<match_span> feed(text_span piece, span<const match> matches) = 0;
  virtual buffer<match_span> finish(span<const match> matches) = 0;

  virtual buffer<match_span> find_in_records(const matched_records& records) = 0;
  /// The offsets so far at which a span of a later piece may start, and some more, ascending.
  [[nodiscard]] virtual std::vector<std::uint64_t> open_starts() const = 0;
};

template <class Backend, class Policy>
class device_start_executor final : public start_executor {
 public:
  device_start_executor(const Backend& backend, const program& rules, const options& choices)
      : device_start_executor{backend, choices,
                              plan_starts(rules, choices, uploader::to(backend))} {}

  buffer<match_span> find(text_span text, span<const match> matches) override {
    const auto range = backend().trace("vyre::scan::start_finder::find");
    device_.check(text);
    return run("find", backward_text::of(text, 0, true), matches, {});
  }

  buffer<match_span> find_in_records(const matched_records& records) override {
    const auto range = backend().trace("vyre::scan::start_finder::find");
    const span<const match> matches{reinterpret_cast<const match*>(records.matches.data()),
                                    records.matches.size()};
    buffer<match_span> list = allocate_list<match_span>(backend(), matches.size(), "find");
    const start_input input{backward_text::of(records.bytes, 0, true),
                            matches,
                            list.data(),
                            rules_.view(),
                            searches_.view(),
                            status_.data(),
                            {},
                            records.offsets.data()};
    if (matches.empty() || search_directly("find", input, matches.size())) return list;

    // A table serves one text.
    const auto offsets = to_host(backend(), records.offsets);
    const auto all = to_host(backend(), records.matches);
    for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
      const std::uint32_t record = all[first].record;
      while (end < all.size() && all[end].record == record) ++end;
      const buffer<match_span> some =
          find(records.bytes.subspan(offsets[record], offsets[record + 1] - offsets[record]),
               matches.subspan(first, end - first));
      backend().copy_on_device(some.view(), list.view().subspan(first, some.size()));
    }
    return list;
  }

  buffer<match_span> feed(text_span piece, span<const match> matches) override {
    const auto range = backend().trace("vyre::scan::start_finder::feed");
    constexpr unsigned history_bytes = backward_text::history_bytes;
    device_.check(piece, fed_);
    const backward_text text = in_stream(piece, false);
    const bool head_goes = fed_ + piece.size() > history_bytes;
    const span<std::uint8_t> history = vyre::detail::grow(backend(), next_.history, history_bytes);
    device_.run(history_bytes, history_job{text, history.data()});
    buffer<match_span> list =
        run("feed", text, matches,
            vyre::detail::grow(backend(), next_.carried, head_goes ? columns_ : 0));
    std::swap(carried_, next_);
    fed_ += piece.size();
    return list;
  }

  buffer<match_span> finish(span<const match> matches) override {
    const auto range = backend().trace("vyre::scan::start_finder::finish");
    buffer<match_span> list = run("finish", in_stream({nullptr, 0}, true), matches, {});
    fed_ = 0;
    return list;
  }

  [[nodiscard]] std::vector<std::uint64_t> open_starts() const override {
    constexpr unsigned history_bytes = backward_text::history_bytes;
    std::vector<std::uint64_t> starts;
    if (fed_ > history_bytes) {
      for (const std::uint64_t each : to_host(backend(), carried_.carried)) {
        if (each != 0) starts.push_back(each - 1);
      }
    }
    const std::uint64_t recent = std::min<std::uint64_t>(fed_, longest_fixed_ + history_bytes);
    for (std::uint64_t offset = fed_ - recent; offset < fed_; ++offset) starts.push_back(offset);
    std::sort(starts.begin(), starts.end());
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    return starts;
  }

 private:
  /// What one piece of a stream leaves for the next; see `backward_text`.
  struct carry_over {
    buffer<std::uint8_t> history;
    buffer<std::uint64_t> carried;
  };

  device_start_executor(const Backend& backend, const options& choices, start_plan plan)
      : has_sets_{plan.tables.set_words != 0},
        device_{backend, std::move(plan.tables), 0},
        rules_{to_device(backend, plan.rules)},
        searches_{to_device(backend, plan.searches)},
        host_searches_{plan.searches},
        status_{backend, status_spent + plan.searches.size()},
        columns_{plan.columns},
        longest_fixed_{plan.longest_fixed},
        chunk_bytes_{choices.chunk_bytes} {}

  [[nodiscard]] const Backend& backend() const { return device_.backend(); }

  [[nodiscard]] backward_text in_stream(text_span piece, bool is_last) const {
    backward_text text = backward_text::of(piece, fed_, is_last);
    text.history = carried_.history.data();
    text.carried = carried_.carried.data();
    return text;
  }

  buffer<match_span> run(std::string_view call, const backward_text& text,
                         span<const match> matches, span<std::uint64_t> carried_on) {
    backend().require_reachable(matches.data(), matches.size_bytes(), "the match list");
    buffer<match_span> list = allocate_list<match_span>(backend(), matches.size(), call);
    const start_input input{text,           matches,   list.data(), rules_.view(), searches_.view(),
                            status_.data(), carried_on};
    const std::uint64_t tasks = matches.size() + carried_on.size();
    if (tasks == 0) return list;
    if (search_directly(call, input, tasks)) return list;

    std::vector<std::uint64_t> spent(host_searches_.size());
    backend().copy_to_host(status_.view().subspan(status_spent), spent);
    for (std::uint32_t index = 0; index < spent.size(); ++index) {
      if (spent[index] <= input.budget(host_searches_[index])) continue;
      if (kind_of(host_searches_[index].image) == matcher_kind::table) {
        run_with_table<matcher_kind::table>(input, tasks, index);
      } else {
        run_with_table<matcher_kind::set>(input, tasks, index);
      }
    }
    check_status(call);
    return list;
  }

  /// Returns false if some searches are so long that they need a table.
  bool search_directly(std::string_view call, const start_input& input, std::uint64_t tasks) {
    backend().fill_bytes(status_.view(), 0);
    device_.run(tasks, start_job<matcher_kind::table>{input});
    if (has_sets_) device_.run(tasks, start_job<matcher_kind::set>{input});
    return !check_status(call);
  }

  template <matcher_kind Kind>
  void run_with_table(const start_input& input, std::uint64_t tasks, std::uint32_t index) {
    const start_search& own = host_searches_[index];
    backward_text text = input.text;
    if (text.carried != nullptr) text.carried += own.first_carried;
    const reach_table table = table_.by_state<Kind>(
        device_, own.image, text, chunk_bytes_for(own.image, text.end, chunk_bytes_));
    device_.run(tasks, start_job<Kind>{input, index, table});
  }

  /// Throws if a pair was no match, and returns whether a search gave up.
  bool check_status(std::string_view call) {
    std::uint64_t status[status_spent];
    backend().copy_to_host(status_.view().first(status_spent), status);
    if (const std::uint64_t bad = status[status_bad_match]; bad != 0) {
      throw error{errc::invalid_argument, call,
                  "item " + std::to_string(~bad) + " of the list is not a match in this text",
                  "pass the matches that the same program has in the same text"}
          .at_item(~bad);
    }
    return status[status_gave_up] != 0;
  }

  bool has_sets_;
  launcher<Backend> device_;
  buffer<start_rule> rules_;
  buffer<start_search> searches_;
  std::vector<start_search> host_searches_;
  buffer<std::uint64_t> status_;
  std::uint64_t columns_;
  std::uint32_t longest_fixed_;
  std::uint64_t chunk_bytes_;
  reach_storage table_;
  // The stream.
  std::uint64_t fed_ = 0;
  carry_over carried_;
  carry_over next_;
};

}  // namespace vyre::scan::detail::anchored
