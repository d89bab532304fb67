// From a list of rules to the code of a matcher, and the errors that name one of them.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <vyre/scan/detail/tables/perl_tables.hpp>

#include "scan/perl/code/code_writer.hpp"
#include "scan/rules/compiled_rules.hpp"

namespace vyre::scan::detail::perl {

program parse_rules(std::span<const rule> rules) {
  const auto list = std::make_shared<parsed_rules>(rules, /*takes_perl_syntax=*/true);
  return program{std::make_shared<compiled_rules>(compiled_rules{
      .list = list, .encoding = nullptr, .rule_count = rules.size(), .coded = list->all()})};
}

std::span<const std::string> group_names(const program& parsed, std::size_t index) {
  if (index >= parsed.rule_count()) {
    throw error{errc::invalid_argument, "group_names", "there is no rule " + std::to_string(index),
                "give a rule's index in the list, and not its id"};
  }
  return parsed.contents().list->tree(index).group_names;
}

compiled_code write_code(const program& parsed, uploader device) {
  parsed_rules& list = *parsed.contents().list;
  compiled_code out;
  code_image image;
  std::vector<error> refusals;
  for (const index_list& same_id : list.by_id(parsed.contents().coded)) {
    for (const std::size_t index : same_id) {
      try {
        write_rule(list.rules[index].id, list.tree(index), list.sets(), image,
                   parsed.contents().lines_only);
        out.sources.push_back({index, list.name_of(index), list.tree(index).group_names});
      } catch (const pattern_error& fault) {
        refusals.push_back(list.at_rule(fault, index));
      }
      if (image.code.size() <= regex::limits::program_positions) continue;
      throw list.at_rule(size_error("the rules up to this one need",
                                    regex::limits::program_positions, "instructions",
                                    "lower their repeat counts, or divide them into several lists"),
                         index);
    }
  }
  std::ranges::sort(refusals, {}, &error::item);
  if (!refusals.empty()) throw error{std::move(refusals)};
  out.tables = image.upload(out.memory, device);
  out.rules = image.rules;
  out.image = std::make_shared<code_image>(std::move(image));
  return out;
}

void refuse_backtracking(const std::string& rule_name, std::optional<std::uint32_t> record,
                         std::uint64_t start) {
  throw error{errc::limit_exceeded,
              rule_name + (record ? ", record " + std::to_string(*record) : "") + ", offset " +
                  std::to_string(start),
              "a match from there takes more than " +
                  std::to_string(regex::limits::backtracking_steps) + " steps to decide",
              "make the repeats that can share text possessive, or bound them"};
}

}  // namespace vyre::scan::detail::perl
