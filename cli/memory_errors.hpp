// The library's errors on running out of memory have the figures, but know neither which input it
// was nor the command's options. These add both.
#pragma once

#include <string_view>

#include <vyre/core/error.hpp>

namespace vyre::cli {

inline bool is_lack_of_memory(const error& failure) {
  return failure.code() == errc::out_of_budget || failure.code() == errc::out_of_memory;
}

/// `failure` laid at `place`, with a remedy in the command's terms instead of the library's.
inline error restated(const error& failure, std::string_view place, std::string_view remedy) {
  const std::string_view message = failure.what();
  return {failure.code(), place, message.substr(0, message.rfind(". Fix: ")), remedy};
}

}  // namespace vyre::cli
