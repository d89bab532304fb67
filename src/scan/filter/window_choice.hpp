// Divides the factors among a few hashers by their length. A longer window has fewer false hits,
// and a longer stride needs fewer lookups, but a hasher's shortest factor bounds the two together.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "scan/filter/factors.hpp"

namespace vyre::scan::detail {

/// The values of a folded byte.
inline constexpr std::uint32_t folded_bytes = 128;

struct window_shape {
  std::uint32_t least_length;  ///< Of its factors.
  std::uint32_t window;
  std::uint32_t stride;

  /// A factor that is shorter than the window has a key for whatever may follow it.
  [[nodiscard]] std::uint32_t keys_for(std::uint32_t length) const {
    std::uint32_t keys = stride;
    for (; length < window; ++length) keys *= folded_bytes;
    return keys;
  }
};

struct window_choice {
  /// A factor goes to the last one that it is long enough for.
  std::vector<window_shape> shapes;
  double cost = 0;  ///< For each byte of text.
};

class window_chooser {
 public:
  /// As if the set had no fixed string below `least_string`.
  window_chooser(const factor_set& set, std::uint32_t least_string) : costs_{set.costs} {
    std::span<const letter> previous;
    for (const factor& literal : set.factors) {
      if (literal.cut == factor::whole_rule && literal.length < least_string) {
        leaves_strings_ = true;
        continue;
      }
      const auto letters = set.letters_of(literal);
      const std::uint32_t length = min(literal.length, longest);
      shortest_ = min(shortest_, length);
      ++counts_[length];
      // The literals of one cut often differ only past the window, and are then hit together.
      const std::size_t shared =
          literal.cut == factor::whole_rule ? 0 : common_length(letters, previous);
      double chance = 1;
      for (std::uint32_t window = 1; window <= min(length, max_window_bytes); ++window) {
        chance *= set.model.chance_of({letters[window - 1].byte, true});
        if (window > shared) hits_[length][window] += chance;
      }
      previous = letters;
    }
  }

  [[nodiscard]] bool leaves_strings() const { return leaves_strings_; }
  [[nodiscard]] window_choice choose() const { return choose(shortest_, max_hashers); }

 private:
  static constexpr std::uint32_t longest = max_window_bytes + max_stride - 1;
  static constexpr std::uint32_t max_padding = 2;
  static constexpr std::uint64_t max_padded_keys = 20'000;

  // For the factors of `length` and more.
  [[nodiscard]] window_choice choose(std::uint32_t length, unsigned hashers) const {
    window_choice best = one_hasher(length, longest + 1);
    for (std::uint32_t split = length + 1; hashers > 1 && split <= longest; ++split) {
      window_choice both = one_hasher(length, split);
      const window_choice longer = choose(split, hashers - 1);
      append(both.shapes, longer.shapes);
      both.cost += longer.cost;
      if (both.cost < best.cost) best = both;
    }
    return best;
  }

  [[nodiscard]] window_choice one_hasher(std::uint32_t length, std::uint32_t end_length) const {
    window_choice best;
    const auto consider = [&](std::uint32_t window, std::uint32_t stride) {
      const window_shape shape{length, min(window, max_window_bytes), stride};
      double cost = max(costs_.hash / stride, costs_.least_hash);
      std::uint64_t padded_keys = 0;
      for (std::uint32_t each = length; each < end_length; ++each) {
        cost += hits_[each][min(each, shape.window)] * costs_.key_hit;
        if (each < shape.window) padded_keys += counts_[each] * shape.keys_for(each);
      }
      if (padded_keys > max_padded_keys) return;
      if (best.shapes.empty() || cost < best.cost) best = {{shape}, cost};
    };
    for (std::uint32_t padding = 0; padding <= max_padding; ++padding)
      consider(length + padding, 1);
    // The estimates are too rough to trust with a short window at a long stride.
    if (length > max_window_bytes / 2) consider(length - 1, 2);
    for (std::uint32_t stride = 4; max_window_bytes + stride - 1 <= length; stride *= 2) {
      consider(max_window_bytes, stride);
    }
    return best;
  }

  filter_costs costs_;
  bool leaves_strings_ = false;
  std::uint32_t shortest_ = longest;
  std::array<std::uint64_t, longest + 1> counts_{};  // By length.
  /// By a factor's length and a window's: the hits for each byte of text.
  std::array<std::array<double, max_window_bytes + 1>, longest + 1> hits_{};
};

}  // namespace vyre::scan::detail
