// A scanner's executor for a program with Perl's syntax. It leaves the other rules to the automata,
// and adds the ends of its own, which it marks for a few ids at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/execute/executor.hpp>
#include <vyre/scan/detail/perl/results/marked_ends.hpp>
#include <vyre/scan/detail/perl/rule_search.hpp>
#include <vyre/scan/detail/tables/coded_ids.hpp>

namespace vyre::scan::detail::perl {

template <class Backend, class Policy>
class device_end_executor;

class end_executor : public executor {
 public:
  static constexpr executor_kind kind = executor_kind::perl_ends;
  template <class Backend, class Policy>
  using on = device_end_executor<Backend, Policy>;

  /// Before any other call. `others` is for the same program and backend.
  virtual void join(std::unique_ptr<executor> others) = 0;
};

template <class Backend, class Policy>
class device_end_executor final : public end_executor {
 public:
  device_end_executor(const Backend& backend, const program& rules, const options& choices)
      : backend_{backend},
        code_{write_code(rules, uploader::to(backend))},
        own_{rules, code_},
        all_ids_{to_device(backend, rules.ids())},
        ids_{to_device(backend, own_.ids)},
        single_ids_{to_device(backend, own_.single_match_ids)},
        search_{backend, rules, code_, choices} {}

  void join(std::unique_ptr<executor> others) override {
    automata_ = std::move(others);
    facts = automata_->facts;
    facts.groups.push_back(own_.summary(code_));
  }

  std::uint64_t execute(const scan_input& input, const scan_output& wanted) override {
    const subjects text{input.text, {}, 1};
    search_.count_offsets_from(input.first_offset);
    const piece place{{input.text.from - input.text.begin, input.text.to - input.text.begin},
                      edges_at<std::uint64_t>(input.edges, 0),
                      has_edges(input) ? own_.first_state_words : std::span<const std::uint64_t>{}};
    buffer<record_match> list;
    // Until the automata have run, the call may yet fail, and must have added nothing.
    auto counts = vyre::detail::filled<std::uint64_t>(backend_, all_ids_.size() + 1, 0);
    for_each_batch(text, place, false, [&](const end_marks& marks) {
      trim(marks, place.reported, input.edges);
      if (wanted.list == nullptr) return count(marks, counts.data() + 1, counts.data());
      list = merged(std::move(list), list_of(marks, text, input.first_offset), false);
    });
    if (wanted.list == nullptr) {
      const std::uint64_t others = automata_->execute(for_automata(input), wanted);
      if (wanted.counts != nullptr)
        for_each_index<Policy>(backend_, all_ids_.size(),
                               add_counts{counts.data() + 1, wanted.counts});
      return others + vyre::detail::read_element(backend_, counts.data());
    }
    match_list<record_match, Backend> others{backend_, "the scan"};
    automata_->execute(for_automata(input), {.list = &others});
    const std::uint64_t total = list.size() + others.items.size();
    if (total != 0)
      merge(list, others.items, false, reinterpret_cast<record_match*>(wanted.list->extend(total)));
    return total;
  }

  void add_to_column(const scan_input& input, const column_additions& wanted) override {
    const subjects records{input.text, input.column, input.column.records};
    buffer<record_match> list;
    for_each_batch(records, {}, wanted.fired.is_wanted(), [&](const end_marks& marks) {
      if (wanted.list != nullptr) {
        list = merged(std::move(list), list_of(marks, records, 0), true);
      } else if (wanted.counts != nullptr) {
        count(marks, wanted.counts, nullptr);
      } else {
        for_each_index<Policy>(backend_, marks.ids.size() * marks.row_words,
                               fire_marks{marks, all_ids_.view(), records, wanted.fired});
      }
    });
    if (wanted.list != nullptr)
      *wanted.list = merged(std::move(*wanted.list), std::move(list), true);
  }

  executor& automata() override { return *automata_; }
  void require_async() const override { refuse_async(code_); }

  // A stream's state has the sets of nodes, then the automata's, and then a byte for each flag H.
  const plan_facts& prepare_for_streams() override {
    own_.plan_streams(code_);
    const plan_facts& others = automata_->facts;
    facts.stream_lag = own_.stream_lag;
    facts.group_state_bytes = set_bytes() + others.group_state_bytes;
    facts.stream_state_bytes = set_bytes() + others.stream_state_bytes +
                               round_up(single_ids_.size(), allocation_alignment);
    return facts;
  }

  void reserve(std::uint64_t text_bytes, bool for_async) override {
    automata_->reserve(text_bytes, for_async);
  }
  [[nodiscard]] bool is_reserved(std::uint64_t text_bytes) const override {
    return automata_->is_reserved(text_bytes);
  }
  [[nodiscard]] std::uint64_t scratch_bytes() const override { return automata_->scratch_bytes(); }

  void count_work() override {
    automata_->count_work();
    search_.count_work();
  }
  [[nodiscard]] work_report take_work() override {
    return own_.with_work(automata_->take_work(), search_.take_work());
  }

  void report_launches_to(vyre::detail::kernel_footprint* footprint) override {
    automata_->report_launches_to(footprint);
  }

 private:
  static constexpr std::uint64_t least_mark_bytes = 64U << 20U;

  [[nodiscard]] static bool has_edges(const scan_input& input) {
    return input.edges.entry != nullptr || input.edges.exit != nullptr;
  }

  [[nodiscard]] std::uint64_t set_bytes() const {
    return round_up(own_.state_words() * sizeof(std::uint64_t), allocation_alignment);
  }

  /// They wait for only one byte.
  [[nodiscard]] scan_input for_automata(scan_input input) const {
    input.text.end = min(input.text.end, input.text.to + 1);
    input.edges = edges_at<std::byte>(input.edges, set_bytes());
    return input;
  }

  template <class Take>
  void for_each_batch(const subjects& input, const piece& place, bool only_first, Take take) {
    const auto range = backend_.trace("vyre::scan::perl_ends");
    search_.load(input);
    const std::uint64_t row_words = ceil_div(input.starts(), std::uint64_t{bits_in_word});
    const std::uint64_t room = min(max(input.starts() / 2, least_mark_bytes),
                                   (backend_.budget() - backend_.bytes_in_use()) / 4);
    const std::uint64_t rows = std::clamp(room / sizeof(std::uint32_t) / row_words,
                                          std::uint64_t{1}, std::uint64_t{ids_.size()});
    buffer<std::uint32_t> words{backend_, rows * row_words};
    for (std::uint64_t first = 0; first < ids_.size(); first += rows) {
      const std::uint64_t end = min(first + rows, std::uint64_t{ids_.size()});
      const end_marks marks{ids_.view().subspan(first, end - first), words.data(), row_words};
      backend_.fill_bytes(words.view(), 0);
      search_.mark_ends(own_.first_rules[first], own_.first_rules[end], marks, only_first, place);
      take(marks);
    }
  }

  void trim(const end_marks& marks, start_range reported, piece_edges<std::byte> edges) {
    auto first_ends = vyre::detail::filled<std::uint64_t>(backend_, marks.ids.size(), 0xFF);
    trim_marks body{marks,
                    reported,
                    single_ids_.view(),
                    edges_at<bool>(edges, set_bytes() + automata_->facts.stream_state_bytes),
                    first_ends.data(),
                    false};
    if (!single_ids_.empty())
      for_each_index<Policy>(backend_, marks.ids.size() * marks.row_words, body);
    body.erases = true;
    for_each_index<Policy>(backend_, marks.ids.size() * marks.row_words, body);
  }

  void count(const end_marks& marks, std::uint64_t* counts, std::uint64_t* total) {
    const count_marks body{marks, all_ids_.view(), counts, total};
    for_each_index<Policy>(backend_, marks.ids.size() * body.row_shares(), body);
  }

  buffer<record_match> list_of(const end_marks& marks, const subjects& input,
                               std::uint64_t first_offset) {
    buffer<std::uint64_t> counts{backend_, marks.row_words};
    list_marks body{marks, input, first_offset, counts.data(), nullptr};
    for_each_index<Policy>(backend_, marks.row_words, body);
    running_counts sums = sum_up<Policy>(backend_, marks.row_words, stored_counts{counts.data()});
    buffer<record_match> list = allocate_list<record_match>(backend_, sums.total, "the scan");
    body.ends_before = sums.before.data();
    body.list = list.data();
    if (!list.empty()) for_each_index<Policy>(backend_, marks.row_words, body);
    return list;
  }

  void merge(const buffer<record_match>& one, const buffer<record_match>& other, bool has_records,
             record_match* to) {
    for_each_index<Policy>(backend_, one.size() + other.size(),
                           merge_ends{one.view(), other.view(), has_records, to});
  }

  buffer<record_match> merged(buffer<record_match> one, buffer<record_match> other,
                              bool has_records) {
    if (one.empty() || other.empty()) return std::move(one.empty() ? other : one);
    auto both = allocate_list<record_match>(backend_, one.size() + other.size(), "the scan");
    merge(one, other, has_records, both.data());
    return both;
  }

  Backend backend_;
  compiled_code code_;
  coded_ids own_;
  buffer<std::uint32_t> all_ids_;
  buffer<std::uint32_t> ids_;
  buffer<std::uint32_t> single_ids_;
  rule_search<Backend, Policy> search_;
  std::unique_ptr<executor> automata_;
};

}  // namespace vyre::scan::detail::perl
