#include <vyre/core/error.hpp>

#include <utility>

#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/detail/checked.hpp>

namespace vyre {
namespace {

std::string compose_message(std::string_view place, std::string_view cause,
                            std::string_view remedy) {
  std::string message{place};
  if (!place.empty()) message += ": ";
  return message.append(cause).append(". Fix: ").append(remedy).append(".");
}

std::string join_messages(const std::vector<error>& refusals) {
  std::string lines;
  for (const error& each : refusals) lines.append(lines.empty() ? "" : "\n").append(each.what());
  return lines;
}

}  // namespace

error::error(errc code, std::string_view place, std::string_view cause, std::string_view remedy)
    : std::runtime_error{compose_message(place, cause, remedy)},
      code_{code},
      place_size_{place.size()} {}

error::error(std::vector<error> refusals)
    : std::runtime_error{join_messages(refusals)},
      code_{refusals.front().code_},
      place_size_{refusals.front().place_size_},
      item_{refusals.front().item_},
      refusals_{std::make_shared<const std::vector<error>>(std::move(refusals))} {}

error error::at_item(std::size_t index) const {
  error copy = *this;
  copy.item_ = index;
  return copy;
}

void detail::throw_overflow(std::string_view what, std::uint64_t a, const char* operation,
                            std::uint64_t b) {
  throw error{errc::overflow, what,
              std::to_string(a) + operation + std::to_string(b) + " does not fit in 64 bits",
              "check the sizes passed, or split the work"};
}

std::string detail::element_name(std::string_view array, std::uint64_t index) {
  return std::string{array} + "[" + std::to_string(index) + "]";
}

void detail::require_size(std::uint64_t given, std::uint64_t size, std::string_view name) {
  if (given == size) return;
  throw error{errc::invalid_argument, name, "it has " + std::to_string(given) + " elements",
              "pass " + std::to_string(size)};
}

}  // namespace vyre
