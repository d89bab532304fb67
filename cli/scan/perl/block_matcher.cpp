#include "scan/perl/block_matcher.hpp"

#include <utility>

#include "scan/device_text.hpp"

namespace vyre::cli {

block_matcher::block_matcher(const any_backend& backend, std::span<const scan::rule> rules,
                             const scan_request& request)
    : backend_{backend}, request_{&request}, matcher_{backend, rules, request.choices} {
  if (request.replacement)
    static_cast<void>(matcher_.replace(std::string_view{}, {*request.replacement}));
}

template <class Input>
found_matches block_matcher::list(const Input& input) {
  scan::replacement_table found;
  if (request_->replacement) {
    found = matcher_.replacements(input, {*request_->replacement});
  } else {
    found.matches = request_->wants_groups() ? matcher_.groups(input) : matcher_.matches(input);
  }
  const auto to_host = [&](auto& array) { return host_array{backend_, std::move(array)}; };
  return {to_host(found.matches.spans),         to_host(found.matches.records),
          to_host(found.matches.group_offsets), to_host(found.matches.groups),
          to_host(found.texts.offsets),         to_host(found.texts.bytes)};
}

found_matches block_matcher::find(const text_block& block) {
  const device_text placed{backend_, block.text};
  const scan::text_span text{placed.bytes};
  matcher_.count_offsets_from(block.origin.offset);
  if (request_->format == scan_format::count && !block.is_continued)
    return {.counts = {backend_, matcher_.count_by_id(text)}};
  return list(text);
}

found_matches block_matcher::find(const file_batch& files) {
  const device_text placed{backend_, files.bytes(), files.offsets()};
  return list(scan::column{placed.bytes, placed.offsets});
}

}  // namespace vyre::cli
