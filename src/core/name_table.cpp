#include <vyre/core/name_table.hpp>

#include <string>

#include <vyre/core/detail/spelling.hpp>

namespace vyre {
namespace {

void require_name_count(std::uint64_t names) {
  if (names <= std::uint64_t{1} << 31U) return;
  throw error{errc::limit_exceeded, "", "there are 2^31 distinct names", "split the input"};
}

}  // namespace

std::uint32_t name_table::at(std::string_view name, std::string_view noun,
                             std::string_view place) const {
  if (const std::optional<std::uint32_t> id = find(name)) return *id;
  detail::close_spellings close{name};
  for (std::uint32_t id = 0; id < size(); ++id) close.consider((*this)[id]);
  throw error{errc::invalid_argument, place,
              "no " + std::string{noun} + " is named " + detail::in_quotes(name), close.remedy()};
}

std::uint32_t name_table::add(std::string_view name) {
  require_name_count(std::uint64_t{size()} + 1);
  return names_.intern(name);
}

void name_table::add(std::span<const std::string_view> names, std::span<std::uint32_t> ids) {
  require_name_count(size() + names.size());
  names_.intern(names, ids);
}

}  // namespace vyre
