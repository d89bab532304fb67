// Tells a backtracker where to try. A scanner reads the text once for the widened patterns of all
// rules, and its ends become each rule's candidates. Whatever does not pay is left unfiltered.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/execute/device_executor.hpp>
#include <vyre/scan/detail/perl/prefilter/candidates.hpp>
#include <vyre/scan/detail/perl/prefilter/sort_by_id.hpp>
#include <vyre/scan/detail/tables/prefilter_costs.hpp>

namespace vyre::scan::detail::perl {

template <class Backend, class Policy>
class prefilter {
 public:
  /// For the rules of `code`, which must outlive it. It plans nothing until that pays.
  prefilter(const Backend& backend, const program& parsed, const compiled_code& code,
            scan::filter mode)
      : backend_{backend},
        parsed_{parsed},
        code_{code},
        mode_{mode},
        costs_{code.sources.size(), backend.traits().multiprocessors},
        next_choice_{is_forced() ? 0 : costs_.planning_bytes()} {}

  /// Valid until the next call. It synchronises once, and a few times more where it plans.
  [[nodiscard]] candidates find(const subjects& input) {
    stretches_ = {};
    has_lists_ = false;
    const std::uint64_t bytes = input.text.end - input.text.begin;
    if (mode_ == scan::filter::off || bytes == 0) return {};
    if (!is_forced() && (bytes < costs_.least_bytes() || !has_room_to_scan(bytes))) return {};
    const auto range = backend_.trace("vyre::scan::prefilter");
    try {
      return scan_for_candidates(input, {input.text.template at<char>(input.text.begin), bytes});
    } catch (const error& fault) {
      if (fault.code() != errc::out_of_budget && fault.code() != errc::out_of_memory &&
          fault.code() != errc::limit_exceeded)
        throw;
      stretches_ = {};
      plan_.reset();
      return {};
    }
  }

  /// For each rule, after `find`.
  [[nodiscard]] std::vector<std::uint64_t> likely_attempts(const subjects& input) const {
    std::vector<std::uint64_t> attempts(code_.rules.size(), input.starts());
    if (!has_lists_) return attempts;
    const std::vector<stretch_list> lists = to_host(backend_, plan_->lists);
    for (const std::size_t rank : plan_->chosen)
      attempts[rank] =
          min((lists[rank].end - lists[rank].first) * prefilter_costs::end_cost, input.starts());
    return attempts;
  }

 private:
  static constexpr std::uint64_t sample_slices = 4;
  static constexpr std::uint64_t slice_bytes = 1U << 16U;
  /// In the scanner's list, on both sides of the sort, and as a stretch.
  static constexpr std::uint64_t memory_for_an_end = 48;

  struct scanners {
    widened_rules rules;
    buffer<rule_lead> leads;
    buffer<stretch_list> lists;
    std::shared_ptr<executor> for_all{};  // It counts the ends in samples.
    std::shared_ptr<executor> for_chosen{};
    std::vector<std::size_t> chosen{};
    buffer<std::uint32_t> chosen_ranks{};
  };

  struct too_many_ends {};

  struct bounded_list final : list_owner {
    const Backend& backend;
    std::uint64_t most;
    buffer<match> items;

    bounded_list(const Backend& owner, std::uint64_t limit) : backend{owner}, most{limit} {}

    match* extend(std::uint64_t count) override {
      if (count > most) throw too_many_ends{};
      return (items = buffer<match>{backend, count}).data();
    }
  };

  [[nodiscard]] bool is_forced() const { return mode_ == scan::filter::on; }
  [[nodiscard]] std::uint64_t spare_bytes() const {
    return backend_.budget() - backend_.bytes_in_use();
  }

  // Most of the budget must be left for the matches.

  [[nodiscard]] bool has_room_to_scan(std::uint64_t bytes) const {
    return spare_bytes() / 4 >= Policy::state_cache_bytes + bytes / 4;
  }
  [[nodiscard]] std::uint64_t room_for_ends() const {
    return spare_bytes() / 4 / memory_for_an_end;
  }

  candidates scan_for_candidates(const subjects& input, span<const char> text) {
    bytes_read_ += text.size();
    // Texts may change in kind. As the choices grow rarer, their plans cost less and less.
    if (bytes_read_ >= next_choice_) {
      next_choice_ = 4 * bytes_read_;
      choose_rules(text, slice_bytes);
    }
    std::optional<buffer<match>> list = list_ends(text);
    if (!list && plan_ && plan_->for_chosen && !is_forced() &&
        text.size() >= costs_.planning_bytes()) {
      choose_rules(text, text.size());  // The sample was not like the whole.
      list = list_ends(text);
    }
    return list ? stretches_of(input, std::move(*list)) : candidates{};
  }

  // Planning

  [[nodiscard]] std::shared_ptr<executor> scanner_for(std::vector<std::size_t> ranks) const {
    if (ranks.empty()) return nullptr;
    return make_executor<executor, Backend, Policy>(
        backend_, compile_group({plan_->rules.patterns.list, std::move(ranks)}));
  }

  void choose_rules(span<const char> text, std::uint64_t most_slice_bytes) {
    if (!plan_) {
      widened_rules rules = widen(parsed_, code_);
      buffer<rule_lead> leads = to_device(backend_, rules.leads);
      plan_ = {std::move(rules), std::move(leads), {backend_, code_.sources.size()}};
      plan_->for_all = scanner_for(plan_->rules.patterns.indices);
    }
    const std::vector<std::size_t>& all = plan_->rules.patterns.indices;
    if (all.empty()) return;
    std::vector<std::size_t> chosen =
        is_forced() ? all
                    : costs_.sparse_rules(all, sample(text, most_slice_bytes), room_for_ends());
    if (chosen == plan_->chosen) return;
    plan_->for_chosen = nullptr;
    plan_->for_chosen = chosen == all ? plan_->for_all : scanner_for(chosen);
    plan_->chosen_ranks =
        to_device(backend_, std::vector<std::uint32_t>(chosen.begin(), chosen.end()));
    plan_->chosen = std::move(chosen);
    backend_.fill_bytes(plan_->lists.view(), 0xFF);
  }

  end_counts sample(span<const char> text, std::uint64_t most_slice_bytes) {
    auto counts =
        vyre::detail::filled<std::uint64_t>(backend_, plan_->rules.patterns.indices.size(), 0);
    const std::uint64_t step = max(ceil_div(text.size(), sample_slices), most_slice_bytes);
    std::uint64_t sampled = 0;
    for (std::uint64_t first = 0; first < text.size(); first += step) {
      const std::uint64_t size = min(text.size() - first, most_slice_bytes);
      run(*plan_->for_all, text.subspan(first, size), {.counts = counts.data()});
      sampled += size;
    }
    return {to_host(backend_, counts), sampled, text.size()};
  }

  // From the text to candidates

  static void run(executor& scanner, span<const char> text, const scan_output& wanted) {
    scanner.execute({text_view::of(text.data(), text.size(), scanner.facts.row_bytes)}, wanted);
  }

  /// Nothing if no rule is chosen, or if the list is too long.
  std::optional<buffer<match>> list_ends(span<const char> text) {
    if (!plan_ || !plan_->for_chosen) return std::nullopt;
    const std::uint64_t worthwhile =
        is_forced() ? unlimited : costs_.most_ends(plan_->chosen.size(), text.size());
    bounded_list list{backend_, min(worthwhile, room_for_ends())};
    try {
      run(*plan_->for_chosen, text, {.list = &list});
    } catch (const too_many_ends&) {
      return std::nullopt;
    }
    return std::move(list.items);
  }

  candidates stretches_of(const subjects& input, buffer<match> list) {
    const std::uint64_t count = list.size();
    list = sorted_by_id<Policy>(backend_, std::move(list),
                                static_cast<std::uint32_t>(plan_->chosen.back()));
    const span<const match> sorted = list.view();
    stretches_ = buffer<start_range>{backend_, count};
    for_each_index<Policy>(backend_, count,
                           find_stretch{input, sorted, plan_->leads.data(), stretches_.data()});
    for_each_index<Policy>(
        backend_, plan_->chosen.size(),
        find_stretch_list{sorted, plan_->chosen_ranks.data(), plan_->lists.data()});
    has_lists_ = true;
    return {plan_->lists.data(), stretches_.data()};
  }

  Backend backend_;
  program parsed_;
  const compiled_code& code_;
  scan::filter mode_;
  prefilter_costs costs_;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t next_choice_;
  std::optional<scanners> plan_;
  buffer<start_range> stretches_;
  bool has_lists_ = false;  // For the latest input.
};

}  // namespace vyre::scan::detail::perl
