// A fault in a program, at a line. `compile` adds the file's name.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/datalog/program.hpp>

namespace vyre::datalog::detail {

struct refusal : std::runtime_error {
  refusal(errc kind, std::size_t at, const std::string& cause, const std::string& fix)
      : std::runtime_error{cause}, code{kind}, line{at}, remedy{fix} {}

  errc code;
  std::size_t line;
  std::runtime_error remedy;  ///< Whose copy cannot throw.
};

[[noreturn]] inline void refuse(std::size_t line, const std::string& cause,
                                const std::string& remedy) {
  throw refusal{errc::syntax, line, cause, remedy};
}

/// `features` is a plural.
[[noreturn]] inline void refuse_feature(std::size_t line, std::string_view features,
                                        const std::string& remedy) {
  throw refusal{errc::unsupported, line, std::string{features} + " are not supported", remedy};
}

inline void require_at_most(std::size_t count, std::size_t limit, std::size_t line,
                            std::string_view what, const char* remedy) {
  if (count <= limit) return;
  throw refusal{errc::limit_exceeded, line,
                "there are more than " + std::to_string(limit) + ' ' + std::string{what}, remedy};
}

}  // namespace vyre::datalog::detail
