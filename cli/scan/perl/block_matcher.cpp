#include "scan/perl/block_matcher.hpp"

#include <utility>

#include "scan/device_text.hpp"
#include "scan/perl/marked_text.hpp"

namespace vyre::cli {
namespace {

scan::string_column as_column(buffer<char> block) {
  return {std::move(block), {}, {}};
}

scan::string_column as_column(scan::string_column records) {
  return records;
}

}  // namespace

block_matcher::block_matcher(const any_backend& backend, std::span<const scan::rule> rules,
                             const scan_request& request)
    : backend_{backend},
      request_{&request},
      rules_{rules.size()},
      matcher_{backend, rules, request.choices} {
  // Without its marks, so that an error gives the column as typed.
  if (request.replacement)
    static_cast<void>(matcher_.replace(std::string_view{}, {*request.replacement}));
}

template <class Input>
found_matches block_matcher::list(const Input& input) {
  scan::match_table table =
      request_->wants_groups() ? matcher_.groups(input) : matcher_.matches(input);
  return {{backend_, std::move(table.spans)},
          {backend_, std::move(table.records)},
          {backend_, std::move(table.group_offsets)},
          {backend_, std::move(table.groups)}};
}

template <class Input>
found_matches block_matcher::replace(const Input& input, std::string_view text) {
  const std::string& replacement = *request_->replacement;
  const auto replace_with = [&](char mark) {
    return as_column(matcher_.replace(input, marked_templates(replacement, rules_, mark)));
  };
  host_array<char> twin;
  if (text.find(field_mark) != std::string::npos ||
      replacement.find(field_mark) != std::string::npos) {
    twin = {backend_, replace_with(other_field_mark).bytes};
  }
  scan::string_column marked = replace_with(field_mark);
  return read_marks({backend_, std::move(marked.bytes)}, twin.view(),
                    to_host(backend_, marked.offsets));
}

found_matches block_matcher::find(const text_block& block) {
  const device_text placed{backend_, block.text};
  const scan::text_span text{placed.bytes};
  if (request_->format == scan_format::count && rules_ == 1 && !block.is_continued)
    return {.unlisted = matcher_.count(text)};
  return request_->replacement ? replace(text, block.text) : list(text);
}

found_matches block_matcher::find(const file_batch& files) {
  const device_text placed{backend_, files.bytes(), files.offsets()};
  const scan::column records{placed.bytes, placed.offsets};
  return request_->replacement ? replace(records, files.bytes()) : list(records);
}

}  // namespace vyre::cli
