// Scans a string on the CPU, where device memory is host memory. It needs no GPU toolkit.
#include <iostream>
#include <string_view>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/scan.hpp>

int main() try {
  constexpr std::string_view text = "10.0.0.7 ERROR: read timeout\n10.0.0.8 ok\n";

  const vyre::cpu_backend cpu;
  const auto program = vyre::scan::compile({{1, "ERROR.*timeout"}, {2, R"(\d+\.\d+\.\d+\.\d+)"}});
  vyre::scan::scanner scanner{cpu, program};

  const auto matches = scanner.find_all(text);
  for (const vyre::scan::match& match : matches.view()) {
    std::cout << "rule " << match.id << " ends at " << match.end << '\n';
  }
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
