#include <vyre/runtime/detail/elements.hpp>

#include "element_calls.hpp"

namespace vyre::detail {

void convert(const any_backend& backend, const selection& from, element_type type, std::byte* to) {
  if (from.size() != 0) calls_for<element_calls>(backend)->convert(from, type, to);
}

buffer<std::uint64_t> find_nonzero(const any_backend& backend, const selection& from) {
  if (from.size() == 0) return {};
  return calls_for<element_calls>(backend)->find_nonzero(from);
}

value_range find_range(const any_backend& backend, const element_view& values, std::uint64_t end) {
  if (values.size == 0) return {};
  return calls_for<element_calls>(backend)->find_range(values, end);
}

}  // namespace vyre::detail
