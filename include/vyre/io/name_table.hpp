// Numbers distinct names from 0, in the order in which they first appear. Names are compared byte
// for byte, so `007` is not `7`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/huge_pages.hpp>

namespace vyre::io {

class name_table {
 public:
  [[nodiscard]] std::uint32_t size() const { return names_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Valid until the next `add`.
  [[nodiscard]] std::string_view operator[](std::uint32_t id) const {
    const std::span<const char> name = names_[id];
    return {name.data(), name.size()};
  }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const std::uint32_t id = names_.find(name);
    return id != interner::absent ? std::optional{id} : std::nullopt;
  }

  /// As `find`, but throws errc::invalid_argument with close spellings. The message begins with
  /// `place`, and calls a name a `noun`.
  [[nodiscard]] std::uint32_t at(std::string_view name, std::string_view noun,
                                 std::string_view place = {}) const {
    if (const std::optional<std::uint32_t> id = find(name)) return *id;
    vyre::detail::close_spellings close{name};
    for (std::uint32_t id = 0; id < size(); ++id) close.consider((*this)[id]);
    throw error{errc::invalid_argument, place,
                "no " + std::string{noun} + " is named " + vyre::detail::in_quotes(name),
                close.remedy()};
  }

  /// The id of `name`, which is copied if it is new.
  std::uint32_t add(std::string_view name) {
    require_room(1);
    return names_.intern(name);
  }

  /// Writes the id of each of `names` to `ids`, which is as long. New names are copied. Many at
  /// once are faster than one at a time, since their cache misses overlap.
  void add(std::span<const std::string_view> names, std::span<std::uint32_t> ids) {
    require_room(names.size());
    names_.intern(names, ids);
  }

 private:
  using interner = vyre::detail::basic_interner<char, detail::huge_growth>;

  static constexpr std::size_t most_names = std::size_t{1} << 31;

  void require_room(std::size_t more) const {
    if (size() + more <= most_names) return;
    throw error{errc::limit_exceeded, "", "there are 2^31 distinct names", "split the input"};
  }

  interner names_;
};

}  // namespace vyre::io
