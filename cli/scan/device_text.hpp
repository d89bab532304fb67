// A text of the host's, or a column with its offsets, where a backend can read it. A CPU backend
// reads the text in place.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::cli {

struct device_text {
  device_text(const any_backend& backend, std::string_view text,
              std::span<const std::uint64_t> record_offsets = {})
      : room{backend, text.size()},
        offsets{to_device(backend, record_offsets)},
        bytes{backend.is_host ? text.data() : room.data(), text.size()} {
    if (!backend.is_host) backend.copy_to_device(text, room.view());
  }

  /// A text that stays on the host leaves it untouched, and so without pages. It is still what
  /// counts the text against the memory limit.
  buffer<char> room;
  buffer<std::uint64_t> offsets;
  span<const char> bytes;
};

}  // namespace vyre::cli
