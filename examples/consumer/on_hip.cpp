// Steps through a graph on an AMD GPU, or exits with 77 if there is none.
#include <vyre/backends/hip.hpp>

#include "callees.hpp"

int main() {
  if (vyre::hip_backend::device_count() == 0) return 77;
  return finds_the_callee(vyre::hip_backend{}) ? 0 : 1;
}
