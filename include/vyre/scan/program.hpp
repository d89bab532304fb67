// The program that rules compile to. It belongs to no backend: a scanner plans it for the device at
// hand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/scan/construct.hpp>
#include <vyre/scan/rule.hpp>
#include <vyre/scan/rule_compiler.hpp>

namespace vyre::scan {

class program;

namespace detail {

inline program compile_with(std::span<const rule> rules, const compile_options& choices);

/// One unit for each distinct id, ascending by id. They live as long as any copy of `compiled`.
inline std::span<const unit> units_of(const program& compiled);

/// The rules as they were given. A unit keeps only their ends, so starts and tokens begin here.
inline std::span<const rule> rules_of(const program& compiled);
inline const shared_encoding& encoding_of(const program& compiled);

}  // namespace detail

/// Compiled rules. A program is immutable, cheap to copy, and safe to share between threads.
class program {
 public:
  // Declaring these leaves out the moves, so that no program is ever empty.
  program(const program&) = default;
  program& operator=(const program&) = default;
  ~program() = default;

  [[nodiscard]] std::size_t rule_count() const { return contents_->rules.size(); }

  /// The distinct ids, ascending.
  [[nodiscard]] std::span<const std::uint32_t> ids() const { return contents_->ids; }

 private:
  struct contents {
    detail::lean_vector<rule> rules;
    detail::lean_vector<std::uint32_t> ids;
    detail::lean_vector<detail::unit> units;
    detail::shared_encoding encoding;
  };

  program(std::span<const rule> rules, detail::lean_vector<detail::unit> units,
          detail::shared_encoding encoding) {
    const auto made = std::make_shared<contents>();
    made->rules.append(rules);
    for (const detail::unit& each : units) made->ids.push_back(each.id);
    made->units = std::move(units);
    made->encoding = std::move(encoding);
    contents_ = made;
  }

  friend program detail::compile_with(std::span<const rule> rules,
                                      const detail::compile_options& choices);
  friend std::span<const detail::unit> detail::units_of(const program& compiled);
  friend std::span<const rule> detail::rules_of(const program& compiled);
  friend const detail::shared_encoding& detail::encoding_of(const program& compiled);

  std::shared_ptr<const contents> contents_;
};

namespace detail {

inline std::span<const unit> units_of(const program& compiled) {
  return compiled.contents_->units;
}

inline std::span<const rule> rules_of(const program& compiled) {
  return compiled.contents_->rules;
}

inline const shared_encoding& encoding_of(const program& compiled) {
  return compiled.contents_->encoding;
}

inline program compile_with(std::span<const rule> rules, const compile_options& choices) {
  if (rules.empty()) {
    throw error{errc::invalid_argument, "", "there are no rules", "give at least one rule"};
  }
  if (rules.size() > regex::limits::rules) {
    throw error{errc::limit_exceeded, "",
                std::string{"there are more than "}
                    .append(std::to_string(regex::limits::rules))
                    .append(" rules"),
                "compile them as several programs"};
  }
  return {rules, construct<compiled_units>(rules, choices).units, choices.encoding};
}

}  // namespace detail

/// Compiles `rules` on the calling thread. If it refuses some, the `vyre::error` has one of its
/// `refusals()` for each, which names the rule's id and column and whose `item()` is its index.
[[nodiscard]] inline program compile(std::span<const rule> rules) {
  return detail::compile_with(rules, {});
}

[[nodiscard]] inline program compile(std::initializer_list<rule> rules) {
  return compile(std::span{rules.begin(), rules.size()});
}

}  // namespace vyre::scan
