// What mining is asked, and the rules that it finds, with AMIE's measures.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/core/macros.hpp>

namespace vyre::induce {

/// Mining numbers the bodies, of which there are 8 times the square of this, in 32 bits.
inline constexpr std::uint64_t max_mined_relations = 8192;

/// Thresholds are inclusive. A rule always needs a support of 1.
struct mining_options {
  std::optional<std::uint32_t> head{};  ///< By default, every relation in turn.
  std::uint64_t min_support = 1;
  double min_head_coverage = 0.01;
  double min_pca_confidence = 0.1;
  /// Whether X, Y and Z must all differ, as in AnyBURL. A fact r(a, a) then counts for nothing.
  bool object_identity = false;
  /// Called before each wave, if it is not null. What it throws ends the call.
  void (*checkpoint)() = nullptr;
};

namespace detail {
void require_valid(const mining_options& options, std::uint32_t relations);
}

/// A relation in the body of a rule.
struct atom {
  std::uint32_t relation = 0;
  std::uint32_t inverted = 0;  ///< 1 if the arguments are swapped.

  friend bool operator==(const atom&, const atom&) = default;
};

enum class body_shape : std::uint32_t {
  single,  ///< H(X,Y) :- left(X,Y), and `right` repeats `left`
  chain,   ///< H(X,Y) :- left(X,Z), right(Z,Y)
  star,    ///< H(X,Y) :- left(X,Y), right(X,Y)
};

/// Every count is of distinct pairs (X, Y).
struct mined_rule {
  std::uint32_t head = 0;
  body_shape shape = body_shape::single;
  atom left;
  atom right;
  std::uint64_t support = 0;  ///< In both the body and the head.
  std::uint64_t head_pairs = 0;
  std::uint64_t body_pairs = 0;
  /// Body pairs whose X is a subject of the head, or, if the head has fewer subjects than objects,
  /// whose Y is an object of it.
  std::uint64_t pca_body_pairs = 0;

  [[nodiscard]] VYRE_HOST_DEVICE double head_coverage() const { return support_over(head_pairs); }
  [[nodiscard]] VYRE_HOST_DEVICE double confidence() const { return support_over(body_pairs); }
  [[nodiscard]] VYRE_HOST_DEVICE double pca_confidence() const {
    return support_over(pca_body_pairs);
  }

  friend bool operator==(const mined_rule&, const mined_rule&) = default;

 private:
  [[nodiscard]] VYRE_HOST_DEVICE double support_over(std::uint64_t pairs) const {
    return static_cast<double>(support) / static_cast<double>(pairs);
  }
};

}  // namespace vyre::induce
