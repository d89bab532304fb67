// The command's rules whose Perl matches it needs, on whichever backend should finish first. In the
// matcher each has its index for an id, since rules that share one may differ in their groups.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scan/backend_order.hpp"
#include "scan/perl/block_matcher.hpp"
#include "scan/takeover.hpp"

namespace vyre::cli {

class rule_matcher {
 public:
  /// `rules` ascend by id. `request` must outlive it.
  rule_matcher(std::vector<scan::rule> rules, const scan_request& request,
               const backend_order& backends);

  /// The size of all the inputs as they are stored, as far as that is known.
  void expect(std::uint64_t bytes) { workers_.pace().expect(bytes); }

  /// An error's offset counts from the start of the input.
  [[nodiscard]] found_matches find(const text_block& block);
  [[nodiscard]] found_matches find(const file_batch& files);

  [[nodiscard]] std::span<const scan::rule> rules() const { return rules_; }
  [[nodiscard]] line_cuts cuts() const { return cuts_; }
  [[nodiscard]] backend_report report() const { return workers_.report(); }

  [[nodiscard]] std::span<const std::string> group_names(std::uint32_t index) const {
    return workers_.current().group_names(index);
  }

 private:
  std::vector<scan::rule> rules_;
  takeover<block_matcher> workers_;
  line_cuts cuts_;
};

}  // namespace vyre::cli
