// Decides when a rule's DFA learns, and from how much of the text. The host's time for that stays a
// part of what the backtracker would take, so a short text or a rare rule gets no DFA.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/matches/grids.hpp>
#include <vyre/scan/detail/perl/dfa/survey.hpp>

namespace vyre::scan::detail::perl {

template <class Backend, class Policy>
class learnt_dfas {
 public:
  /// `code` must outlive it. With `is_forced` it learns from every text, however short.
  learnt_dfas(const Backend& backend, const compiled_code& code, bool is_forced)
      : backend_{backend}, code_{code}, is_forced_{is_forced}, schedules_(code.rules.size()) {}

  /// For a search that makes about so many `attempts` of each rule. Returns the DFAs by rule, on
  /// the device, or null if there are none.
  const attempt_dfa* prepare(const search_space& space, std::span<const std::uint64_t> attempts) {
    const std::vector<surveyed_rule> due = choose_rules(space.input.starts(), attempts);
    if (!due.empty()) teach(space, due);
    return dfas_.empty() ? nullptr : dfas_.data();
  }

 private:
  /// A step of learning takes about as long as this many attempts on each multiprocessor.
  static constexpr std::uint64_t attempts_for_a_step = 8;
  static constexpr std::uint64_t least_effort = 1U << 15U;
  static constexpr std::uint64_t effort_for_a_node = 64;
  static constexpr std::uint64_t forced_effort = 1U << 20U;
  static constexpr std::uint64_t first_samples = 16;
  static constexpr std::uint64_t most_lessons = 2048;
  static constexpr unsigned most_rounds = 12;
  /// It has learnt enough when so many samples bring one lesson.
  static constexpr std::uint64_t tolerated_spacing = 128;

  struct schedule {
    std::uint64_t earned = 0;  ///< Attempts since it last learnt.
    std::uint64_t price = 0;   ///< The attempts after which it learns again.
    bool is_over = false;
  };

  // Most of a budget must be left for the matches.
  [[nodiscard]] bool has_room_for(std::uint64_t dfas) const {
    return (backend_.budget() - backend_.bytes_in_use()) / 8 >=
           most_lessons * sizeof(lesson) + dfas * attempt_dfa::most_bytes;
  }

  std::vector<surveyed_rule> choose_rules(std::uint64_t starts,
                                          std::span<const std::uint64_t> attempts) {
    const std::uint64_t step = attempts_for_a_step * backend_.traits().multiprocessors;
    std::vector<surveyed_rule> due;
    for (std::uint64_t rule = 0; rule < attempts.size(); ++rule) {
      schedule& own = schedules_[rule];
      own.earned += attempts[rule];
      const std::uint64_t first_price =
          step * (least_effort + effort_for_a_node * code_.rules[rule].graph_size);
      const bool has_paid = is_forced_ || own.earned >= max(own.price, first_price);
      if (own.is_over || attempts[rule] == 0 || !has_paid || !has_room_for(due.size() + 1))
        continue;
      if (!learner_) learner_.emplace(code_);
      own.is_over = !learner_->allow(rule, is_forced_ ? forced_effort : own.earned / step);
      if (own.is_over) continue;
      // Texts may change in kind, so it never stops looking.
      own = {0, min(4 * own.earned, 256 * first_price)};
      due.push_back({rule, survey::sample_bytes * max(starts / attempts[rule], std::uint64_t{1})});
    }
    return due;
  }

  // A round takes more samples than the last, since fewer of them have a lesson.
  void teach(const search_space& space, std::vector<surveyed_rule> due) {
    const auto range = backend_.trace("vyre::scan::learn");
    buffer<lesson> lessons{backend_, most_lessons};
    buffer<std::uint32_t> met{backend_, 1};
    const std::uint64_t starts = space.input.starts();
    const std::uint64_t most = most_samples(starts, due);
    upload();
    for (unsigned round = 0; round < most_rounds && !due.empty(); ++round) {
      const buffer<surveyed_rule> rules = to_device(backend_, due);
      const std::uint64_t samples = min(first_samples << 2 * round, most);
      backend_.fill_bytes(met.view(), 0);
      for_each_index<Policy>(
          backend_, due.size() * samples,
          survey{space, dfas_.data(), rules.data(), samples, round, lessons.view(), met.data()});
      const std::uint64_t count =
          min(std::uint64_t{vyre::detail::read_element(backend_, met.data())}, most_lessons);
      for (const lesson& given : to_host(backend_, lessons.view().first(count))) {
        if (!learner_->learn(given))
          std::erase_if(due, [&](const surveyed_rule& own) { return own.rank == given.rank; });
      }
      if (count != 0) upload();
      if (samples == most && count <= samples / tolerated_spacing) return;
    }
  }

  // A round reads no more than a small part of what the search will.
  [[nodiscard]] std::uint64_t most_samples(std::uint64_t starts,
                                           std::span<const surveyed_rule> due) const {
    const std::uint64_t each =
        std::ranges::min(due, {}, &surveyed_rule::sample_starts).sample_starts;
    const std::uint64_t least = min(starts, is_forced_ ? 16 * first_samples : first_samples);
    return max(starts / each / 64, least);
  }

  void upload() {
    dfas_ = {};  // If an upload fails, none is left that points to freed tables.
    dfas_ = to_device(backend_, learner_->upload(uploader::to(backend_)));
  }

  Backend backend_;
  const compiled_code& code_;
  bool is_forced_;
  std::vector<schedule> schedules_;  // By rule.
  std::optional<dfa_learner> learner_;
  buffer<attempt_dfa> dfas_;
};

}  // namespace vyre::scan::detail::perl
