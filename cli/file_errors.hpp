// Marks the readers' errors that name a line, whatever their code, so that all print alike.
#pragma once

#include <cctype>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>

#include "console.hpp"

namespace vyre::cli {

/// What `read()` returns. An error at a line of `path` becomes an `error_in_file`.
template <class Read>
auto with_file_errors(const std::string& path, Read read) {
  try {
    return read();
  } catch (const error& failure) {
    const std::string_view message = failure.what();
    const std::string file = path + ':';
    const bool names_line = message.size() > file.size() && message.starts_with(file) &&
                            std::isdigit(static_cast<unsigned char>(message[file.size()])) != 0;
    if (!names_line) throw;
    throw error_in_file{failure.what()};
  }
}

}  // namespace vyre::cli
