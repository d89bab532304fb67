// The scanners that are compared, each behind the same interface and in a file of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "scan/workloads.hpp"

namespace vyre::bench {

class contender {
 public:
  virtual ~contender() = default;

  /// Puts the text where this scanner reads it.
  virtual void load(std::string text) = 0;
  /// The whole public call, waited for.
  virtual void scan() = 0;
  /// Scans, and visits every match.
  virtual void visit(const match_visitor& visitor) = 0;
  [[nodiscard]] virtual std::string label() const = 0;
};

using contender_ptr = std::unique_ptr<contender>;

contender_ptr on_cpu(std::span<const scan::rule> rules, scan::engine engine);
contender_ptr on_cuda(std::span<const scan::rule> rules, scan::engine engine);
/// On all cores if the text is `divisible`.
contender_ptr on_hyperscan(std::span<const scan::rule> rules, bool divisible);

/// The ids whose DFA is too large for the GPU's table engine.
std::vector<std::uint32_t> ids_without_a_table(std::span<const scan::rule> rules);

}  // namespace vyre::bench
