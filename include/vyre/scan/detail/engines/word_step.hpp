// One step of a position automaton on a bit vector, shared by every bit-parallel engine. The vector
// is cut into parts, and a thread works on one part at a time.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/engines/lane_bits.hpp>
#include <vyre/scan/detail/tables/engine_tables.hpp>
#include <vyre/scan/detail/tables/report.hpp>

namespace vyre::scan::detail {

/// The tables, read in parts of `PartBits`.
template <class Word, unsigned PartBits>
struct part_tables {
  using bits = lane_bits<Word, PartBits>;

  const word_tables<Word>& words;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t parts() const { return words.parts; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t row_bytes() const {
    return words.parts * std::uint32_t{sizeof(bits)};
  }
  [[nodiscard]] VYRE_HOST_DEVICE const bits* masks() const {
    return reinterpret_cast<const bits*>(words.masks);
  }
  [[nodiscard]] VYRE_HOST_DEVICE const position_roles<bits>& roles(std::uint32_t part) const {
    return reinterpret_cast<const position_roles<bits>*>(words.roles)[part];
  }

  /// The targets of the jumps from `sources`, a set of positions of `part`.
  template <class Context>
  VYRE_HOST_DEVICE void add_near_jumps(std::uint32_t part, const bits& sources,
                                       bits& targets) const {
    const bits* rows = reinterpret_cast<const bits*>(words.near_jumps) + part * PartBits;
    sources.template for_each<Context>(
        [&](unsigned bit) { targets = targets | Context::load_readonly(rows + bit); });
  }

  /// Sets the targets of the jumps from `sources`, a set of positions of `part`, in `inbox`.
  template <class Context>
  VYRE_HOST_DEVICE void send_jumps(Context& ctx, std::uint32_t part, const bits& sources,
                                   bits* inbox) const {
    sources.template for_each<Context>([&](unsigned bit) {
      const std::uint32_t* row = words.jump_offsets + part * PartBits + bit;
      VYRE_ROLLED
      for (std::uint32_t at = row[0]; at < row[1]; ++at) {
        const jump_target<Word> target = words.jump_targets[at];
        ctx.atomic_or(&inbox[target.index / bits::words].word[target.index % bits::words],
                      target.bits, memory_order::relaxed, memory_scope::block);
      }
    });
  }

  /// Visits the reports of `accepted`, a set of positions of `part`, each id once. An id's
  /// positions stand together, so it is enough to know the report that came just before.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void visit_reports(std::uint32_t part, const bits& accepted,
                                      std::uint32_t previous_code, Visit visit) const {
    accepted.template for_each<Context>([&](unsigned bit) {
      const report found = Context::load_readonly(words.reports + part * PartBits + bit);
      if (found.code != previous_code) visit(found);
      previous_code = found.code;
    });
  }

  static constexpr std::uint32_t no_report = ~std::uint32_t{0};

  /// The same as a team collective, where an id's positions may span parts. `highest` is one past
  /// the highest accepted position of the parts below the team's, and is kept up to date.
  template <class Context, class Team, class Visit>
  VYRE_HOST_DEVICE void visit_linked_reports(Team& team, std::uint32_t part, const bits& accepted,
                                             std::uint32_t& highest, Visit visit) const {
    std::uint32_t own = 0;
    accepted.template for_each<Context>([&](unsigned bit) { own = part * PartBits + bit + 1; });
    const auto found = team.scan(own, vyre::detail::larger{});
    const std::uint32_t previous = max(highest, found.before);
    highest = max(highest, found.total);
    visit_reports<Context>(part, accepted,
                           previous == 0 ? no_report : words.reports[previous - 1].code, visit);
  }
};

/// The positions that `sources` advance to. In an addition, a source generates a carry and an
/// optional position passes it on: the answer is the carry into each bit.
template <class Bits>
VYRE_HOST_DEVICE Bits advance(const Bits& sources, const Bits& optional, bool carry = false) {
  const Bits passing = sources | optional;
  return passing.plus(sources, carry) ^ passing ^ sources;
}

/// A team collective: the successors of `active`, jumps aside, where the team's parts follow one
/// another. `carry` enters the lowest part, and is then what leaves the highest.
template <class Team, class Bits>
VYRE_HOST_DEVICE Bits linked_successors(Team& team, const Bits& active,
                                        const position_roles<Bits>& roles, bool& carry) {
  const Bits sources = active & roles.advances;
  const bool generates = (sources | (roles.optional & advance(sources, roles.optional))).top();
  const auto carries = team.carry(generates, !(~roles.optional).any(), carry);
  carry = carries.total;
  return advance(sources, roles.optional, carries.before) | (active & roles.loops) | roles.starts;
}

}  // namespace vyre::scan::detail
