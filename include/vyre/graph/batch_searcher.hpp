// Many searches at once. Each node holds a word with a bit for each of 64 queries, so an edge is
// read once for all the queries that cross it at a level.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/graph/detail/traverse/plan_cache.hpp>
#include <vyre/graph/detail/traverse/search_machine.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/policy.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::graph {

/// Arrays in device memory.
struct query_batch {
  span<const node_id> sources;
  /// For each source, the query that it belongs to. If empty, each source is a query of its own.
  span<const std::uint32_t> owners{};
  std::size_t queries = 0;  ///< Their number, if there are owners.
  /// For each query, the kinds that it follows, within the options'. If empty, all of those.
  span<const std::uint64_t> kinds{};

  [[nodiscard]] std::size_t size() const {
    return owners.empty() && !sources.empty() ? sources.size() : queries;
  }
};

/// The queries' results, one after another.
struct batch_result {
  buffer<set_word> reached;      ///< `set_words(nodes)` words for each query.
  buffer<std::uint32_t> depths;  ///< If asked for, a depth for each query and node.
};

/// The caller's device memory for a `batch_result`.
struct batch_output {
  span<set_word> reached;
  span<std::uint32_t> depths{};  ///< May be empty.
  /// Gets the index of the first source or owner that is out of range, or `no_bad_source`. Such
  /// sources are skipped. May be null.
  std::uint64_t* first_bad_source = nullptr;
};

namespace detail {

/// Turns the words of 32 nodes into a word of each query's set.
struct transpose_labels {
  span<const std::uint64_t> labels;
  unsigned queries;
  set_word* sets;

  VYRE_HOST_DEVICE void operator()(std::uint64_t word) const {
    constexpr unsigned side = bits_in_word;
    std::uint64_t square[side];
    VYRE_UNROLL
    for (unsigned i = 0; i < side; ++i)
      square[i] = word * side + i < labels.size() ? labels[word * side + i] : 0;
    // Swapping ever smaller corners transposes both halves of the words at once.
    std::uint64_t low_bits = 0x0000FFFF0000FFFFU;
    VYRE_UNROLL
    for (unsigned width = side / 2; width > 0; width /= 2, low_bits ^= low_bits << width) {
      VYRE_UNROLL
      for (unsigned i = 0; i < side; ++i) {
        if ((i & width) != 0) continue;
        const std::uint64_t differing = ((square[i] >> width) ^ square[i | width]) & low_bits;
        square[i | width] ^= differing;
        square[i] ^= differing << width;
      }
    }
    const std::uint64_t words = words_for(static_cast<std::uint32_t>(labels.size()));
    VYRE_UNROLL
    for (unsigned query = 0; query < queries_in_word; ++query) {
      if (query < queries)
        sets[query * words + word] =
            static_cast<set_word>(square[query % side] >> (query / side * side));
    }
  }
};

}  // namespace detail

/// Takes two launches for each 64 queries. An object serves one thread at a time.
/// `reserve`, `release` and `plan_cache` come from its base.
template <backend Backend, class Layout = layout<>, class Policy = default_policy<Backend>>
class batch_searcher : public detail::traverser<Backend, Layout, Policy> {
  using base = detail::traverser<Backend, Layout, Policy>;
  using base::backend_, base::graph_, base::nodes, base::plan_in;
  using plan_type = detail::traversal_plan<Policy>;

 public:
  /// The graph's arrays must outlive this object, and must not change.
  batch_searcher(const Backend& backend, const graph_view<Layout>& graph)
      : base{backend, graph, traversal::batch} {}

  /// Synchronises once.
  [[nodiscard]] batch_result search(const query_batch& batch, const search_options& options = {}) {
    return search_owning(batch, options, 0);
  }

  [[nodiscard]] batch_result search_with_depths(const query_batch& batch,
                                                const search_options& options = {}) {
    return search_owning(batch, options, for_each_query(batch, nodes()));
  }

  /// Does not synchronise. After `reserve` it does not allocate, and can be captured in a graph.
  void search_async(const query_batch& batch, const batch_output& output,
                    const search_options& options = {}) {
    const trace_range range = backend_.trace("vyre::graph::batch_search_async");
    detail::require_array(backend_, output.reached, for_each_query(batch, set_words(nodes())),
                          "reached");
    if (!output.depths.empty())
      detail::require_array(backend_, output.depths, for_each_query(batch, nodes()), "depths");
    const span<std::uint64_t> status{output.first_bad_source,
                                     output.first_bad_source != nullptr ? 1U : 0U};
    detail::require_on_device(backend_, status, "first_bad_source");
    plan_type& plan = plan_in(options.mode, options.direction, 0);
    run(plan, batch, output, options);
    backend_.copy_on_device({&plan.summary.data()->first_bad_source, status.size()}, status);
  }

 private:
  static std::uint64_t for_each_query(const query_batch& batch, std::uint64_t elements) {
    return detail::checked_mul(batch.size(), elements, "queries");
  }

  batch_result search_owning(const query_batch& batch, const search_options& options,
                             std::uint64_t depths) {
    const trace_range range = backend_.trace("vyre::graph::batch_search");
    const std::uint64_t words = for_each_query(batch, set_words(nodes()));
    const std::uint64_t bytes = detail::checked_mul(detail::checked_add(words, depths, "queries"),
                                                    sizeof(std::uint32_t), "queries");
    plan_type& plan = plan_in(options.mode, options.direction, bytes);
    batch_result result{{backend_, words}, {backend_, depths}};
    run(plan, batch, {result.reached, result.depths}, options);
    static_cast<void>(this->read_summary(plan, !batch.owners.empty()));
    return result;
  }

  void run(plan_type& plan, const query_batch& batch, const batch_output& output,
           const search_options& options) {
    this->require_sources(batch.sources);
    if (!batch.owners.empty())
      detail::require_array(backend_, batch.owners, batch.sources.size(), "owners");
    if (!batch.kinds.empty()) detail::require_array(backend_, batch.kinds, batch.size(), "kinds");

    const detail::graph_space<Layout> space{graph_, options.kinds, options.direction};
    const std::uint64_t words = set_words(nodes());
    std::uint64_t* const marks = plan.wide.data();
    // A batch of no queries still has its sources checked.
    for (std::uint64_t first = 0; first == 0 || first < batch.size();
         first += detail::queries_in_word) {
      const std::uint64_t count =
          detail::min<std::uint64_t>(batch.size() - first, detail::queries_in_word);
      // If every run read every source, a batch would be quadratic. The last one does, since it
      // leaves the status.
      const bool reads_all = !batch.owners.empty() || first + count == batch.size();
      const span<const node_id> sources =
          reads_all || batch.sources.empty() ? batch.sources : batch.sources.subspan(first, count);
      const detail::word_labels labels{
          .marks = marks,
          .settled = marks + nodes(),
          .touched = plan.sets.data(),
          .owners = batch.owners.empty() ? nullptr : batch.owners.data(),
          .first_query = reads_all ? first : 0,
          .all_queries = batch.size(),
          .kinds_of_query = batch.kinds.empty() ? batch.kinds : batch.kinds.subspan(first, count),
          .queries_of_kind = marks + 2 * std::uint64_t{nodes()},
          .depths = output.depths.empty() ? output.depths
                                          : output.depths.subspan(first * nodes(), count * nodes()),
          .nodes = nodes()};
      plan.run(backend_,
               detail::search_machine<detail::graph_space<Layout>, detail::word_labels, Policy>{
                   space, labels, plan.for_search(options.direction, Policy::batch_pull_ratio),
                   sources, options.max_depth, plan.summary.data()});
      detail::for_each_index(backend_, words,
                             detail::transpose_labels{{marks, nodes()},
                                                      static_cast<unsigned>(count),
                                                      output.reached.data() + first * words});
    }
  }
};

}  // namespace vyre::graph
