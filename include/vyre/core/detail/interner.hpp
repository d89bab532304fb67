// The host's one hash table. It numbers distinct sequences, such as names or sets of positions,
// from 0 in the order in which they first appear.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace vyre::detail {

/// It holds up to 2^31 strings, and stays as it was if it runs out of memory.
class string_interner {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size()); }

  /// Valid until the next `intern`.
  [[nodiscard]] std::string_view operator[](std::uint32_t id) const {
    const std::size_t start = id == 0 ? 0 : ends_[id - 1];
    return {bytes_.data() + start, ends_[id] - start};
  }

  /// Its id, or `absent`.
  [[nodiscard]] std::uint32_t find(std::string_view key) const;

  /// A new string is copied, and gets the id `size()`. It must not be part of one in the table.
  std::uint32_t intern(std::string_view key);

  /// Writes the id of each of `keys` to `ids`. Many at once are faster than one at a time, since
  /// their cache misses overlap.
  void intern(std::span<const std::string_view> keys, std::span<std::uint32_t> ids);

 private:
  struct slot {
    std::uint32_t hash = 0;
    std::uint32_t id = absent;
  };

  template <class Matches>
  [[nodiscard]] std::size_t probe(std::uint32_t hash, Matches matches) const;
  void intern_batch(std::span<const std::string_view> keys, std::span<std::uint32_t> ids);
  std::uint32_t find_or_insert(std::string_view key, std::uint32_t hash);
  void reserve_slots(std::size_t more);

  std::vector<char> bytes_;
  std::vector<std::size_t> ends_;
  std::vector<slot> slots_;
};

/// The same for sequences of any plain type.
template <class Element>
class basic_interner : string_interner {
  static_assert(std::has_unique_object_representations_v<Element>);

 public:
  using sequence = std::span<const Element>;
  using string_interner::absent;
  using string_interner::size;

  [[nodiscard]] sequence operator[](std::uint32_t id) const {
    const std::string_view bytes = string_interner::operator[](id);
    return {reinterpret_cast<const Element*>(bytes.data()), bytes.size() / sizeof(Element)};
  }
  [[nodiscard]] std::uint32_t find(sequence key) const {
    return string_interner::find(bytes_of(key));
  }
  std::uint32_t intern(sequence key) { return string_interner::intern(bytes_of(key)); }

 private:
  static std::string_view bytes_of(sequence key) {
    return {reinterpret_cast<const char*>(key.data()), key.size_bytes()};
  }
};

using interner = basic_interner<std::uint32_t>;

}  // namespace vyre::detail
