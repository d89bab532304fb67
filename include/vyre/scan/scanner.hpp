// Runs a compiled program over text in device memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/run/pipeline.hpp>
#include <vyre/scan/run/results.hpp>
#include <vyre/scan/text_span.hpp>
#include <vyre/scan/tune.hpp>

namespace vyre::scan {
namespace detail {

/// For what is built on a scanner, such as a stream.
struct scanner_access {
  template <class Scanner>
  static auto& pipeline_of(Scanner& owner) {
    return owner.pipeline_;
  }

  template <class Scanner>
  static const program& program_of(const Scanner& owner) {
    return owner.pipeline_.rules();
  }
};

}  // namespace detail

/// Keeps a program's tables and its scratch memory on one backend. It serves one thread at a time,
/// and all its work goes to the backend's stream. A text must stay valid until that work is done.
/// A call synchronises once more than it says, and may build tables, if the filter gives up on a
/// text.
template <vyre::backend Backend, class Policy = default_policy<Backend>>
class scanner {
 public:
  /// Plans the engines and uploads their tables. The program need not outlive the call.
  scanner(const Backend& backend, const program& rules, const options& choices = {});

  /// Every match, sorted by end and then id. Synchronises once, to learn the size of the list,
  /// which is complete in stream order.
  [[nodiscard]] buffer<match> find_all(text_span text);

  /// The size of the list that `find_all` would give, without the list. Synchronises once.
  [[nodiscard]] std::uint64_t count(text_span text);

  /// The same for each of the program's `ids()`, in their order. Synchronises once.
  [[nodiscard]] buffer<std::uint64_t> count_by_id(text_span text);

  /// Makes room for any text within `most`. The scratch memory then stays where it is, and graphs
  /// captured over it stay valid, until some call brings a longer text.
  void reserve(const limits& most);

  /// `find_all` into the caller's `list`, with the outcome in `*status`, both in device memory. If
  /// the matches do not all fit, `list` is left alone. Needs `reserve`; it neither allocates nor
  /// synchronises, and can be captured in a graph.
  void find_all_async(text_span text, span<match> list, scan_status* status);

  /// Times other plans on `sample`, in device memory, and adopts one that is clearly faster and
  /// finds the same matches. It synchronises, and needs room for a second scanner. A new plan has
  /// no reservation, and the streams and graphs made on the old one cannot go on.
  tuning_report tune(text_span sample);

  /// The groups, in the order in which they run.
  [[nodiscard]] std::span<const group_summary> plan() const { return summaries_; }

  /// The device memory held besides the tables: under a quarter of the longest text plus 64 MiB.
  [[nodiscard]] std::uint64_t scratch_bytes() const { return pipeline_.scratch_bytes(); }

 private:
  friend detail::scanner_access;

  scanner(const Backend& backend, const program& rules, const options& choices,
          const detail::plan& chosen)
      : choices_{choices},
        pipeline_{backend, rules, chosen, choices.chunk_bytes},
        summaries_{detail::construct<detail::plan_summary>(chosen, rules, choices).groups} {}

  [[nodiscard]] const Backend& backend() const { return pipeline_.backend(); }

  detail::scan_run begin(text_span text) {
    backend().require_reachable(text.data(), text.size(), "the text");
    pipeline_.reserve(text.size());
    return pipeline_.begin(text.data(), text.size());
  }

  options choices_;
  detail::pipeline<Backend, Policy> pipeline_;
  detail::lean_vector<group_summary> summaries_;
};

// Not inline, so that a precompiled instantiation spares the caller's file all that they use.

template <vyre::backend Backend, class Policy>
scanner<Backend, Policy>::scanner(const Backend& backend, const program& rules,
                                  const options& choices)
    : scanner{backend, rules, choices,
              detail::construct<detail::plan>(detail::units_of(rules),
                                              detail::limits_of<Policy>(backend), choices)} {}

template <vyre::backend Backend, class Policy>
buffer<match> scanner<Backend, Policy>::find_all(text_span text) {
  const auto range = backend().trace("vyre::scan::find_all");
  detail::scan_run run = begin(text);
  const detail::scan_totals totals = detail::count_now(pipeline_, run);
  buffer<match> list = detail::allocate_list<match>(backend(), totals.matches, "find_all");
  detail::write_list(pipeline_, run, totals, list.data());
  return list;
}

template <vyre::backend Backend, class Policy>
std::uint64_t scanner<Backend, Policy>::count(text_span text) {
  const auto range = backend().trace("vyre::scan::count");
  detail::scan_run run = begin(text);
  run.book.tile_slots = 0;
  return detail::count_now(pipeline_, run).matches;
}

template <vyre::backend Backend, class Policy>
buffer<std::uint64_t> scanner<Backend, Policy>::count_by_id(text_span text) {
  const auto range = backend().trace("vyre::scan::count_by_id");
  detail::scan_run run = begin(text);
  buffer<std::uint64_t> counts{backend(), pipeline_.id_count()};
  backend().fill_bytes(counts.view(), 0);
  run.book.tile_slots = 0;
  run.book.tallies = counts.data();
  if (detail::count_now(pipeline_, run).matches != 0) pipeline_.spill(run);
  return counts;
}

template <vyre::backend Backend, class Policy>
tuning_report scanner<Backend, Policy>::tune(text_span sample) {
  tuning_report report =
      detail::tune<scanner, Policy>(backend(), pipeline_.rules(), choices_, sample);
  if (!report.changed) return report;
  scanner tuned{backend(), pipeline_.rules(), report.adopted};
  tuned.pipeline_.follow(pipeline_);
  *this = std::move(tuned);
  return report;
}

template <vyre::backend Backend, class Policy>
void scanner<Backend, Policy>::reserve(const limits& most) {
  const auto range = backend().trace("vyre::scan::reserve");
  pipeline_.prepare_standby();
  pipeline_.reserve(most.text_bytes);
}

template <vyre::backend Backend, class Policy>
void scanner<Backend, Policy>::find_all_async(text_span text, span<match> list,
                                              scan_status* status) {
  const auto range = backend().trace("vyre::scan::find_all_async");
  if (!pipeline_.has_room_for(text.size()) || !pipeline_.has_standby()) {
    throw error{errc::invalid_argument, "find_all_async",
                "no room is reserved for a text of " + std::to_string(text.size()) + " bytes",
                "call reserve() with the longest text first"};
  }
  backend().require_reachable(list.data(), list.size() * sizeof(match), "the match list");
  backend().require_reachable(status, sizeof *status, "the scan status");
  detail::scan_run run = begin(text);
  run.book.list = list.data();
  run.book.list_capacity = list.size();
  pipeline_.call_standby(run, detail::every_batch);
  pipeline_.count(run, status);
  pipeline_.spill(run);
  pipeline_.gather(run);
}

}  // namespace vyre::scan
