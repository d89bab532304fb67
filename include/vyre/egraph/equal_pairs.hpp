// Structural equality: of the buckets' candidates, the pairs with equal operators and children.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/buckets.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {

/// Whether two rows have one operator and the same children.
[[nodiscard]] VYRE_HOST_DEVICE bool are_equal(const image_view& graph, row_pair rows) {
  const span<const class_id> one = graph.children_of(rows.one);
  const span<const class_id> other = graph.children_of(rows.other);
  bool same =
      graph.operators[rows.one] == graph.operators[rows.other] && one.size() == other.size();
  for (std::uint64_t child = 0; same && child < one.size(); ++child)
    same = one[child] == other[child];
  return same;
}

/// Which candidates to compare. A long list can be taken a range at a time.
struct pair_options {
  std::uint64_t first = 0;
  std::optional<std::uint64_t> count{};  ///< By default, all from `first` on.
  /// The most candidates in one launch. Only time and memory depend on it.
  std::uint64_t wave = std::uint64_t{1} << 28U;
};

namespace detail {

/// The candidates of one launch, in runs that a thread takes.
struct pair_wave {
  static constexpr std::uint64_t run_length = 32;

  buckets_view all;
  std::uint64_t first;
  std::uint64_t end;

  [[nodiscard]] std::uint64_t runs() const { return ceil_div(end - first, run_length); }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_equal(std::uint64_t run, Visit visit) const {
    const std::uint64_t from = first + run * run_length;
    all.for_each_candidate(from, min(from + run_length, end), [&](row_pair rows) {
      if (are_equal(all.graph, rows)) visit(rows);
    });
  }
};

struct count_pairs {
  pair_wave wave;
  std::uint32_t* counts;  ///< For each run, or null.

  VYRE_HOST_DEVICE void operator()(std::uint64_t run, inspection& found) const {
    std::uint32_t count = 0;
    wave.for_each_equal(run, [&](row_pair /*rows*/) { ++count; });
    if (counts != nullptr) counts[run] = count;
    found.sum += count;
  }
};

struct write_pairs {
  pair_wave wave;
  const std::uint32_t* places;
  row_pair* pairs;

  VYRE_HOST_DEVICE void operator()(std::uint64_t run) const {
    row_pair* next = pairs + places[run];
    wave.for_each_equal(run, [&](row_pair rows) { *next++ = rows; });
  }
};

template <class Backend, class Visit>
void for_each_pair_wave(const Backend& backend, const buckets_view& all,
                        const pair_options& options, Visit visit) {
  require_columns(backend, all.graph);
  require_array(backend, all.rows, all.graph.rows(), "buckets");
  if (options.wave == 0) {
    throw error{errc::invalid_argument, "pair_options", "wave is 0",
                "leave the default, or pass a positive number"};
  }
  const std::uint64_t end =
      options.count ? checked_add(options.first, *options.count, "pair_options") : all.candidates;
  if (options.first > all.candidates) refuse_ordinal("pair_options", options.first, all.candidates);
  if (end > all.candidates) refuse_ordinal("pair_options", end - 1, all.candidates);
  // So that a wave's pairs are counted in 32 bits.
  const std::uint64_t size = min<std::uint64_t>(options.wave, UINT32_MAX);
  for (std::uint64_t first = options.first; first < end; first += size)
    visit(pair_wave{all, first, min(first + size, end)});
}

}  // namespace detail

/// The pairs of rows with one operator and the same children, whatever their classes. It compares
/// each candidate, which `close` does not need to. Synchronises once for each wave.
template <backend Backend>
[[nodiscard]] std::uint64_t count_equal_pairs(const Backend& backend, const buckets_view& all,
                                              const pair_options& options = {}) {
  const trace_range range = backend.trace("vyre::egraph::count_equal_pairs");
  std::uint64_t total = 0;
  detail::for_each_pair_wave(backend, all, options, [&](const detail::pair_wave& wave) {
    total += detail::inspect(backend, wave.runs(), detail::count_pairs{wave, nullptr}).sum;
  });
  return total;
}

/// Those pairs, in the order of their ordinals. Synchronises twice for each wave.
template <backend Backend>
[[nodiscard]] buffer<row_pair> equal_pairs(const Backend& backend, const buckets_view& all,
                                           const pair_options& options = {}) {
  const trace_range range = backend.trace("vyre::egraph::equal_pairs");
  buffer<row_pair> pairs{backend, count_equal_pairs(backend, all, options)};
  bulk primitives{backend};
  buffer<std::uint32_t> scratch;
  std::uint64_t written = 0;
  detail::for_each_pair_wave(backend, all, options, [&](const detail::pair_wave& wave) {
    if (written == pairs.size()) return;
    const span<std::uint32_t> places = detail::grow(backend, scratch, wave.runs());
    const detail::inspection found =
        detail::inspect(backend, wave.runs(), detail::count_pairs{wave, places.data()});
    primitives.exclusive_scan(places, places);
    detail::for_each_index(backend, wave.runs(),
                           detail::write_pairs{wave, places.data(), pairs.data() + written});
    written += found.sum;
  });
  return pairs;
}

}  // namespace vyre::egraph
