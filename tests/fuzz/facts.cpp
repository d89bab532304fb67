// Parts: a letter for each column's type, a delimiter, and facts.
#include <string>

#include <vyre/io/read_datalog.hpp>

#include "harness.hpp"

namespace vyre::fuzz {

bool test_input(std::string_view input) {
  datalog::declaration relation;
  for (const char letter : take_part(input).substr(0, datalog::max_columns)) {
    relation.column_types.push_back(
        static_cast<datalog::column_type>(static_cast<unsigned char>(letter) % 3));
    relation.column_names.emplace_back("c");
  }
  const std::string delimiter = take_part(input) == "," ? "," : "\t";
  const auto respelled = [&](const std::string& text) {
    io::name_table symbols;
    const io::host_relation read = io::parse_facts(text, file, relation, delimiter, symbols);
    std::string spelled = std::to_string(read.rows);
    for (std::size_t column = 0; column < read.columns.size(); ++column) {
      require(read.columns[column].size() == read.rows);
      for (const std::uint32_t bits : read.columns[column]) {
        const bool is_symbol = relation.column_types[column] == datalog::column_type::symbol;
        require(!is_symbol ||
                (bits < symbols.size() && symbols[bits].find(delimiter) == std::string::npos));
        spelled += delimiter + (is_symbol ? std::string{symbols[bits]} : std::to_string(bits));
      }
    }
    return spelled;
  };
  check_reader(input, respelled);
  return true;
}

}  // namespace vyre::fuzz
