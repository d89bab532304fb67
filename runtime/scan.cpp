#include "scan_calls.hpp"

namespace vyre {

template <>
std::unique_ptr<scan::detail::executor_base> scan::detail::make_prebuilt(executor_kind kind,
                                                                         const any_backend& backend,
                                                                         const program& rules,
                                                                         const options& choices) {
  return vyre::detail::calls_for<vyre::detail::scan_calls>(backend)->make(kind, rules, choices);
}

void detail::count_newlines(const any_backend& backend, const char* text,
                            span<std::uint32_t> counts) {
  calls_for<scan_calls>(backend)->count_newlines(text, counts);
}

}  // namespace vyre
