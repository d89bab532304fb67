// The library's errors on running out of memory have the figures, but know neither which input it
// was nor the command's options. These add both.
#pragma once

#include <cstddef>
#include <string_view>

#include <vyre/core/error.hpp>

namespace vyre::cli {

inline bool is_lack_of_memory(const error& failure) {
  return failure.code() == errc::out_of_budget || failure.code() == errc::out_of_memory;
}

inline constexpr std::string_view remedy_label = ". Fix: ";

/// With its place.
inline std::string_view cause_of(const error& failure) {
  const std::string_view message = failure.what();
  return message.substr(0, message.rfind(remedy_label));
}

inline std::string_view remedy_of(const error& failure) {
  const std::string_view message = failure.what();
  const std::size_t first = cause_of(failure).size() + remedy_label.size();
  return message.substr(first, message.size() - 1 - first);
}

/// `failure` laid at `place`, with a remedy in the command's terms instead of the library's.
inline error restated(const error& failure, std::string_view place, std::string_view remedy) {
  return {failure.code(), place, cause_of(failure), remedy};
}

}  // namespace vyre::cli
