// Promotion by evidence, as pure arithmetic: how a state set lies in warp words, and whether what
// was measured lets an engine replace the baseline. The manual gives the formulas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include <vyre/core/detail/checked.hpp>

namespace vyre::scan {

/// The whole, in basis points.
inline constexpr std::uint64_t basis_points = 10'000;

/// Why figures cannot serve as evidence; the first that applies. The values are part of the
/// evidence's digest, so later releases add codes at the end.
enum class refusal : std::uint8_t {
  no_states = 1,
  no_patterns,
  empty_chunk,
  bad_warp_size,
  bad_word_size,
  overflow,
  registers_over_budget,
  shared_memory_over_budget,
  missing_throughput,
  missing_digest,
  digests_differ,
};

constexpr std::string_view name(refusal value) {
  constexpr std::string_view names[]{"there are no states",
                                     "there are no patterns",
                                     "the chunk is empty",
                                     "a warp has 1 to 64 lanes",
                                     "a word has 32 or 64 bits",
                                     "a figure does not fit in 64 bits",
                                     "the registers are over budget",
                                     "the shared memory is over budget",
                                     "a throughput is missing",
                                     "a match digest is missing",
                                     "the match digests differ"};
  const auto index = static_cast<std::size_t>(value) - 1;
  return index < std::size(names) ? names[index] : "unknown";
}

/// An automaton, and the kernel that would run it.
struct warp_word_request {
  std::uint64_t states = 0;
  std::uint64_t patterns = 0;
  std::uint64_t chunk_bytes = 0;
  unsigned warp_lanes = 0;       ///< 1 to 64.
  unsigned word_bits = 0;        ///< 32 or 64.
  unsigned registers = 0;        ///< For each thread.
  unsigned register_budget = 0;  ///< Both are 0 where registers are not counted, as on the CPU.
  std::uint64_t shared_bytes = 0;
  std::uint64_t shared_budget = 0;
};

/// A state set at one word a lane. If the request was refused, the rest is 0.
struct warp_word_layout {
  std::optional<refusal> refused = std::nullopt;
  std::uint64_t words = 0;
  std::uint64_t warp_groups = 0;
  std::uint64_t last_group_lanes = 0;  ///< Those that hold a word.
  std::uint64_t lane_use = 0;          ///< Over all the groups, in basis points.
  std::uint64_t occupancy = 0;         ///< The register budget left free, in basis points.

  [[nodiscard]] constexpr bool multi_warp() const { return warp_groups > 1; }
};

[[nodiscard]] constexpr warp_word_layout plan_warp_word(const warp_word_request& request) {
  if (request.states == 0) return {refusal::no_states};
  if (request.patterns == 0) return {refusal::no_patterns};
  if (request.chunk_bytes == 0) return {refusal::empty_chunk};
  if (request.warp_lanes < 1 || request.warp_lanes > 64) return {refusal::bad_warp_size};
  if (request.word_bits != 32 && request.word_bits != 64) return {refusal::bad_word_size};
  const std::uint64_t words = vyre::detail::ceil_div(request.states, request.word_bits);
  if (words > UINT64_MAX / basis_points) return {refusal::overflow};
  if (request.registers > request.register_budget) return {refusal::registers_over_budget};
  if (request.shared_bytes > request.shared_budget) return {refusal::shared_memory_over_budget};

  const std::uint64_t groups = vyre::detail::ceil_div(words, request.warp_lanes);
  const std::uint64_t headroom = request.register_budget - request.registers;
  return {.words = words,
          .warp_groups = groups,
          .last_group_lanes = words - ((groups - 1) * request.warp_lanes),
          .lane_use = words * basis_points / (groups * request.warp_lanes),
          .occupancy = request.registers == 0 ? basis_points
                                              : headroom * basis_points / request.register_budget};
}

/// What one engine did on a sample.
struct measurement {
  std::uint64_t bytes_per_second = 0;  ///< 0 if it was not measured.
  std::uint64_t matches = 0;
  std::optional<std::uint64_t> match_digest = std::nullopt;
};

enum class baseline_kind : std::uint8_t {
  tables,   ///< Every rule is in a table-driven DFA.
  planned,  ///< Some rule fits no table, so the planner chose: tables, and words for the rest.
};

namespace detail {

/// FNV-1a over the bytes of 64-bit numbers, lowest first, so that it is the same on any machine.
class stable_hash {
 public:
  constexpr void add(std::initializer_list<std::uint64_t> numbers) {
    for (const std::uint64_t number : numbers) {
      for (unsigned shift = 0; shift < 64; shift += 8) {
        value_ = (value_ ^ ((number >> shift) & 0xFFU)) * 0x100000001B3U;
      }
    }
  }

  [[nodiscard]] constexpr std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xCBF29CE484222325U;
};

}  // namespace detail

/// The figures for and against one candidate, and what follows from them.
struct promotion_evidence {
  /// Rises whenever a field, a formula or the digest changes.
  std::uint32_t schema_version = 1;
  warp_word_request request{};
  measurement candidate{};
  measurement baseline{};
  baseline_kind baseline_was = baseline_kind::tables;

  warp_word_layout layout{};
  std::optional<refusal> refused = std::nullopt;
  std::uint64_t speedup = 0;  ///< In basis points, so 10,000 is as fast as the baseline.
  bool promoted = false;      ///< Not refused, faster, and on a sample that has matches.

  /// Of every field. Equal evidence has an equal digest on any machine and in any release.
  [[nodiscard]] constexpr std::uint64_t digest() const {
    const auto code = [](auto value) { return static_cast<std::uint64_t>(value); };
    detail::stable_hash hash;
    hash.add({schema_version, request.states, request.patterns, request.chunk_bytes,
              request.warp_lanes, request.word_bits, request.registers, request.register_budget,
              request.shared_bytes, request.shared_budget});
    for (const measurement& each : {candidate, baseline}) {
      hash.add({each.bytes_per_second, each.matches, code(each.match_digest.has_value()),
                each.match_digest.value_or(0)});
    }
    hash.add({code(baseline_was), layout.words, layout.warp_groups, layout.last_group_lanes,
              layout.lane_use, layout.occupancy, refused ? code(*refused) : 0, speedup,
              code(promoted)});
    return hash.value();
  }
};

[[nodiscard]] constexpr promotion_evidence weigh_promotion(
    const warp_word_request& request, const measurement& candidate, const measurement& baseline,
    baseline_kind baseline_was = baseline_kind::tables) {
  promotion_evidence evidence{.request = request,
                              .candidate = candidate,
                              .baseline = baseline,
                              .baseline_was = baseline_was,
                              .layout = plan_warp_word(request)};
  evidence.refused = [&]() -> std::optional<refusal> {
    if (evidence.layout.refused) return evidence.layout.refused;
    if (candidate.bytes_per_second > UINT64_MAX / basis_points) return refusal::overflow;
    if (candidate.bytes_per_second == 0 || baseline.bytes_per_second == 0) {
      return refusal::missing_throughput;
    }
    if (!candidate.match_digest || !baseline.match_digest) return refusal::missing_digest;
    if (candidate.match_digest != baseline.match_digest || candidate.matches != baseline.matches) {
      return refusal::digests_differ;
    }
    return std::nullopt;
  }();
  if (evidence.refused) return evidence;
  evidence.speedup = candidate.bytes_per_second * basis_points / baseline.bytes_per_second;
  evidence.promoted = evidence.speedup > basis_points && baseline.matches != 0;
  return evidence;
}

}  // namespace vyre::scan
