// When a prefilter pays. The unit is what a backtracker's search takes for one rule and one byte at
// which no match can start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vyre::scan::detail::perl {

struct end_counts {
  std::vector<std::uint64_t> by_rule;
  std::uint64_t sample_bytes;  ///< In which they were counted.
  std::uint64_t text_bytes;
};

class prefilter_costs {
 public:
  /// To list an end, sort it, and walk back from it.
  static constexpr std::uint64_t end_cost = 32;

  prefilter_costs(std::uint64_t rules, unsigned multiprocessors)
      : rules_{rules}, multiprocessors_{multiprocessors} {}

  /// A shorter text is searched before a scan of it could be launched.
  [[nodiscard]] std::uint64_t least_bytes() const;
  /// The text whose search takes as long as planning a scanner.
  [[nodiscard]] std::uint64_t planning_bytes() const;
  /// More would take longer to handle than they save.
  [[nodiscard]] std::uint64_t most_ends(std::uint64_t filtered_rules, std::uint64_t bytes) const;

  /// Those of `ranks` that are worth filtering, and whose ends in the whole text should fit `room`.
  /// `counted` has an entry for each. Both lists ascend.
  [[nodiscard]] std::vector<std::size_t> sparse_rules(std::span<const std::size_t> ranks,
                                                      const end_counts& counted,
                                                      std::uint64_t room) const;

 private:
  /// A rule is dense if it has more than one end in so many bytes.
  [[nodiscard]] std::uint64_t dense_spacing() const;

  std::uint64_t rules_;
  std::uint64_t multiprocessors_;
};

}  // namespace vyre::scan::detail::perl
