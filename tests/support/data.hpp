// The large inputs that are not in the repository.
#pragma once

#include <gtest/gtest.h>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string_view>

namespace vyre::test {

/// `$VYRE_DATA_DIR/part`. Without it the caller skips its test, which has then already failed if
/// VYRE_REQUIRE_DATA is 1.
inline std::optional<std::filesystem::path> data_directory(std::string_view part) {
  if (const char* root = std::getenv("VYRE_DATA_DIR")) {
    std::filesystem::path directory = std::filesystem::path{root} / part;
    if (std::filesystem::is_directory(directory)) return directory;
  }
  const char* required = std::getenv("VYRE_REQUIRE_DATA");
  if (required != nullptr && std::string_view{required} == "1") {
    ADD_FAILURE() << "VYRE_DATA_DIR does not hold " << part << "/, and VYRE_REQUIRE_DATA is 1";
  }
  return std::nullopt;
}

}  // namespace vyre::test
