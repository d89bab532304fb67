// Each rule's matches as a list of its own, or its ends. The prefilter says where to try, a DFA or
// the backtracker tries there, and a bimachine takes each rule that proves hard.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/perl/backtrack/backtracking.hpp>
#include <vyre/scan/detail/perl/bimachine/bimachine.hpp>
#include <vyre/scan/detail/perl/dfa/learnt_dfas.hpp>
#include <vyre/scan/detail/perl/prefilter/prefilter.hpp>
#include <vyre/scan/options.hpp>

namespace vyre::scan::detail::perl {

template <class Backend, class Policy>
class rule_search {
 public:
  rule_search(const Backend& backend, const program& parsed, const compiled_code& code,
              const options& choices)
      : backend_{backend},
        code_{code},
        choices_{choices},
        prefilter_{backend, parsed, code, choices.filter},
        dfas_{backend, code, choices.engine == engine::table},
        backtracking_{backend, code, choices.chunk_bytes},
        device_firsts_{backend, code.rules.size() + 1} {}

  /// The input of the calls that follow.
  void load(const subjects& input) {
    bimachines_.clear();
    input_ = input;
    filtered_ = prefilter_.find(input);
    attempts_ = prefilter_.likely_attempts(input);
  }

  /// For the errors about later blocks.
  void count_offsets_from(std::uint64_t first) { first_offset_ = first; }

  // Matches

  /// Returns their number. The next four members then speak of those.
  std::uint64_t count(kept wanted, bool only_first = false) {
    wanted_ = wanted;
    search_request request = request_for(0, code_.rules.size(), only_first);
    request.wanted = wanted;
    if (choices_.engine != engine::lazy_dfa)
      request.dfas = dfas_.prepare({code_.tables, input_, filtered_}, attempts_);
    std::vector<std::uint64_t> hard_matches;
    for (const std::uint64_t rank : backtrack(request, {})) {
      bimachine<Backend, Policy> machine = bimachine_for(rank);
      hard_matches.resize(code_.rules.size());
      hard_matches[rank] = machine.count(only_first);
      if (wanted != kept::nothing && hard_matches[rank] != 0)
        bimachines_.emplace(rank, std::move(machine));
    }
    const buffer<std::uint64_t> on_device = to_device(backend_, hard_matches);
    backtracking_.place_matches(on_device.empty() ? nullptr : on_device.data(),
                                device_firsts_.view());
    firsts_ = to_host(backend_, device_firsts_);
    return firsts_.back();
  }

  /// Where each rule's matches begin, and then their number.
  [[nodiscard]] const std::vector<std::uint64_t>& firsts() const { return firsts_; }
  [[nodiscard]] span<const std::uint64_t> device_firsts() const { return device_firsts_.view(); }

  [[nodiscard]] bool several_rules_match() const {
    for (const std::uint64_t first : firsts_) {
      if (first != 0) return first != firsts_.back();
    }
    return false;
  }

  /// Rule after rule.
  match_table write() {
    std::vector<std::uint64_t> first_groups{0};
    for (std::uint64_t rule = 0; rule < code_.rules.size(); ++rule) {
      first_groups.push_back(first_groups.back() +
                             (firsts_[rule + 1] - firsts_[rule]) * code_.rules[rule].groups);
    }
    match_table table =
        make_table(backend_, firsts_.back(), input_.column.exists(),
                   wanted_ == kept::groups ? std::optional{first_groups.back()} : std::nullopt);
    if (table.spans.empty()) return table;
    const buffer<std::uint64_t> on_device = to_device(backend_, first_groups);
    backtracking_.write(table_arrays::of(table), on_device.data());
    for (auto& [rule, machine] : std::exchange(bimachines_, {}))
      machine.write(table_arrays::of(table), firsts_[rule], first_groups[rule]);
    return table;
  }

  // Ends

  /// Marks every end of the rules from `first` to `end`. With `only_first`, at least one in each
  /// subject that has any.
  void mark_ends(std::uint64_t first, std::uint64_t end, const end_marks& marks, bool only_first,
                 const piece& place) {
    search_request request = request_for(first, end, only_first);
    request.marks = marks;
    for (const std::uint64_t rank : backtrack(request, place)) {
      if (const std::uint64_t rule = first + rank; place.has_state(rule)) {
        bimachine_for(rule).mark_ends(marks, place.reported, place.edges_of(rule));
      } else {
        bimachine_for(rule).mark_ends(marks, {0, input_.starts()}, {});
      }
    }
  }

  void count_work() {
    work_ = vyre::detail::filled<std::uint64_t>(backend_, code_.rules.size(), 0);
    bimachine_starts_.assign(code_.rules.size(), 0);
  }

  /// The steps of each rule since the last such call, or nothing if they are not counted.
  std::vector<std::uint64_t> take_work() {
    constexpr std::uint64_t steps_for_a_start = 16;  // A few passes, each of a few steps.
    if (work_.empty()) return {};
    std::vector<std::uint64_t> steps = to_host(backend_, work_);
    for (std::size_t rule = 0; rule < steps.size(); ++rule)
      steps[rule] += steps_for_a_start * bimachine_starts_[rule];
    count_work();
    return steps;
  }

 private:
  [[nodiscard]] search_request request_for(std::uint64_t first, std::uint64_t end,
                                           bool only_first) {
    return {.input = input_,
            .first_rule = first,
            .attempts = std::span{attempts_}.first(end).subspan(first),
            .filtered = filtered_.from_rule(first),
            .only_first = only_first,
            .work = work_.empty() ? nullptr : work_.data() + first,
            .first_offset = first_offset_};
  }

  std::vector<std::uint64_t> backtrack(const search_request& request, const piece& place) {
    std::vector<std::uint64_t> spared;
    for (std::uint64_t rank = 0; rank < request.attempts.size(); ++rank) {
      const std::uint64_t rule = request.first_rule + rank;
      if (place.has_state(rule) ||
          (choices_.engine == engine::lazy_dfa && code_.rules[rule].has_graph()))
        spared.push_back(rank);
    }
    return backtracking_.search(request, spared);
  }

  bimachine<Backend, Policy> bimachine_for(std::uint64_t rule) {
    if (!graphs_.contains(rule))
      graphs_.emplace(rule, write_graph(code_, rule, uploader::to(backend_)));
    if (!work_.empty()) bimachine_starts_[rule] += input_.starts();
    return {backend_, code_.tables,        code_.rules[rule], graphs_.at(rule).graph,
            input_,   choices_.chunk_bytes};
  }

  Backend backend_;
  const compiled_code& code_;
  options choices_;
  prefilter<Backend, Policy> prefilter_;
  learnt_dfas<Backend, Policy> dfas_;
  backtracking<Backend, Policy> backtracking_;
  std::map<std::uint64_t, compiled_graph> graphs_;  // By rule.
  buffer<std::uint64_t> work_;
  std::vector<std::uint64_t> bimachine_starts_;

  subjects input_{};
  std::uint64_t first_offset_ = 0;
  candidates filtered_;
  std::vector<std::uint64_t> attempts_;

  kept wanted_ = kept::nothing;
  std::map<std::uint64_t, bimachine<Backend, Policy>> bimachines_;
  buffer<std::uint64_t> device_firsts_;
  std::vector<std::uint64_t> firsts_;
};

}  // namespace vyre::scan::detail::perl
