// Compares paths as if their `.` and `..` had been resolved. Read from its end, a path resolves
// with a counter, so a kernel needs no buffer and no limit on the length.
#pragma once

#include <cstddef>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>

namespace includes {

using text_view = vyre::span<const char>;

/// The path `folder/name`.
class path {
 public:
  VYRE_HOST_DEVICE path(text_view folder, text_view name) : folder_{folder}, name_{name} {}

  /// Takes off the last component. It is empty once none is left, and `..` above the top.
  VYRE_HOST_DEVICE text_view pop() {
    std::size_t ups = 0;
    text_view up;
    while (!name_.empty() || !folder_.empty()) {
      const text_view last = cut_last(name_.empty() ? folder_ : name_);
      if (last.empty() || (last.size() == 1 && last[0] == '.')) continue;
      if (last.size() == 2 && last[0] == '.' && last[1] == '.') {
        up = last;
        ++ups;
      } else if (ups-- == 0) {
        return last;
      }
    }
    return ups == 0 ? text_view{} : up;
  }

  /// `name` up to its last slash.
  VYRE_HOST_DEVICE static text_view folder_of(text_view name) {
    cut_last(name);
    return name;
  }

 private:
  VYRE_HOST_DEVICE static text_view cut_last(text_view& rest) {
    std::size_t start = rest.size();
    while (start != 0 && rest[start - 1] != '/') --start;
    const text_view last = rest.subspan(start);
    rest = rest.first(start == 0 ? 0 : start - 1);
    return last;
  }

  text_view folder_;
  text_view name_;
};

/// Negative, 0 or positive. The order is by the last component first, and shorter ones before
/// longer.
VYRE_HOST_DEVICE int compare(path one, path other) {
  while (true) {
    const text_view left = one.pop();
    const text_view right = other.pop();
    if (left.size() != right.size()) return left.size() < right.size() ? -1 : 1;
    if (left.empty()) return 0;
    for (std::size_t at = 0; at < left.size(); ++at) {
      if (left[at] != right[at]) return left[at] < right[at] ? -1 : 1;
    }
  }
}

}  // namespace includes
