// Evaluates a program.
#define NEEDS_BULK
#include "backend.hpp"

#include <vyre/datalog.hpp>

auto evaluate(const backend& device, const vyre::datalog::program& rules,
              const vyre::datalog::facts& given) {
  return vyre::datalog::evaluate(device, rules, given);
}
