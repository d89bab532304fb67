// Holds a long listing against its SHA-256, without keeping it in memory.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <string>

namespace vyre::test {

inline void append_number(std::string& line, std::uint64_t number) {
  std::array<char, 20> digits{};
  line.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// `write_line(index, line)` appends to an empty `line`, less its LF.
template <class WriteLine>
bool has_hash(std::size_t lines, const std::string& sha256, WriteLine write_line) {
  // NOLINTNEXTLINE(bugprone-command-processor): the hash is from the test's own table.
  std::FILE* pipe = ::popen(("sha256sum | grep -q ^" + sha256).c_str(), "w");
  if (pipe == nullptr) return false;
  std::string line;
  for (std::size_t index = 0; index < lines; ++index, line.clear()) {
    write_line(index, line);
    line += '\n';
    static_cast<void>(std::fwrite(line.data(), 1, line.size(), pipe));
  }
  return ::pclose(pipe) == 0;
}

}  // namespace vyre::test
