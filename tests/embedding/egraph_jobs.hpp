// The e-graph calls, on the terms (a + b) + c and a + b, with that sum listed twice.
#pragma once

#include <vector>

#include <vyre/egraph.hpp>
#include <vyre/io/host_egraph.hpp>

#include "embedding/jobs.hpp"

namespace vyre::test {

inline constexpr egraph::operator_id plus = 3;

template <class Backend>
egraph::image sample_egraph(const Backend& backend) {
  const io::host_egraph terms{.class_count = 6,
                              .classes = {0, 1, 2, 3, 4, 5},
                              .operators = {0, 1, 2, plus, plus, plus},
                              .child_offsets = {0, 0, 0, 0, 2, 4, 6},
                              .children = {0, 1, 0, 1, 3, 2},
                              .roots = {}};
  return io::load_egraph(backend, terms).graph;
}

template <class Backend>
void add_rows(answer& found, const Backend& backend, const egraph::image_view& image) {
  found.add_array(backend, image.classes);
  found.add_array(backend, image.signatures);
}

template <class Backend>
struct close_job {
  Backend backend;

  answer run() {
    const egraph::image loaded = sample_egraph(backend);
    const auto unions = to_device(backend, std::vector<egraph::class_pair>{{1, 2}});
    const auto closed =
        egraph::close(backend, egraph::checked_view(backend, loaded.view()), unions);
    answer found;
    add_rows(found, backend, closed.graph.view());
    found.add_array(backend, closed.row_map);
    return found;
  }
};

template <class Backend>
struct extract_job {
  Backend backend;

  answer run() {
    const egraph::image loaded = sample_egraph(backend);
    const auto best = egraph::extract(backend, loaded.view(),
                                      to_device(backend, std::vector<egraph::class_id>{5}));
    answer found;
    found.add(best.tree_cost);
    found.add_array(backend, best.dag);
    const egraph::buckets buckets{backend, loaded.view()};
    for (const auto pair : to_host(backend, egraph::equal_pairs(backend, buckets.view())))
      found.add(pair.one, pair.other);
    return found;
  }
};

template <class Backend>
struct saturate_job {
  Backend backend;

  answer run() {
    const egraph::pattern_node sum{plus, 2};
    const egraph::pattern_node x{0, 0, true};
    const egraph::pattern_node y{1, 0, true};
    const std::vector<egraph::rewrite> rewrites{{"commute", {sum, x, y}, {sum, y, x}, {"x", "y"}}};
    const auto result = egraph::saturate(backend, sample_egraph(backend).view(), rewrites,
                                         {.backoff = egraph::backoff{}});
    // Saturation reports a lack of memory as a stop, which these tests treat as the other parts'
    // error.
    if (result.stop == egraph::stop_reason::memory_limit)
      throw error{errc::out_of_memory, "saturate", "it stopped", "run it again"};
    answer found;
    add_rows(found, backend, result.graph.view());
    return found;
  }
};

}  // namespace vyre::test
