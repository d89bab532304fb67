// What one call of a matcher found in a block or in a batch of files, where the host can read it.
// It hands that out as a `matched_block` for each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/runtime/any_backend.hpp>

#include "scan/perl/matched_block.hpp"

namespace vyre::cli {

/// An array that a backend has made. A CPU backend's is not copied.
template <class T>
class host_array {
 public:
  host_array() = default;
  host_array(const any_backend& backend, buffer<T> items) {
    if (backend.is_host) {
      original_ = std::move(items);
    } else {
      copy_ = to_host(backend, items);
    }
  }

  [[nodiscard]] std::span<const T> view() const {
    return original_.empty() ? std::span{copy_} : std::span{original_.data(), original_.size()};
  }

 private:
  buffer<T> original_;
  std::vector<T> copy_;
};

struct found_matches {
  host_array<scan::match_span> spans{};
  host_array<std::uint32_t> records{};  ///< Of each span. Empty for a block.
  host_array<std::uint64_t> group_offsets{};
  host_array<scan::group_span> groups{};
  host_array<std::uint64_t> replacement_offsets{};
  host_array<char> replacements{};
  host_array<std::uint64_t> counts{};

  /// Those of `block`, which in a batch is that `record`.
  [[nodiscard]] matched_block in(const text_block& block, std::uint32_t record = 0) const {
    std::span<const scan::match_span> own = spans.view();
    std::size_t first = 0;
    if (const auto all = records.view(); !all.empty()) {
      const auto same = std::ranges::equal_range(all, record);
      first = static_cast<std::size_t>(same.begin() - all.begin());
      own = own.subspan(first, same.size());
    }
    while (block.is_continued && !own.empty() && own.back().start == block.text.size())
      own = own.first(own.size() - 1);
    const auto from_first = [&](auto all) { return all.subspan(std::min(first, all.size())); };
    return {block,
            own,
            from_first(group_offsets.view()),
            groups.view(),
            from_first(replacement_offsets.view()),
            replacements.view(),
            counts.view()};
  }
};

}  // namespace vyre::cli
