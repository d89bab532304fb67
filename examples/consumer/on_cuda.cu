// Scans a line and steps through a graph on a GPU, or exits with 77 if there is none.
#include <iostream>
#include <string_view>

#include <vyre/backends/cuda.cuh>
#include <vyre/scan.hpp>

#include "callees.hpp"

int main() {
  try {
    const vyre::cuda_backend gpu;
    const auto text = vyre::to_device(gpu, std::string_view{"ERROR: a timeout"});
    vyre::scan::scanner scanner{gpu, vyre::scan::compile({{1, "ERROR.*timeout"}})};
    return scanner.count(text) == 1 && finds_the_callee(gpu) ? 0 : 1;
  } catch (const vyre::error& failure) {
    std::cerr << failure.what() << '\n';
    return failure.code() == vyre::errc::no_device ? 77 : 1;
  }
}
