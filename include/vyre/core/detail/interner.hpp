// The host's one hash table. It numbers distinct sequences, such as names or sets of positions,
// from 0 in the order in which they first appear.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/lean_vector.hpp>

namespace vyre::detail {

inline std::uint32_t hash_bytes(const void* bytes, std::size_t size) {
  const auto mixed = [](std::uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15;
    return bits ^ (bits >> 32U);
  };
  const auto load = [&](auto word, std::size_t offset) -> std::uint64_t {
    std::memcpy(&word, static_cast<const char*>(bytes) + offset, sizeof word);
    return word;
  };
  // The last load overlaps the one before it, which saves a loop over the odd bytes.
  std::uint64_t state = mixed(size);
  if (size >= 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) state = mixed(state ^ load(0ULL, at));
    state ^= load(0ULL, size - 8);
  } else if (size >= 4) {
    state ^= load(0U, 0) | (load(0U, size - 4) << 32U);
  } else {
    for (std::size_t at = 0; at < size; ++at) state ^= load(std::uint8_t{}, at) << (8 * at);
  }
  return static_cast<std::uint32_t>(mixed(mixed(state)));
}

struct plain_growth {
  template <class T>
  static void make_room(lean_vector<T>& array, std::size_t more) {
    array.reserve(array.size() + more);
  }
};

/// It holds up to 2^31 sequences, and stays as it was if it runs out of memory.
template <class Element, class Growth = plain_growth>
class basic_interner {
  static_assert(std::has_unique_object_representations_v<Element>);

 public:
  using sequence = std::span<const Element>;

  static constexpr std::uint32_t absent = UINT32_MAX;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size()); }

  /// Valid until the next `intern`.
  [[nodiscard]] sequence operator[](std::uint32_t id) const {
    const std::size_t start = id == 0 ? 0 : ends_[id - 1];
    return {elements_.data() + start, ends_[id] - start};
  }

  /// Its id, or `absent`.
  [[nodiscard]] std::uint32_t find(sequence key) const {
    return slots_.empty() ? absent : slots_[slot_for(key, hash_of(key))].id;
  }

  /// A new sequence is copied, and gets the id `size()`. It must not be part of one in the table.
  std::uint32_t intern(sequence key) {
    make_room(1);
    return find_or_insert(key, hash_of(key));
  }

  /// Writes the id of each of `keys` to `ids`. Many at once are faster than one at a time, since
  /// their cache misses overlap.
  template <class Key>
  void intern(std::span<const Key> keys, std::span<std::uint32_t> ids) {
    for (std::size_t first = 0; first < keys.size(); first += batch) {
      intern_batch(keys.subspan(first, min(batch, keys.size() - first)), ids.subspan(first));
    }
  }

 private:
  static constexpr std::size_t batch = 128;

  struct slot {
    std::uint32_t hash = 0;
    std::uint32_t id = absent;
  };

  static std::uint32_t hash_of(sequence key) { return hash_bytes(key.data(), key.size_bytes()); }

  [[nodiscard]] bool is(std::uint32_t id, sequence key) const {
    const sequence known = (*this)[id];
    return known.size() == key.size() &&
           (key.empty() || std::memcmp(known.data(), key.data(), key.size_bytes()) == 0);
  }

  /// The first slot from the hash's own that is vacant, or has the hash and passes `matches`.
  template <class Matches>
  [[nodiscard]] std::size_t probe(std::uint32_t hash, Matches matches) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
      const slot& each = slots_[index];
      if (each.id == absent || (each.hash == hash && matches(each.id))) return index;
    }
  }

  [[nodiscard]] std::size_t slot_for(sequence key, std::uint32_t hash) const {
    return probe(hash, [&](std::uint32_t id) { return is(id, key); });
  }

  /// A lookup reads a slot, then an end, then elements. Each is fetched for the whole batch in
  /// turn.
  template <class Key>
  void intern_batch(std::span<const Key> keys, std::span<std::uint32_t> ids) {
    make_room(keys.size());
    std::uint32_t hashes[batch];
    for (std::size_t index = 0; index < keys.size(); ++index) {
      hashes[index] = hash_of(keys[index]);
      __builtin_prefetch(&slots_[hashes[index] & (slots_.size() - 1)]);
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
      ids[index] = slots_[probe(hashes[index], [](std::uint32_t /*id*/) { return true; })].id;
      if (ids[index] != absent) __builtin_prefetch(&ends_[ids[index]]);
    }
    for (const std::uint32_t id : ids.first(keys.size())) {
      if (id == absent) continue;
      __builtin_prefetch((*this)[id].data());
      __builtin_prefetch(elements_.data() + ends_[id]);
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (ids[index] == absent || !is(ids[index], keys[index])) {
        ids[index] = find_or_insert(keys[index], hashes[index]);
      }
    }
  }

  std::uint32_t find_or_insert(sequence key, std::uint32_t hash) {
    slot& found = slots_[slot_for(key, hash)];
    if (found.id == absent) {
      Growth::make_room(elements_, key.size());
      Growth::make_room(ends_, 1);
      elements_.append(key);
      found = {hash, size()};
      ends_.push_back(elements_.size());
    }
    return found.id;
  }

  /// Keeps at least half of the slots vacant. `more` is at most a batch.
  void make_room(std::size_t more) {
    if (2 * (size() + more) <= slots_.size()) return;
    const std::size_t count = max(2 * slots_.size(), 2 * batch);
    lean_vector<slot> old;
    Growth::make_room(old, count);
    old.resize(count);
    old.swap(slots_);
    for (const slot& each : old) {
      if (each.id != absent) slots_[probe(each.hash, [](std::uint32_t) { return false; })] = each;
    }
  }

  lean_vector<Element> elements_;
  lean_vector<std::size_t> ends_;
  lean_vector<slot> slots_;
};

using interner = basic_interner<std::uint32_t>;

}  // namespace vyre::detail
