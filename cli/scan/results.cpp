#include "scan/results.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "printable.hpp"
#include "scan/line_writers.hpp"
#include "scan/match_filters.hpp"
#include "scan/perl/block_writers.hpp"
#include "scan/perl/matched_lines.hpp"

namespace vyre::cli {

std::unique_ptr<match_writer> scan_results::writer_for(std::string_view path, bool is_alone,
                                                       text_origin origin) {
  writer_setting setting{out_, &scan_->labels, path, origin};
  line_selection selection = request_->selection;
  std::unique_ptr<match_writer> writer;
  switch (request_->format) {
    case scan_format::lines:
      if (request_->summary == summary::none) {
        return make_line_printer(setting, selection, has_printed_lines_);
      }
      if (request_->summary != summary::line_count) {
        selection.most = std::min<std::uint64_t>(selection.most, 1);
      }
      return make_line_counter(selection);
    case scan_format::rules:
      return request_->by_line ? make_line_rules_writer(setting, selection)
                               : make_rules_writer(setting);
    case scan_format::count:
      writer = make_match_counter(scan_->compiled.ids, scanner_counts());
      if (!scan_->compiled.overlapping.empty())
        writer = keep_apart(scan_->compiled.overlapping, std::move(writer));
      break;
    case scan_format::jsonl:
      writer = make_jsonl_writer(setting);
      break;
    default:
      if (is_alone) setting.path = "";
      writer = make_offsets_writer(setting);
  }
  if (scan_->compiled.first_in_line.empty() || request_->format == scan_format::tokens)
    return writer;
  return keep_first_in_line(scan_->compiled.first_in_line, std::move(writer));
}

std::unique_ptr<block_writer> scan_results::block_writer_for(std::string_view path, bool is_alone,
                                                             text_origin origin) {
  block_writer_setting setting{{out_, &scan_->labels, path, origin}, scan_->matcher.get()};
  switch (request_->format) {
    case scan_format::lines:
      if (request_->passthru) return make_passthru_writer(*out_);
      return request_->only_matching
                 ? make_only_matching_writer(setting, request_->selection.most)
                 : make_replaced_lines_writer(setting, request_->selection, has_printed_lines_);
    case scan_format::count:
      return make_block_counter(by_id_.subspan(scanner_counts().size()));
    case scan_format::jsonl:
      return make_jsonl_groups_writer(setting);
    default:
      if (is_alone) setting.path = "";
      return make_matches_writer(setting);
  }
}

void scan_results::print_summary(std::string_view path, std::uint64_t selected) const {
  const summary wanted = request_->summary;
  if (wanted == summary::line_count) out_->print(printable(path), ':', selected, '\n');
  if (wanted == (selected != 0 ? summary::path_if_any : summary::path_if_none)) {
    out_->print(printable(path), '\n');
  }
}

std::uint64_t scan_results::print_counts() const {
  std::map<std::uint32_t, std::uint64_t> counts;
  auto add = [&, next = by_id_.begin()](std::uint32_t id) mutable {
    if (const std::uint64_t count = *next++; count != 0) counts[id] += count;
  };
  for (const std::uint32_t id : scan_->compiled.ids) add(id);
  for (const scan::rule& rule : scan_->matcher_rules()) add(rule.id);
  std::uint64_t sum = 0;
  for (const auto& [id, count] : counts) {
    scan_->labels.print(*out_, id);
    out_->print('\t', count, '\n');
    sum += count;
  }
  return sum;
}

}  // namespace vyre::cli
