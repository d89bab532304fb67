#include "scan/perl/rule_matcher.hpp"

#include <memory>
#include <string_view>
#include <utility>

namespace vyre::cli {
namespace {

takeover<block_matcher> make_matchers(std::vector<scan::rule> rules, const scan_request& request,
                                      const backend_order& backends) {
  for (std::uint32_t index = 0; scan::rule& each : rules) {
    if (each.name.empty()) each.name = std::to_string(each.id);
    each.id = index++;
  }
  const auto make = [rules = std::move(rules), &request](const any_backend& backend) {
    return std::make_unique<block_matcher>(backend, rules, request);
  };
  return {[&] { return make(backends.first.get()); }, backends.on_second<block_matcher>(make)};
}

}  // namespace

rule_matcher::rule_matcher(std::vector<scan::rule> rules, const scan_request& request,
                           const backend_order& backends)
    : rules_{std::move(rules)},
      workers_{make_matchers(rules_, request, backends)},
      cuts_{scan::detail::cuts_allowed_by(rules_)} {}

found_matches rule_matcher::find(const text_block& block) {
  if (cuts_ == line_cuts::none) {
    workers_.try_head(block.text, [](block_matcher& matcher, std::string_view head) {
      try {
        static_cast<void>(matcher.find({head}));
      } catch (const error&) {
        return;  // Only the whole text's faults count: the head may end where a match would not.
      }
    });
  }
  found_matches found;
  workers_.timed(block.text.size(), [&](block_matcher& matcher) { found = matcher.find(block); });
  return found;
}

found_matches rule_matcher::find(const file_batch& files) {
  found_matches found;
  workers_.timed(files.bytes().size(),
                 [&](block_matcher& matcher) { found = matcher.find(files); });
  return found;
}

}  // namespace vyre::cli
