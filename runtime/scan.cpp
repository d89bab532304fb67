#include "scan_calls.hpp"

namespace vyre::scan::detail {

template <>
std::unique_ptr<executor_base> make_prebuilt(executor_kind kind, const any_backend& backend,
                                             const program& rules, const options& choices) {
  return vyre::detail::calls_for<vyre::detail::scan_calls>(backend)->make(kind, rules, choices);
}

}  // namespace vyre::scan::detail
