// The calls of a matcher: from each rule's list of matches to one list, to columns of groups, or to
// a text with its matches replaced.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>
#include <vyre/scan/detail/perl/results/concatenate.hpp>
#include <vyre/scan/detail/perl/results/extraction.hpp>
#include <vyre/scan/detail/perl/results/merge_rules.hpp>
#include <vyre/scan/detail/perl/results/substitution.hpp>
#include <vyre/scan/detail/perl/rule_search.hpp>
#include <vyre/scan/detail/records/column_index.hpp>
#include <vyre/scan/string_column.hpp>

namespace vyre::scan::detail::perl {

using match_input = std::variant<text_span, column>;

template <class Backend, class Policy>
class device_match_executor;

class match_executor : public abstract_executor<executor_kind::matches, device_match_executor> {
 public:
  virtual std::uint64_t count(const match_input& input) = 0;
  virtual buffer<std::uint64_t> count_by_id(const match_input& input) = 0;
  virtual match_table find(const match_input& input, bool with_groups) = 0;
  virtual std::vector<group_column> extract(const column& records) = 0;
  /// A block gives only bytes.
  virtual string_column replace(const match_input& input,
                                std::span<const std::string> templates) = 0;
  virtual replacement_table replacements(const match_input& input,
                                         std::span<const std::string> templates) = 0;
  virtual void count_offsets_from(std::uint64_t first) = 0;
};

template <class Backend, class Policy>
class device_match_executor final : public match_executor {
 public:
  device_match_executor(const Backend& backend, const program& rules, const options& choices)
      : backend_{backend},
        code_{write_code(rules, uploader::to(backend))},
        search_{backend, rules, code_, choices},
        columns_{backend} {}

  std::uint64_t count(const match_input& input) override {
    const auto range = backend_.trace("vyre::scan::matcher::count");
    load(input);
    return search_.count(kept::nothing);
  }

  buffer<std::uint64_t> count_by_id(const match_input& input) override {
    count(input);
    std::vector<std::uint64_t> counts;
    for (std::size_t rank = 0; rank < code_.rules.size(); ++rank) {
      if (rank == 0 || code_.rules[rank].id != code_.rules[rank - 1].id) counts.push_back(0);
      counts.back() += search_.firsts()[rank + 1] - search_.firsts()[rank];
    }
    return to_device(backend_, counts);
  }

  match_table find(const match_input& input, bool with_groups) override {
    const auto range = backend_.trace("vyre::scan::matcher::matches");
    load(input);
    const std::uint64_t matches = search_.count(with_groups ? kept::groups : kept::spans);
    match_table by_rule = search_.write();
    if (!search_.several_rules_match()) return by_rule;

    const table_arrays from = table_arrays::of(by_rule);
    const buffer<std::uint64_t> order = order_of(from, /*by_end=*/true);
    match_table merged =
        make_table(backend_, matches, from.records != nullptr,
                   with_groups ? std::optional{by_rule.groups.size()} : std::nullopt);
    if (with_groups) {
      const running_counts groups =
          sum_up<Policy>(backend_, matches, groups_in_order{order.data(), from.group_offsets});
      backend_.copy_on_device(groups.before.view().first(matches + 1), merged.group_offsets.view());
    }
    for_each_index<Policy>(backend_, matches,
                           copy_in_order{order.data(), from, table_arrays::of(merged)});
    return merged;
  }

  std::vector<group_column> extract(const column& records) override {
    const auto range = backend_.trace("vyre::scan::matcher::extract");
    const subjects input = load(records);
    search_.count(kept::groups, /*only_first=*/true);
    match_table by_rule = search_.write();
    const table_arrays found = table_arrays::of(by_rule);
    buffer<std::uint64_t> by_record{backend_, input.count};
    std::vector<group_column> columns;
    for (std::size_t rank = 0; rank < code_.rules.size(); ++rank) {
      const std::vector<std::string>& names = code_.sources[rank].group_names;
      if (names.empty()) continue;
      const std::uint64_t first = search_.firsts()[rank];
      backend_.fill_bytes(by_record.view(), 0xFF);
      for_each_index<Policy>(backend_, search_.firsts()[rank + 1] - first,
                             note_match_of_record{found.records, first, by_record.data()});
      for (std::uint32_t number = 1; number <= names.size(); ++number) {
        columns.push_back({code_.rules[rank].id, number, names[number - 1],
                           column_of({input, found, by_record.data(), number})});
      }
    }
    return columns;
  }

  string_column replace(const match_input& source,
                        std::span<const std::string> templates) override {
    const auto range = backend_.trace("vyre::scan::matcher::replace");
    const substitution found = substitute(source, templates);
    const ordered_matches& winners = found.rows.winners;
    joined_rows joined =
        concatenate<Policy>(backend_, substituted_rows{found.rows}, winners.count + 1);
    string_column result{std::move(joined.bytes), {}, {}};
    if (std::holds_alternative<text_span>(source)) return result;
    result.offsets = buffer<std::uint64_t>{backend_, winners.input.count + 1};
    for_each_index<Policy>(backend_, result.offsets.size(),
                           place_record{winners, joined.offsets.data(), result.offsets.data()});
    return result;
  }

  replacement_table replacements(const match_input& source,
                                 std::span<const std::string> templates) override {
    const auto range = backend_.trace("vyre::scan::matcher::replacements");
    substitution found = substitute(source, templates);
    const ordered_matches& winners = found.rows.winners;
    string_column texts = strings_of(found.rows, winners.count);
    if (winners.order == nullptr)
      return {{std::move(found.by_rule.spans), std::move(found.by_rule.records), {}, {}},
              std::move(texts)};
    match_table table =
        make_table(backend_, winners.count, winners.found.records != nullptr, std::nullopt);
    for_each_index<Policy>(backend_, winners.count,
                           copy_in_order{winners.order, winners.found, table_arrays::of(table)});
    return {std::move(table), std::move(texts)};
  }

  void count_offsets_from(std::uint64_t first) override { search_.count_offsets_from(first); }

 private:
  /// The rows, and what they point into.
  struct substitution {
    compiled_templates templates;
    match_table by_rule{};
    buffer<std::uint64_t> order{};
    replacement_rows rows{};
  };

  substitution substitute(const match_input& source, std::span<const std::string> templates) {
    substitution made{write_templates(code_, templates, uploader::to(backend_))};
    const subjects input = load(source);
    const std::uint64_t count =
        search_.count(made.templates.read_groups ? kept::groups : kept::spans);
    made.by_rule = search_.write();
    ordered_matches matches{input, table_arrays::of(made.by_rule), nullptr, count};
    if (search_.several_rules_match()) {
      const buffer<std::uint64_t> all = order_of(matches.found, /*by_end=*/false);
      made.order = winners_among({input, matches.found, all.data(), count});
      matches = {input, matches.found, made.order.data(), made.order.size()};
    }
    made.rows = {matches, search_.device_firsts(), made.templates.tables};
    return made;
  }

  subjects load(const match_input& source) {
    const subjects input = subjects_of(source);
    search_.load(input);
    return input;
  }

  subjects subjects_of(const match_input& input) {
    if (const auto* records = std::get_if<column>(&input)) {
      const scan_input indexed = columns_.build(*records);
      return {indexed.text, indexed.column, records->size()};
    }
    const auto text = std::get<text_span>(input);
    backend_.require_reachable(text.data(), text.size(), "the text");
    return {text_view::of(text.data(), text.size(), Policy::row_bytes), {}, 1};
  }

  buffer<std::uint64_t> order_of(const table_arrays& by_rule, bool by_end) const {
    const std::uint64_t matches = search_.firsts().back();
    buffer<std::uint64_t> order{backend_, matches};
    buffer<std::uint64_t> next{backend_, matches};
    for (std::uint64_t list_rules = 1; list_rules < code_.rules.size(); list_rules *= 2) {
      for_each_index<Policy>(
          backend_, ceil_div(matches, merge_round::share),
          merge_round{by_rule.spans, by_rule.records, by_end, search_.device_firsts().data(),
                      code_.rules.size(), list_rules, list_rules == 1 ? nullptr : order.data(),
                      next.data()});
      std::swap(order, next);
    }
    return order;
  }

  buffer<std::uint64_t> winners_among(const ordered_matches& matches) const {
    buffer<std::uint32_t> wins{backend_, matches.count};
    buffer<std::uint64_t> jumps{backend_, matches.count};
    buffer<std::uint64_t> longer{backend_, matches.count};
    for (std::uint64_t known = 0; known < matches.count; known = max(2 * known, std::uint64_t{1})) {
      for_each_index<Policy>(
          backend_, matches.count,
          mark_winners{matches, known == 0 ? nullptr : jumps.data(), longer.data(), wins.data()});
      std::swap(jumps, longer);
    }
    const running_counts winners =
        sum_up<Policy>(backend_, matches.count, count_winner{wins.data()});
    buffer<std::uint64_t> order{backend_, winners.total};
    for_each_index<Policy>(backend_, matches.count,
                           keep_winner{matches.order, winners.before.data(), order.data()});
    return order;
  }

  template <class Rows>
  string_column strings_of(const Rows& rows, std::uint64_t count) const {
    string_column made;
    made.offsets = vyre::detail::filled<std::uint64_t>(backend_, count + 1, 0);
    if (count == 0) return made;
    joined_rows joined = concatenate<Policy>(backend_, rows, count);
    backend_.copy_on_device(joined.offsets.view().first(made.offsets.size()), made.offsets.view());
    made.bytes = std::move(joined.bytes);
    return made;
  }

  string_column column_of(const group_rows& rows) const {
    string_column made = strings_of(rows, rows.input.count);
    made.validity = buffer<std::uint8_t>{backend_, ceil_div(rows.input.count, std::uint64_t{8})};
    for_each_index<Policy>(backend_, made.validity.size(),
                           write_validity{rows, made.validity.data()});
    return made;
  }

  Backend backend_;
  compiled_code code_;
  rule_search<Backend, Policy> search_;
  column_index<Backend, Policy> columns_;
};

}  // namespace vyre::scan::detail::perl
