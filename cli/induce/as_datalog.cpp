#include "induce/as_datalog.hpp"

#include <fmt/format.h>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <vyre/io/read_datalog.hpp>

#include "host_memory.hpp"

namespace vyre::cli {
namespace {

std::string as_symbol(std::string_view text) {
  constexpr std::string_view special = "\"\\\n\r\t";
  std::string quoted{'"'};
  for (const char each : text) {
    const std::size_t place = special.find(each);
    if (place != special.npos) quoted += '\\';
    quoted += place != special.npos ? R"("\nrt)"[place] : each;
  }
  return quoted + '"';
}

bool reads_alike(const io::edge_list& facts, const std::string& path) {
  datalog::declaration triples;
  triples.column_types.assign(3, datalog::column_type::symbol);
  io::name_table symbols;
  io::host_relation rows;
  try {
    rows = io::parse_facts(io::read_file(path, max_input_bytes()), path, triples, "\t", symbols);
  } catch (const error&) {
    return false;
  }
  bool is_alike = rows.rows == facts.kinds.size();
  for (std::size_t row = 0; is_alike && row < rows.rows; ++row) {
    is_alike = symbols[rows.columns[0][row]] == facts.name_of(facts.sources[row]) &&
               symbols[rows.columns[1][row]] == facts.kind_names[facts.kinds[row]] &&
               symbols[rows.columns[2][row]] == facts.name_of(facts.targets[row]);
  }
  return is_alike;
}

}  // namespace

void print_datalog_facts(output& out, const io::edge_list& facts, const std::string& path) {
  out.print(".decl fact, predicted(head: symbol, relation: symbol, tail: symbol)\n",
            ".output predicted\n");
  std::error_code no_file;
  const std::filesystem::path whole = std::filesystem::canonical(path, no_file);
  // What comes by a descriptor may be gone by the time that the program runs.
  const bool lasts = path != "-" && std::filesystem::is_regular_file(whole, no_file) &&
                     whole.native().find_first_of("\r\n") == std::string::npos;
  if (lasts && reads_alike(facts, whole))
    return out.print(".input fact(filename=", as_symbol(whole.native()), ")\n\n");
  for (std::size_t row = 0; row < facts.kinds.size(); ++row) {
    out.print("fact(", as_symbol(facts.name_of(facts.sources[row])), ", ",
              as_symbol(facts.kind_names[facts.kinds[row]]), ", ",
              as_symbol(facts.name_of(facts.targets[row])), ").\n");
  }
  out.print('\n');
}

void print_rule_as_datalog(output& out, const io::name_table& names,
                           const induce::mined_rule& rule) {
  const auto atom_of = [&](induce::atom atom, char from, char to) {
    const bool plain = atom.inverted == 0;
    return fmt::format("fact({}, {}, {})", plain ? from : to, as_symbol(names[atom.relation]),
                       plain ? to : from);
  };
  const bool is_chain = rule.shape == induce::body_shape::chain;
  out.print("predicted(x, ", as_symbol(names[rule.head]), ", y) :- ",
            atom_of(rule.left, 'x', is_chain ? 'z' : 'y'));
  if (rule.shape != induce::body_shape::single)
    out.print(", ", atom_of(rule.right, is_chain ? 'z' : 'x', 'y'));
  out.print(".  // support ", rule.support, " of ", rule.body_pairs, ", and under PCA of ",
            rule.pca_body_pairs, '\n');
}

}  // namespace vyre::cli
