#include "scan/results.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "printable.hpp"
#include "scan/line_writers.hpp"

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
      writer = make_match_counter(scan_->compiled.ids, by_id_);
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

void scan_results::print_summary(std::string_view path, std::uint64_t selected) const {
  const summary wanted = request_->summary;
  if (wanted == summary::line_count) out_->print(printable(path), ':', selected, '\n');
  if (wanted == (selected != 0 ? summary::path_if_any : summary::path_if_none)) {
    out_->print(printable(path), '\n');
  }
}

std::uint64_t scan_results::print_counts() const {
  std::uint64_t sum = 0;
  for (std::size_t rank = 0; rank < by_id_.size(); ++rank) {
    if (by_id_[rank] == 0) continue;
    scan_->labels.print(*out_, scan_->compiled.ids[rank]);
    out_->print('\t', by_id_[rank], '\n');
    sum += by_id_[rank];
  }
  return sum;
}

}  // namespace vyre::cli
