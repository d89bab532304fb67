// Plans as text for people.
#pragma once

#include <cstdint>
#include <string>

#include "datalog/plan/join_writer.hpp"

namespace vyre::datalog::detail {

[[nodiscard]] std::string explain_stratum(const compiled_program& program, std::uint32_t number);

[[nodiscard]] std::string explain_join(const rule& each, const join_plan& plan, ending end,
                                       const compiled_program& program, const measures& measured);

}  // namespace vyre::datalog::detail
