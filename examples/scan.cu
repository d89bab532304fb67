// Scans text on a GPU: device memory in, device memory out.
#include <iostream>
#include <string_view>

#include <vyre/backends/cuda.cuh>
#include <vyre/scan.hpp>

int main() try {
  constexpr std::string_view text = "10.0.0.7 ERROR: read timeout\n10.0.0.8 ok\n";

  const vyre::cuda_backend gpu;  // Or gpu{stream}, to queue the work on a stream of your own.
  const auto program = vyre::scan::compile({{1, "ERROR.*timeout"}, {2, R"(\d+\.\d+\.\d+\.\d+)"}});
  vyre::scan::scanner scanner{gpu, program};  // The tables stay resident from scan to scan.

  const auto device_text = vyre::to_device(gpu, text);
  const auto matches = scanner.find_all(device_text);
  for (const vyre::scan::match& match : vyre::to_host(gpu, matches)) {
    std::cout << "rule " << match.id << " ends at " << match.end << '\n';
  }
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
