// From a join's plan to its steps.
#pragma once

#include "datalog/plan/join_order.hpp"
#include "datalog/plan/table_list.hpp"

namespace vyre::datalog::detail {

/// What becomes of each match.
enum class ending : std::uint8_t {
  insert,
  accumulate,
  collect,  ///< The match is a row of an aggregate's demand, and is inserted with its total.
};

void write_join(const rule& each, const join_plan& plan, ending end,
                const compiled_program& program, const measures& measured, table_list& tables,
                stratum_code& code);

}  // namespace vyre::datalog::detail
