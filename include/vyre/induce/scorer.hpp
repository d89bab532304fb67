// Exact scores of every two-atom rule at once: how many positive and how many negative examples
// each covers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/detail/coverage.hpp>
#include <vyre/induce/fact_index.hpp>
#include <vyre/induce/policy.hpp>

namespace vyre::induce {

/// The bodies that are scored, for a left relation L and a right one R.
enum class shape : std::uint32_t {
  chain,   ///< H(X,Y) :- L(X,Z), R(Z,Y)
  star,    ///< H(X,Y) :- L(X,Y), R(X,Y)
  fanout,  ///< H(X,Y) :- L(X,Z), R(X,Y)
  fanin,   ///< H(X,Y) :- L(X,Y), R(Z,Y)
};

inline constexpr unsigned shape_count = 4;

/// The number of rules over so many relations, and the place of one among them.
[[nodiscard]] VYRE_HOST_DEVICE constexpr std::uint64_t rule_count(std::uint32_t relations) {
  return std::uint64_t{shape_count} * relations * relations;
}
[[nodiscard]] VYRE_HOST_DEVICE constexpr std::uint64_t slot_of(shape form, std::uint32_t left,
                                                               std::uint32_t right,
                                                               std::uint32_t relations) {
  return (static_cast<std::uint64_t>(form) * relations + left) * relations + right;
}

/// A count for each slot, in device memory.
struct rule_counts {
  buffer<std::uint32_t> positives;
  buffer<std::uint32_t> negatives;
};

namespace detail {

template <class Value>
struct labelled_examples {
  index_view index;
  pairs<Value> positives;
  pairs<Value> negatives;
  std::uint32_t* positive_counts;
  std::uint32_t* negative_counts;

  template <class Context>
  VYRE_HOST_DEVICE example<slot_counts> operator()(Context& ctx, std::uint64_t number) const {
    const bool is_positive = number < positives.heads.size();
    const pairs<Value> set = is_positive ? positives : negatives;
    const std::uint64_t at = is_positive ? number : number - positives.heads.size();
    return {index.entity_of(ctx, static_cast<std::uint64_t>(set.heads[at])),
            index.entity_of(ctx, static_cast<std::uint64_t>(set.tails[at])),
            {is_positive ? positive_counts : negative_counts}};
  }
};

}  // namespace detail

/// An example counts once for a rule however many Z satisfy it, and again if it is repeated. No
/// call synchronises. An object serves one thread at a time.
template <backend Backend, class Policy = default_policy<Backend>>
class scorer {
 public:
  /// The index must outlive this object, but may be moved.
  scorer(const Backend& backend, const fact_index& index)
      : backend_{backend}, index_{index.view()} {}
  scorer(const Backend& backend, const fact_index&& index) = delete;

  /// Sizes the scratch memory for about so many examples a call, after which more only take more
  /// waves. Until then it grows with the calls. Graphs captured before must not be replayed.
  void reserve(std::uint64_t examples) {
    make_scratch(examples);
    enough_for_ = unlimited;
  }

  /// Frees the scratch memory, which then grows with the calls again. Graphs captured before must
  /// not be replayed.
  void release() {
    scratch_.reset();
    enough_for_ = 0;
  }

  /// The examples are in device memory. Throws errc::out_of_budget if the counts do not fit.
  template <class Value>
  [[nodiscard]] rule_counts score(const pairs<Value>& positives,
                                  const pairs<Value>& negatives = {}) {
    const std::uint64_t rules = rule_count(index_.relations);
    const std::uint64_t free = backend_.budget() - backend_.bytes_in_use();
    if (2 * rules * sizeof(std::uint32_t) > free) {
      throw error{errc::out_of_budget, "score",
                  "the counts of " + std::to_string(index_.relations) + " relations take " +
                      std::to_string(2 * rules * sizeof(std::uint32_t)) +
                      " bytes, and the budget has " + std::to_string(free) + " left",
                  "raise the budget, or score fewer candidates"};
    }
    rule_counts counts{{backend_, rules}, {backend_, rules}};
    score_async(positives, negatives, counts.positives.view(), counts.negatives.view());
    return counts;
  }

  /// Into the caller's arrays of `rule_count` elements. After `reserve` it does not allocate, and
  /// can be captured in a graph.
  template <class Value>
  void score_async(const pairs<Value>& positives, const pairs<Value>& negatives,
                   span<std::uint32_t> positive_counts, span<std::uint32_t> negative_counts) {
    const trace_range range = backend_.trace("vyre::induce::score");
    require(positives, positive_counts, "positives");
    require(negatives, negative_counts, "negatives");
    const std::uint64_t examples = positives.heads.size() + negatives.heads.size();
    if (examples > enough_for_) make_scratch(examples);
    backend_.fill_bytes(positive_counts, 0);
    backend_.fill_bytes(negative_counts, 0);
    if (examples == 0) return;
    scratch_->count(
        backend_,
        detail::labelled_examples<Value>{index_, positives, negatives, positive_counts.data(),
                                         negative_counts.data()},
        examples);
  }

 private:
  void make_scratch(std::uint64_t examples) {
    enough_for_ = 0;
    scratch_.emplace(backend_, index_, detail::rule_space{index_.relations, /*has_fans=*/true},
                     examples);
    enough_for_ = 2 * examples;  // One more wave costs less than a new allocation.
  }

  template <class Value>
  void require(const pairs<Value>& examples, span<std::uint32_t> counts, const char* name) const {
    if (examples.heads.size() > UINT32_MAX) {
      throw error{errc::limit_exceeded, name, "there are more than a 32-bit count holds",
                  "score them in parts, and add the counts"};
    }
    detail::require_pairs(backend_, examples, name);
    detail::require_array(backend_, counts, rule_count(index_.relations),
                          "the counts of " + std::string{name});
  }

  Backend backend_;
  detail::index_view index_;
  std::optional<detail::coverage<Policy>> scratch_;
  std::uint64_t enough_for_ = 0;  ///< A call with more examples replaces the scratch memory.
};

}  // namespace vyre::induce
