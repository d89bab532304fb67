// An e-graph's rows by signature. Rows with one signature share a bucket, and each pair within a
// bucket is a candidate for equality. The pairs are numbered (0,1), (0,2), ..., (1,2) and on, and a
// thread works its own out from the number, so no list of candidates is ever stored.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/inspect.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::egraph {

/// `one` is below `other`.
struct row_pair {
  row_id one;
  row_id other;

  friend bool operator==(const row_pair&, const row_pair&) = default;
};

/// The pairs that so many rows make.
[[nodiscard]] VYRE_HOST_DEVICE constexpr std::uint64_t pair_count(std::uint32_t rows) {
  return std::uint64_t{rows} * (std::uint64_t{rows} - 1) / 2;
}

/// `ordinal` is below `pair_count(rows)`. It is exact, since it searches rather than take a root.
[[nodiscard]] VYRE_HOST_DEVICE row_pair decode_pair(std::uint32_t rows, std::uint64_t ordinal) {
  const std::uint64_t left = pair_count(rows) - ordinal;
  // The fewest last rows that have that many pairs among them.
  const auto tail =
      static_cast<std::uint32_t>(detail::partition_point(2, rows, [&](std::uint64_t size) {
        return pair_count(static_cast<std::uint32_t>(size)) < left;
      }));
  const row_id one = rows - tail;
  return {one, one + 1 + static_cast<row_id>(pair_count(tail) - left)};
}

/// `decode_pair` for the host, with its arguments checked.
[[nodiscard]] row_pair pair_at(std::uint64_t rows, std::uint64_t ordinal);

/// For kernels. Buckets are in the order of their signatures, and so are the candidates' ordinals.
struct buckets_view {
  image_view graph;
  span<const row_id> rows;  ///< By signature, then id.
  /// Beside `rows`: the bucket's size where one starts, and else 0.
  span<const std::uint32_t> sizes;
  span<const std::uint64_t> pairs_before;  ///< Those of the buckets that start earlier.
  std::uint64_t candidates = 0;

  /// Calls `visit(row_pair)` for the ordinals from `first` to `end`, which is at most `candidates`.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_candidate(std::uint64_t first, std::uint64_t end,
                                           Visit visit) const {
    for (std::uint64_t ordinal = first; ordinal < end;) {
      const auto has_begun = [&](std::uint64_t at) { return pairs_before[at] <= ordinal; };
      const std::uint64_t start = detail::partition_point(0, rows.size(), has_begun) - 1;
      const std::uint32_t size = sizes[start];
      for (row_pair at = decode_pair(size, ordinal - pairs_before[start]);
           ordinal < end && at.other < size; ++ordinal) {
        visit(row_pair{rows[start + at.one], rows[start + at.other]});
        if (++at.other == size) at = {at.one + 1, at.one + 2};
      }
    }
  }
};

namespace detail {

[[noreturn]] void refuse_ordinal(const char* place, std::uint64_t ordinal, std::uint64_t pairs);

struct measure_buckets {
  span<const std::uint64_t> signatures;  ///< Sorted.
  std::uint32_t* sizes;
  std::uint64_t* pairs;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    const auto is_inside = [&](std::uint64_t at) {
      return at < signatures.size() && signatures[at] == signatures[index];
    };
    std::uint64_t end = index;
    if (index == 0 || !is_inside(index - 1)) {
      std::uint64_t reach = 1;
      while (is_inside(index + reach)) reach *= 2;
      end = partition_point(index + reach / 2 + 1, index + reach, is_inside);
    }
    sizes[index] = static_cast<std::uint32_t>(end - index);
    pairs[index] = pair_count(sizes[index]);
    found.sum += pairs[index];  // Below 2^61, as rows are below 2^31.
  }
};

}  // namespace detail

/// An e-graph's rows by signature. The e-graph must outlive it.
class buckets {
 public:
  /// Synchronises once.
  template <backend Backend>
  buckets(const Backend& backend, const image_view& graph)
      : graph_{graph},
        rows_{backend, graph.rows()},
        sizes_{backend, graph.rows()},
        pairs_before_{backend, graph.rows()} {
    const trace_range range = backend.trace("vyre::egraph::buckets");
    detail::require_columns(backend, graph);
    bulk primitives{backend};
    buffer<row_id> ids{backend, graph.rows()};
    buffer<std::uint64_t> sorted{backend, graph.rows()};
    detail::for_each_index(backend, ids.size(), detail::write_indices{ids.data()});
    primitives.sort_by_key(graph.signatures, ids, sorted.view(), rows_.view());
    candidates_ =
        detail::inspect(backend, sorted.size(),
                        detail::measure_buckets{sorted, sizes_.data(), pairs_before_.data()})
            .sum;
    primitives.exclusive_scan(pairs_before_, pairs_before_.view());
  }

  [[nodiscard]] buckets_view view() const {
    return {graph_, rows_, sizes_, pairs_before_, rows_.empty() ? 0 : candidates_};
  }

 private:
  image_view graph_;
  buffer<row_id> rows_;
  buffer<std::uint32_t> sizes_;
  buffer<std::uint64_t> pairs_before_;
  std::uint64_t candidates_ = 0;
};

}  // namespace vyre::egraph
