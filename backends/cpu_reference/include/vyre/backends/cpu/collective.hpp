// Identifies a call of a collective by its place in the kernel's source, so that threads which meet
// at different calls can be told apart and the error can name both.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/macros.hpp>

namespace vyre::detail::cpu {

struct call_site {
  const char* file = "";
  int line = 0;

  /// As a default argument, gives the caller's place. std::source_location is host-only.
  static VYRE_HOST_DEVICE constexpr call_site here(const char* file = __builtin_FILE(),
                                                   int line = __builtin_LINE()) {
    return {file, line};
  }
};

enum class operation : std::uint8_t { vote, shuffle, add, min, max, bit_or, sync_warp, sync_block };

struct collective {
  operation kind = operation::vote;
  call_site site;

  /// Files are not compared: one name can stand at two addresses, and comparing text is slow.
  [[nodiscard]] bool same_as(const collective& other) const {
    return kind == other.kind && site.line == other.site.line;
  }

  [[nodiscard]] std::string place() const {
    return std::string{site.file} + ":" + std::to_string(site.line);
  }
};

}  // namespace vyre::detail::cpu
