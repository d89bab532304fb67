// Parts: facts, example pairs, and the options of both. What is read must come back from a quoted
// CSV file.
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/io/read_triples.hpp>

#include "harness.hpp"
#include "tables.hpp"

namespace vyre::fuzz {
namespace {

io::name_table check_facts(std::string_view table, const io::table_options& options) {
  io::name_table entities;
  check_reader(table, [&](const std::string& text) {
    const io::edge_list facts = io::parse_triples(text, file, options);
    check_named_edges(facts, text);
    require(facts.kinds.size() == facts.sources.size() && !facts.kind_names.find(""));
    std::string rows = as_csv(facts);
    const auto again = [&] {
      return io::parse_triples(
          rows, file, {.columns = "head,tail,relation", .header = false, .separator = ','});
    };
    require_equal(as_csv(accepted(again)), rows);
    entities = facts.node_names;
    for (const std::string& warning : facts.warnings) rows += warning;
    return rows;
  });
  return entities;
}

void check_pairs(std::string_view table, const io::name_table& entities,
                 const io::table_options& options) {
  std::string stranger = "?";
  while (entities.find(stranger)) stranger += '?';
  const auto field = [&](std::uint32_t entity) {
    require(entity < entities.size() || entity == io::pair_list::unknown);
    return csv_field(entity < entities.size() ? entities[entity] : stranger);
  };
  check_reader(table, [&](const std::string& text) {
    const io::pair_list pairs = io::parse_pairs(text, file, entities, options);
    require(pairs.heads.size() == pairs.tails.size());
    require(pairs.labels.empty() || pairs.labels.size() == pairs.heads.size());
    std::string rows;
    for (std::size_t row = 0; row < pairs.heads.size(); ++row) {
      rows += field(pairs.heads[row]) + ',' + field(pairs.tails[row]) + '\n';
    }
    const io::pair_list again = accepted(
        [&] { return io::parse_pairs(rows, file, entities, {.header = false, .separator = ','}); });
    require(again.heads == pairs.heads && again.tails == pairs.tails, rows);
    for (const std::string& warning : pairs.warnings) {
      check_message_on_line(warning, text);
      rows += warning;
    }
    return rows;
  });
}

}  // namespace

bool test_input(std::string_view input) {
  if (has_nul_in_ntriples(input)) return false;
  const std::string_view facts = take_part(input);
  const std::string_view pairs = take_part(input);
  const io::table_options options = take_table_options(input);
  check_pairs(pairs, check_facts(facts, options), options);
  return true;
}

}  // namespace vyre::fuzz
