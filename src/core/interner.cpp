#include <vyre/core/detail/interner.hpp>

#include <algorithm>
#include <cstring>

#include <vyre/core/detail/huge_pages.hpp>

namespace vyre::detail {
namespace {

constexpr std::size_t batch_keys = 128;

std::uint32_t hash_bytes(std::string_view bytes) {
  const std::size_t size = bytes.size();
  const auto mixed = [](std::uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15;
    return bits ^ (bits >> 32U);
  };
  const auto load = [&](auto word, std::size_t offset) -> std::uint64_t {
    std::memcpy(&word, bytes.data() + offset, sizeof word);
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

/// Copies only after asking for large pages, since a page that has been touched stays small.
template <class T>
void reserve_more(std::vector<T>& array, std::size_t more) {
  if (more <= array.capacity() - array.size()) return;
  std::vector<T> grown;
  reserve_huge(grown, 2 * array.size() + more);
  grown.assign(array.begin(), array.end());
  array.swap(grown);
}

}  // namespace

/// The first slot from the hash's own that is vacant, or has the hash and passes `matches`.
template <class Matches>
std::size_t string_interner::probe(std::uint32_t hash, Matches matches) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
    const slot& each = slots_[index];
    if (each.id == absent || (each.hash == hash && matches(each.id))) return index;
  }
}

std::uint32_t string_interner::find(std::string_view key) const {
  if (slots_.empty()) return absent;
  return slots_[probe(hash_bytes(key), [&](std::uint32_t id) { return (*this)[id] == key; })].id;
}

std::uint32_t string_interner::intern(std::string_view key) {
  reserve_slots(1);
  return find_or_insert(key, hash_bytes(key));
}

void string_interner::intern(std::span<const std::string_view> keys, std::span<std::uint32_t> ids) {
  for (std::size_t first = 0; first < keys.size(); first += batch_keys) {
    intern_batch(keys.subspan(first, std::min(batch_keys, keys.size() - first)),
                 ids.subspan(first));
  }
}

/// A lookup reads a slot, then an end, then bytes. Each is fetched for the whole batch in turn.
void string_interner::intern_batch(std::span<const std::string_view> keys,
                                   std::span<std::uint32_t> ids) {
  reserve_slots(keys.size());
  std::uint32_t hashes[batch_keys];
  for (std::size_t index = 0; index < keys.size(); ++index) {
    hashes[index] = hash_bytes(keys[index]);
    __builtin_prefetch(&slots_[hashes[index] & (slots_.size() - 1)]);
  }
  for (std::size_t index = 0; index < keys.size(); ++index) {
    ids[index] = slots_[probe(hashes[index], [](std::uint32_t /*id*/) { return true; })].id;
    if (ids[index] != absent) __builtin_prefetch(&ends_[ids[index]]);
  }
  for (const std::uint32_t id : ids.first(keys.size())) {
    if (id == absent) continue;
    __builtin_prefetch((*this)[id].data());
    __builtin_prefetch(bytes_.data() + ends_[id]);
  }
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (ids[index] == absent || (*this)[ids[index]] != keys[index]) {
      ids[index] = find_or_insert(keys[index], hashes[index]);
    }
  }
}

std::uint32_t string_interner::find_or_insert(std::string_view key, std::uint32_t hash) {
  slot& found = slots_[probe(hash, [&](std::uint32_t id) { return (*this)[id] == key; })];
  if (found.id == absent) {
    reserve_more(bytes_, key.size());
    reserve_more(ends_, 1);
    bytes_.insert(bytes_.end(), key.begin(), key.end());
    found = {hash, size()};
    ends_.push_back(bytes_.size());
  }
  return found.id;
}

/// Keeps at least half of the slots vacant. `more` is at most a batch.
void string_interner::reserve_slots(std::size_t more) {
  if (2 * (size() + more) <= slots_.size()) return;
  const std::size_t count = 2 * std::max(slots_.size(), batch_keys);
  std::vector<slot> old;
  reserve_huge(old, count);
  old.resize(count);
  old.swap(slots_);
  for (const slot& each : old) {
    if (each.id != absent) slots_[probe(each.hash, [](std::uint32_t) { return false; })] = each;
  }
}

}  // namespace vyre::detail
