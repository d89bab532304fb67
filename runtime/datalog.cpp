#include <vyre/runtime/datalog.hpp>

#include "datalog_calls.hpp"

namespace vyre::datalog {

model evaluate(const any_backend& backend, const program& rules, const facts& given,
               const options& asked) {
  return detail::calls_for<detail::datalog_calls>(backend)->evaluate(rules, given, asked, nullptr);
}

model detail::evaluate_tuned(const any_backend& backend, const program& rules, const facts& given,
                             const options& asked, const tuning& tuned) {
  return calls_for<datalog_calls>(backend)->evaluate(rules, given, asked, &tuned);
}

}  // namespace vyre::datalog
