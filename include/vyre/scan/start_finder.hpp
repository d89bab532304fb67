// Gives matches their leftmost starts. docs/tokens.md has the costs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/match_span.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/spans/image_writer.hpp>
#include <vyre/scan/spans/reach_table.hpp>
#include <vyre/scan/spans/span_list.hpp>
#include <vyre/scan/spans/start_job.hpp>
#include <vyre/scan/spans/walk_device.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {
namespace detail::spans {

/// A mirrored automaton for each id whose matches differ in length.
struct start_plan {
  image_writer writer;
  lean_vector<start_rule> rules;
  lean_vector<start_walk> walks;
  std::uint64_t columns = 0;        ///< Of all the walks.
  std::uint32_t set_words = 0;      ///< The most of any.
  std::uint32_t longest_fixed = 0;  ///< Among the ids that need no walk.

  start_plan(const program& compiled, const options& choices) : writer{choices.engine} {
    rule_framer{compiled, empty_matches::keep}.for_each_id(
        [&](const lean_vector<automaton>& framed) {
          const std::uint32_t id = compiled.ids()[rules.size()];
          const std::uint32_t length = common_length(framed);
          if (length != no_fixed_length) {
            longest_fixed = max(longest_fixed, length);
            return rules.push_back({id, length, no_walk});
          }
          rules.push_back({id, 0, static_cast<std::uint32_t>(walks.size())});
          add_walk(framed, choices.chunk_bytes);
        });
  }

 private:
  static std::uint32_t common_length(const lean_vector<automaton>& framed) {
    const std::uint32_t length = fixed_length(framed[0]);
    for (std::size_t index = 1; index < framed.size(); ++index) {
      if (fixed_length(framed[index]) != length) return no_fixed_length;
    }
    return length;
  }

  void add_walk(const lean_vector<automaton>& framed, std::uint64_t chunk_bytes) {
    constexpr dfa_choices choices{
        .states = 256, .work = 1U << 14, .minimised_states = 64, .restarts = false};
    constexpr std::uint64_t min_stretch_bytes = 128;
    walk_graph_builder graph;
    for (const automaton& each : framed) graph.add(mirror(each), 0);
    const walk_image image = writer.add(std::move(graph).finish(), choices);
    walks.push_back({image, columns,
                     chunk_bytes != 0 ? usable_chunk_bytes(chunk_bytes)
                                      : max(natural_chunk_bytes(image), min_stretch_bytes)});
    columns += image.columns;
    set_words = max(set_words, image.set_words);
  }
};

/// Records that lie end to end, and the sorted list that a `record_scanner` gave for them.
struct matched_records {
  span<const char> bytes;
  span<const std::uint64_t> offsets;
  span<const record_match> matches;
};

}  // namespace detail::spans

/// Turns matches into spans, in the same order. A span's start is the least offset from which a
/// rule with its id matches up to its end.
///
/// A finder keeps its tables and scratch memory on one backend, and serves one thread at a time.
/// Texts and matches are in device memory, and must stay valid until the stream has done the work.
/// Each call synchronises once, or three times if some walks are so long that they need a table.
template <vyre::backend Backend>
class start_finder {
 public:
  /// Builds and uploads the tables. The program need not outlive the call.
  start_finder(const Backend& backend, const program& rules, const options& choices = {});

  /// `matches` are any of those that the program has in `text`. A pair that is seen to be none is
  /// errc::invalid_argument, with its index as the error's `item()`.
  [[nodiscard]] buffer<match_span> find(text_span text, span<const match> matches);

  [[nodiscard]] buffer<match_span> find(const detail::spans::matched_records& records);

  /// The same for a stream's next piece, and the matches that `scan::stream` gave for it. Offsets
  /// count from the stream's beginning. After an error the piece counts as not fed.
  [[nodiscard]] buffer<match_span> feed(text_span piece, span<const match> matches);

  /// For the matches that the stream gave at its end, or none to drop it. The next piece begins a
  /// new stream.
  [[nodiscard]] buffer<match_span> finish(span<const match> matches);

  /// The offsets so far at which a span of a later piece may start, and some more, ascending.
  [[nodiscard]] std::vector<std::uint64_t> open_starts() const;

 private:
  using walker_kind = detail::spans::walker_kind;
  using backward_text = detail::spans::backward_text;

  /// What one piece of a stream leaves for the next; see `backward_text`.
  struct handover {
    buffer<std::uint8_t> history;
    buffer<std::uint64_t> carried;
  };

  start_finder(const Backend& backend, const options& choices,
               const detail::spans::start_plan& plan)
      : device_{backend, plan.writer.words(), 0, plan.set_words},
        rules_{to_device(backend, plan.rules)},
        walks_{to_device(backend, plan.walks)},
        host_walks_{plan.walks},
        status_{backend, detail::spans::status_spent + plan.walks.size()},
        columns_{plan.columns},
        longest_fixed_{plan.longest_fixed},
        chunk_bytes_{choices.chunk_bytes},
        has_sets_{plan.set_words != 0} {}

  [[nodiscard]] const Backend& backend() const { return device_.backend(); }

  [[nodiscard]] backward_text in_stream(text_span piece, bool is_last) const {
    backward_text text = backward_text::of(piece, fed_, is_last);
    text.history = handed_.history.data();
    text.carried = handed_.carried.data();
    return text;
  }

  buffer<match_span> run(std::string_view call, const backward_text& text,
                         span<const match> matches, span<std::uint64_t> carried_on) {
    using namespace detail::spans;
    backend().require_reachable(matches.data(), matches.size_bytes(), "the match list");
    buffer<match_span> list = allocate_spans(backend(), matches.size(), call);
    const start_input input{text,          matches,        list.data(), rules_.view(),
                            walks_.view(), status_.data(), carried_on};
    const std::uint64_t tasks = matches.size() + carried_on.size();
    if (tasks == 0) return list;
    if (walk_directly(call, input, tasks)) return list;

    detail::lean_vector<std::uint64_t> spent(host_walks_.size());
    backend().copy_to_host(status_.view().subspan(status_spent), spent);
    for (std::uint32_t index = 0; index < spent.size(); ++index) {
      if (spent[index] <= input.budget(host_walks_[index])) continue;
      if (kind_of(host_walks_[index].image) == walker_kind::table) {
        run_with_table<walker_kind::table>(input, tasks, index);
      } else {
        run_with_table<walker_kind::set>(input, tasks, index);
      }
    }
    check_status(call);
    return list;
  }

  /// Returns false if some walks are so long that they need a table.
  bool walk_directly(std::string_view call, const detail::spans::start_input& input,
                     std::uint64_t tasks) {
    backend().fill_bytes(status_.view(), 0);
    device_.run(tasks, detail::spans::start_job<walker_kind::table>{input});
    if (has_sets_) device_.run(tasks, detail::spans::start_job<walker_kind::set>{input});
    return !check_status(call);
  }

  template <walker_kind Kind>
  void run_with_table(const detail::spans::start_input& input, std::uint64_t tasks,
                      std::uint32_t index) {
    const detail::spans::start_walk& own = host_walks_[index];
    backward_text text = input.text;
    if (text.carried != nullptr) text.carried += own.first_carried;
    const detail::spans::reach_table table = table_.by_state<Kind>(
        device_, own.image, text, chunk_bytes_for(own.image, text.end, chunk_bytes_));
    device_.run(tasks, detail::spans::start_job<Kind>{input, index, table});
  }

  /// Throws if a pair was no match, and returns whether a walk gave up.
  bool check_status(std::string_view call) {
    std::uint64_t status[detail::spans::status_spent];
    backend().copy_to_host(status_.view().first(detail::spans::status_spent), status);
    if (const std::uint64_t bad = status[detail::spans::status_bad_match]; bad != 0) {
      throw error{errc::invalid_argument, call,
                  "item " + std::to_string(~bad) + " of the list is not a match in this text",
                  "pass the matches that the same program has in the same text"}
          .at_item(~bad);
    }
    return status[detail::spans::status_gave_up] != 0;
  }

  detail::spans::walk_device<Backend> device_;
  buffer<detail::spans::start_rule> rules_;
  buffer<detail::spans::start_walk> walks_;
  detail::lean_vector<detail::spans::start_walk> host_walks_;
  buffer<std::uint64_t> status_;
  std::uint64_t columns_;
  std::uint32_t longest_fixed_;
  std::uint64_t chunk_bytes_;
  bool has_sets_;
  detail::spans::reach_storage table_;
  // The stream.
  std::uint64_t fed_ = 0;
  handover handed_;
  handover next_;
};

// Not inline, so that a precompiled instantiation spares the caller's file all that they use.

template <vyre::backend Backend>
start_finder<Backend>::start_finder(const Backend& backend, const program& rules,
                                    const options& choices)
    : start_finder{backend, choices, detail::spans::start_plan{rules, choices}} {}

template <vyre::backend Backend>
buffer<match_span> start_finder<Backend>::find(text_span text, span<const match> matches) {
  const auto range = backend().trace("vyre::scan::start_finder::find");
  device_.check(text);
  return run("find", backward_text::of(text, 0, true), matches, {});
}

template <vyre::backend Backend>
buffer<match_span> start_finder<Backend>::find(const detail::spans::matched_records& records) {
  const auto range = backend().trace("vyre::scan::start_finder::find");
  const span<const match> matches{reinterpret_cast<const match*>(records.matches.data()),
                                  records.matches.size()};
  buffer<match_span> list = detail::spans::allocate_spans(backend(), matches.size(), "find");
  const detail::spans::start_input input{backward_text::of(records.bytes, 0, true),
                                         matches,
                                         list.data(),
                                         rules_.view(),
                                         walks_.view(),
                                         status_.data(),
                                         {},
                                         records.offsets.data()};
  if (matches.empty() || walk_directly("find", input, matches.size())) return list;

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

template <vyre::backend Backend>
buffer<match_span> start_finder<Backend>::feed(text_span piece, span<const match> matches) {
  const auto range = backend().trace("vyre::scan::start_finder::feed");
  constexpr unsigned history_bytes = backward_text::history_bytes;
  device_.check(piece, fed_);
  const backward_text text = in_stream(piece, false);
  const bool head_goes = fed_ + piece.size() > history_bytes;
  const span<std::uint8_t> history = vyre::detail::grow(backend(), next_.history, history_bytes);
  device_.run(history_bytes, detail::spans::history_job{text, history.data()});
  buffer<match_span> list =
      run("feed", text, matches,
          vyre::detail::grow(backend(), next_.carried, head_goes ? columns_ : 0));
  std::swap(handed_, next_);
  fed_ += piece.size();
  return list;
}

template <vyre::backend Backend>
buffer<match_span> start_finder<Backend>::finish(span<const match> matches) {
  const auto range = backend().trace("vyre::scan::start_finder::finish");
  buffer<match_span> list = run("finish", in_stream({nullptr, 0}, true), matches, {});
  fed_ = 0;
  return list;
}

template <vyre::backend Backend>
std::vector<std::uint64_t> start_finder<Backend>::open_starts() const {
  constexpr unsigned history_bytes = backward_text::history_bytes;
  std::vector<std::uint64_t> starts;
  if (fed_ > history_bytes) {
    for (const std::uint64_t each : to_host(backend(), handed_.carried)) {
      if (each != 0) starts.push_back(each - 1);
    }
  }
  const std::uint64_t recent = std::min<std::uint64_t>(fed_, longest_fixed_ + history_bytes);
  for (std::uint64_t offset = fed_ - recent; offset < fed_; ++offset) starts.push_back(offset);
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

}  // namespace vyre::scan
