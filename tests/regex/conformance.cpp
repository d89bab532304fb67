#include "regex/conformance.hpp"

#include <cstddef>
#include <sstream>

#include <nlohmann/json.hpp>
#include <vyre/io/read_file.hpp>

namespace vyre::test {
namespace {

/// U+1885 and U+1886 are letters (Lo) in Hyperscan's tables and marks (Mn) in today's.
bool is_unicode_departure(const std::string& pattern, const std::string& input) {
  return (pattern == R"(\p{Lo})" || pattern == R"(\p{Mn})") &&
         input.find("\xE1\xA2\x85") != std::string::npos;
}

}  // namespace

std::string from_hex(const std::string& digits) {
  std::string bytes;
  for (std::size_t index = 0; index < digits.size(); index += 2) {
    bytes.push_back(static_cast<char>(std::stoi(digits.substr(index, 2), nullptr, 16)));
  }
  return bytes;
}

std::vector<conformance_pattern> load_conformance(const std::filesystem::path& directory) {
  std::vector<conformance_pattern> patterns;
  std::istringstream lines{io::read_file(directory / "conformance.jsonl.zst")};
  for (std::string line; std::getline(lines, line);) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    const scan::rule rule{entry.at("id"), from_hex(entry.at("pattern_hex")), entry.at("flags")};
    if (patterns.empty() || patterns.back().rule.id != rule.id) patterns.push_back({rule, {}});
    const std::string input = from_hex(entry.at("input_hex"));
    patterns.back().cases.push_back(
        {input, entry.at("ends"), is_unicode_departure(rule.pattern, input)});
  }
  return patterns;
}

}  // namespace vyre::test
