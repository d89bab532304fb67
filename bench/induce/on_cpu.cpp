// The rule induction benchmarks on the CPU backend, for a machine without a GPU.
#include <vyre/backends/cpu_reference.hpp>

#include "induce/cases.hpp"

void vyre::bench::add_cpu_induce_benchmarks() {
  rules::add_cases<cpu_backend>("cpu");
}
