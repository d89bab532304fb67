// A match with both of its offsets.
#pragma once

#include <cstdint>

namespace vyre::scan {

/// Rule `id` matched the bytes from offset `start` up to, but not including, offset `end`.
struct match_span {
  std::uint64_t start;
  std::uint64_t end;
  std::uint32_t id;
  friend bool operator==(const match_span&, const match_span&) = default;
};

}  // namespace vyre::scan
