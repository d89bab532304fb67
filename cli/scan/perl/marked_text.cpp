#include "scan/perl/marked_text.hpp"

#include <fmt/format.h>
#include <charconv>
#include <utility>

namespace vyre::cli {

std::vector<std::string> marked_templates(std::string_view replacement, std::size_t rules,
                                          char mark) {
  std::vector<std::string> templates;
  templates.reserve(rules);
  for (std::size_t index = 0; index < rules; ++index)
    templates.push_back(fmt::format("{0}{1}{0}$0{0}{2}{0}", mark, index, replacement));
  return templates;
}

found_matches read_marks(host_array<char> marked, std::span<const char> twin,
                         std::span<const std::uint64_t> offsets) {
  const std::string_view text{marked.view().data(), marked.view().size()};
  std::size_t next = 0;
  const auto take_field = [&] {
    std::size_t end = text.find(field_mark, next);
    while (end < twin.size() && twin[end] == field_mark) end = text.find(field_mark, end + 1);
    const std::string_view field = text.substr(next, end - next);
    next += field.size() + 1;
    return field;
  };
  std::vector<scan::match_span> spans;
  std::vector<std::uint32_t> records;
  std::vector<std::string_view> replacements;
  std::uint32_t record = 0;
  scan::match_span match{};
  for (std::size_t gap = take_field().size(); next <= text.size(); gap = take_field().size()) {
    match.start = match.end + gap;
    if (!offsets.empty()) {
      const std::size_t mark = next - 1;
      while (offsets[record + 1] <= mark) match.start = mark - offsets[++record];
      records.push_back(record);
    }
    const std::string_view index = take_field();
    std::from_chars(index.begin(), index.end(), match.id);
    match.end = match.start + take_field().size();
    spans.push_back(match);
    replacements.push_back(take_field());
  }
  return {.spans = host_array{std::move(spans)},
          .records = host_array{std::move(records)},
          .replaced = std::move(marked),
          .replacements = std::move(replacements)};
}

}  // namespace vyre::cli
