// Indexes facts and mines rules from them.
#define NEEDS_BULK
#include "backend.hpp"

#include <vyre/induce.hpp>

auto mine(const backend& device, vyre::span<const vyre::induce::pairs<>> relations) {
  const vyre::induce::fact_index index{device, relations};
  return vyre::induce::mine(device, index);
}
