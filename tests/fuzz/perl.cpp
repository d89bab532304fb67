// Parts: a pattern in Perl's syntax, its flags, and a template for `replace`. The code and the
// choice graph must be well-formed, a template may name only groups that the rule has, and any text
// must come back from the template that doubles its dollar signs.
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/scan/detail/tables/choice_graph.hpp>

#include "harness.hpp"
#include "scan/perl/code/code_image.hpp"
#include "scan/perl/code/graph_writer.hpp"

namespace vyre::fuzz {
namespace {

namespace perl = scan::detail::perl;

/// Larger graphs are only sized.
constexpr std::uint32_t most_built = 20'000;

scan::detail::uploader to_host_memory() {
  static const cpu_backend memory{{.threads = 1}};
  return scan::detail::uploader::to(memory);
}

void check_code(const perl::rule_code& rule, std::span<const perl::instruction> code) {
  using enum perl::opcode;
  require(rule.exit < code.size() && code[rule.exit].code == accept);
  for (const perl::instruction& each : code.subspan(rule.entry, rule.exit - rule.entry)) {
    const perl::opcode kind = each.code;
    if (kind == branch || kind == jump || kind == enter || kind == leave_if_empty)
      require(rule.entry <= each.target && each.target <= rule.exit);
    if (kind == save || kind == copy || kind == leave_if_empty) require(each.operand < rule.slots);
    if (kind == run) require(each.least <= each.target && each.memo() <= rule.memos);
  }
}

void check_graph(const perl::graph_image& image) {
  using enum perl::node_kind;
  require(image.graph.entry < image.nodes.size());
  require(image.graph.nonempty_entry < image.nodes.size());
  for (std::uint32_t number = perl::graph_node::accept + 1; number < image.nodes.size(); ++number) {
    const perl::graph_node& node = image.nodes[number];
    const bool reads = node.kind == byte || node.kind == character || node.kind == wide_character ||
                       node.kind == rest;
    require(node.first < (reads ? image.nodes.size() : number));
    require(node.second < number);
  }
}

/// What the template gives where no group takes part.
std::string text_of(const perl::compiled_code& code, const std::string& source) {
  const perl::compiled_templates compiled = write_templates(code, {&source, 1}, to_host_memory());
  const perl::template_tables& tables = compiled.tables;
  std::string text;
  for (const perl::template_part& part : std::span{tables.parts, tables.first_parts[1]}) {
    require(part.group == scan::detail::absent || part.group <= code.rules[0].groups);
    text.append(tables.text + part.first, tables.text + part.first + part.size);
  }
  return text;
}

void check_template(const perl::compiled_code& code, const std::string& source) {
  std::string doubled;
  for (const char each : source) doubled.append(each == '$' ? 2 : 1, each);
  require_equal(accepted([&] { return text_of(code, doubled); }), source);
  try {
    require(text_of(code, source).size() <= source.size());
  } catch (const error& refusal) {
    check_message_in_column(refusal.what(), "the template of rule 7", source);
  }
}

}  // namespace

bool test_input(std::string_view input) {
  scan::rule rule{7, std::string{take_part(input)}, std::string{take_part(input)}};
  rule.by_line = std::erase(rule.flags, 'L') != 0;
  try {
    const perl::compiled_code code =
        perl::write_code(perl::parse_rules({&rule, 1}), to_host_memory());
    check_code(code.rules[0], code.image->code);
    check_template(code, std::string{input});
    if (code.rules[0].graph_size > most_built) return false;
    if (code.rules[0].has_graph()) check_graph(build_graph(code, code.rules[0]));
    static_cast<void>(stream_needs_of(code, 0));
  } catch (const error& refusal) {
    check_message_in_column(refusal.what(), "rule 7", rule.pattern);
  }
  return true;
}

}  // namespace vyre::fuzz
