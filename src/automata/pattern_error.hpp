// How the compiler's stages refuse a pattern. They know the column but not whose pattern it is, so
// the public call catches this and throws a `vyre::error` that names both.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>

namespace vyre::automata {

class pattern_error : public std::runtime_error {
 public:
  /// The column of a fault that lies in no one place.
  static constexpr std::size_t no_column = 0;

  pattern_error(errc code, std::size_t column, std::string_view cause, std::string_view remedy)
      : std::runtime_error{std::string{cause}}, code_{code}, column_{column}, remedy_{remedy} {}

  [[nodiscard]] errc code() const { return code_; }

  /// The public error, given the pattern's owner, such as "rule 12".
  [[nodiscard]] error within(std::string owner) const {
    if (column_ != no_column) owner.append(", column ").append(std::to_string(column_));
    return {code_, owner, what(), remedy_};
  }

 private:
  errc code_;
  std::size_t column_;
  std::string remedy_;
};

/// "SUBJECT more than LIMIT UNITS".
inline pattern_error size_error(std::string_view subject, std::size_t limit, std::string_view units,
                                std::string_view remedy,
                                std::size_t column = pattern_error::no_column) {
  return {errc::limit_exceeded, column,
          std::string{subject} + " more than " + std::to_string(limit) + " " + std::string{units},
          remedy};
}

[[noreturn]] inline void refuse_size(std::string_view subject, std::size_t limit,
                                     std::string_view units, std::string_view remedy,
                                     std::size_t column = pattern_error::no_column) {
  throw size_error(subject, limit, units, remedy, column);
}

}  // namespace vyre::automata
