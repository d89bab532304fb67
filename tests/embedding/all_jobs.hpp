// The jobs of all four parts.
#pragma once

#include <vector>

#include "embedding/egraph_jobs.hpp"
#include "embedding/graph_jobs.hpp"
#include "embedding/induce_jobs.hpp"
#include "embedding/scan_jobs.hpp"
#include "support/bulk.hpp"

namespace vyre::test {

template <class Backend>
std::vector<job<Backend>> all_jobs() {
  return {{"scan a block", start<block_job>},
          {"scan after reserve", start<reserved_job>},
          {"scan a stream", start<stream_job>},
          {"scan records", start<records_job>},
          {"starts and tokens", start<spans_job>},
          {"scan host memory", start<host_input_job>},
          {"build a graph", start<build_job>},
          {"pack facts", start<facts_job>},
          {"step", start<step_job>},
          {"search", start<search_job>},
          {"close", start<close_job>},
          {"extract", start<extract_job>},
          {"saturate", start<saturate_job>},
          {"score", start<score_job>},
          {"mine", start<mine_job>}};
}

}  // namespace vyre::test
