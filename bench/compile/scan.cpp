// Compiles a rule and lists its matches.
#include "backend.hpp"

#include <vyre/scan.hpp>

auto find(const backend& device, vyre::scan::text_span text) {
  const auto program = vyre::scan::compile({{1, "ERROR.*timeout"}});
  return vyre::scan::scanner{device, program}.find_all(text);
}
