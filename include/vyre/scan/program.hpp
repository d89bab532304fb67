// The program that rules compile to. It belongs to no backend: a scanner plans it for the device at
// hand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>

#include <vyre/regex/limits.hpp>
#include <vyre/scan/rule.hpp>

namespace vyre::scan {
namespace detail {
struct compiled_rules;
}

/// Compiled rules. A program is immutable, cheap to copy, and safe to share between threads.
class program {
 public:
  // Declaring these leaves out the moves, so that no program is ever empty.
  program(const program&) = default;
  program& operator=(const program&) = default;
  ~program() = default;

  [[nodiscard]] std::size_t rule_count() const;

  /// The distinct ids, ascending.
  [[nodiscard]] std::span<const std::uint32_t> ids() const;

  /// Whether a rule has lookaround, an atomic group, a backreference or a Unicode word boundary.
  [[nodiscard]] bool has_perl_syntax() const;

  // The rest is for the library, not for users.

  explicit program(std::shared_ptr<const detail::compiled_rules> contents)
      : contents_{std::move(contents)} {}

  [[nodiscard]] const detail::compiled_rules& contents() const { return *contents_; }
  /// The list that it was compiled from.
  [[nodiscard]] std::span<const rule> source() const;
  /// Those with flag `H`, ascending.
  [[nodiscard]] std::span<const std::uint32_t> single_match_ids() const;

 private:
  std::shared_ptr<const detail::compiled_rules> contents_;
};

/// Compiles `rules` on the calling thread. If it refuses some, the `vyre::error` has one of its
/// `refusals()` for each, which names the rule's id and column and whose `item()` is its index.
[[nodiscard]] program compile(std::span<const rule> rules);

[[nodiscard]] inline program compile(std::initializer_list<rule> rules) {
  return compile(std::span{rules.begin(), rules.size()});
}

}  // namespace vyre::scan
