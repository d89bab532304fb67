// Divides the factors among a few probes by their length. A longer window has fewer false hits, and
// a longer stride needs fewer lookups, but a probe's shortest factor bounds the two together.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/factors.hpp>

namespace vyre::scan::detail {

/// The values of a folded byte.
inline constexpr std::uint32_t folded_bytes = 128;

struct probe_shape {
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

struct probe_choice {
  /// A factor goes to the last one that it is long enough for.
  lean_vector<probe_shape> shapes;
  double cost = 0;  ///< For each byte of text.
};

class probe_chooser {
 public:
  /// As if the set had no word below `least_word`.
  probe_chooser(const factor_set& set, std::uint32_t least_word) : costs_{set.costs} {
    std::span<const letter> previous;
    for (const factor& literal : set.factors) {
      if (literal.cut == factor::whole_rule && literal.length < least_word) {
        leaves_words_ = true;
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

  [[nodiscard]] bool leaves_words() const { return leaves_words_; }
  [[nodiscard]] probe_choice choose() const { return choose(shortest_, max_probes); }

 private:
  static constexpr std::uint32_t longest = max_window_bytes + max_stride - 1;
  static constexpr std::uint32_t max_padding = 2;
  static constexpr std::uint64_t max_padded_keys = 20'000;

  // For the factors of `length` and more.
  [[nodiscard]] probe_choice choose(std::uint32_t length, unsigned probes) const {
    probe_choice best = one_probe(length, longest + 1);
    for (std::uint32_t split = length + 1; probes > 1 && split <= longest; ++split) {
      probe_choice both = one_probe(length, split);
      const probe_choice longer = choose(split, probes - 1);
      both.shapes.append(longer.shapes);
      both.cost += longer.cost;
      if (both.cost < best.cost) best = both;
    }
    return best;
  }

  [[nodiscard]] probe_choice one_probe(std::uint32_t length, std::uint32_t end_length) const {
    probe_choice best;
    const auto consider = [&](std::uint32_t window, std::uint32_t stride) {
      const probe_shape shape{length, min(window, max_window_bytes), stride};
      double cost = max(costs_.probe / stride, costs_.least_probe);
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
  bool leaves_words_ = false;
  std::uint32_t shortest_ = longest;
  std::array<std::uint64_t, longest + 1> counts_{};  // By length.
  /// By a factor's length and a window's: the hits for each byte of text.
  std::array<std::array<double, max_window_bytes + 1>, longest + 1> hits_{};
};

}  // namespace vyre::scan::detail
