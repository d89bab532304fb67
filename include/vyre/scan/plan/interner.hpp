// Numbers distinct sequences of integers in the order in which they first appear.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/intervals.hpp>

namespace vyre::scan::detail {

using vyre::detail::lean_vector;

class interner {
 public:
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(hashes_.size()); }

  /// Valid until the next `intern`.
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::uint32_t id) const {
    return {values_.data() + offsets_[id], offsets_[id + 1] - offsets_[id]};
  }

  /// `size()` if it has not been seen. Something must have been.
  [[nodiscard]] std::uint32_t find(std::span<const std::uint32_t> sequence) {
    return std::min(slot_for(sequence, hash_of(sequence)), size());
  }

  /// A sequence not seen before gets the id `size()`.
  std::uint32_t intern(std::span<const std::uint32_t> sequence) {
    if (2 * hashes_.size() >= slots_.size()) grow();
    const std::uint32_t hash = hash_of(sequence);
    std::uint32_t& slot = slot_for(sequence, hash);
    if (slot != vacant) return slot;
    slot = size();
    hashes_.push_back(hash);
    values_.append(sequence);
    offsets_.push_back(values_.size());
    return slot;
  }

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  static std::uint32_t hash_of(std::span<const std::uint32_t> sequence) {
    std::uint64_t hash = sequence.size();
    for (const std::uint32_t value : sequence) {
      hash = (hash + value) * 0x9E3779B97F4A7C15U;
      hash ^= hash >> 32U;
    }
    return static_cast<std::uint32_t>(hash);
  }

  std::uint32_t& slot_at(std::size_t slot) { return slots_[slot & (slots_.size() - 1)]; }

  // The one that holds the sequence's id, or the vacant one that would.
  std::uint32_t& slot_for(std::span<const std::uint32_t> sequence, std::uint32_t hash) {
    for (std::size_t slot = hash;; ++slot) {
      std::uint32_t& id = slot_at(slot);
      if (id == vacant) return id;
      const std::span<const std::uint32_t> known = (*this)[id];
      if (hashes_[id] == hash &&
          std::equal(known.begin(), known.end(), sequence.begin(), sequence.end())) {
        return id;
      }
    }
  }

  void grow() {
    slots_.assign(std::max<std::size_t>(64, 4 * slots_.size()), vacant);
    for (std::uint32_t id = 0; id < size(); ++id) {
      std::size_t slot = hashes_[id];
      while (slot_at(slot) != vacant) ++slot;
      slot_at(slot) = id;
    }
  }

  lean_vector<std::uint32_t> values_;
  lean_vector<std::size_t> offsets_{0};
  lean_vector<std::uint32_t> hashes_;
  lean_vector<std::uint32_t> slots_;
};

inline void sort_unique(lean_vector<std::uint32_t>& values) {
  regex::detail::ensure_sorted(values);
  values.truncate(
      static_cast<std::size_t>(std::unique(values.begin(), values.end()) - values.begin()));
}

}  // namespace vyre::scan::detail
