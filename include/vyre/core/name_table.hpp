// Numbers distinct names from 0, in the order in which they first appear. Names are compared byte
// for byte, so `007` is not `7`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/error.hpp>

namespace vyre {

class name_table {
 public:
  [[nodiscard]] std::uint32_t size() const { return names_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Valid until the next `add`.
  [[nodiscard]] std::string_view operator[](std::uint32_t id) const { return names_[id]; }

  /// The id of `name`, if it has been added.
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const std::uint32_t id = names_.find(name);
    return id != detail::string_interner::absent ? std::optional{id} : std::nullopt;
  }

  /// As `find`, but throws errc::invalid_argument with close spellings. The message begins with
  /// `place`, and calls a name a `noun`.
  [[nodiscard]] std::uint32_t at(std::string_view name, std::string_view noun,
                                 std::string_view place = {}) const;

  /// The id of `name`, which is copied if it is new.
  std::uint32_t add(std::string_view name);

  /// Writes the id of each of `names` to `ids`, which is as long. New names are copied. Many at
  /// once are faster than one at a time, since their cache misses overlap.
  void add(std::span<const std::string_view> names, std::span<std::uint32_t> ids);

 private:
  detail::string_interner names_;
};

}  // namespace vyre
