// A sum of costs that rounds alike on every backend.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::egraph::detail {

/// One level of a sum whose shape depends only on its length: runs of terms, each added in order.
struct sum_runs {
  static constexpr std::uint64_t run_length = 256;

  const double* values;
  const class_id* classes;  ///< If not null, term i is the value of `classes[i]`,
  const row_id* rows;       ///< and if this is not null either, of that class's row.
  std::uint64_t terms;
  double* sums;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t run) const {
    const std::uint64_t end = min(terms, (run + 1) * run_length);
    double sum = 0;
    for (std::uint64_t term = run * run_length; term < end; ++term) {
      const std::uint64_t id = classes != nullptr ? classes[term] : term;
      sum += values[rows != nullptr ? rows[id] : id];
    }
    sums[run] = sum;
  }
};

/// Leaves the total in `*level.sums`.
template <class Backend>
void sum_in_order(const Backend& backend, sum_runs level) {
  double* const total = level.sums;
  buffer<double> below;
  while (level.terms > sum_runs::run_length) {
    buffer<double> sums{backend, ceil_div(level.terms, sum_runs::run_length)};
    level.sums = sums.data();
    for_each_index(backend, sums.size(), level);
    below = std::move(sums);
    level = {below.data(), nullptr, nullptr, below.size(), total};
  }
  for_each_index(backend, 1, level);
}

}  // namespace vyre::egraph::detail
