#include "scan/perl/wide_patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "regex/character_encoding.hpp"
#include "scan/sweep/activity.hpp"

namespace vyre::scan::detail::perl {
namespace {

namespace syntax = regex::syntax;

constexpr std::size_t most_item_size = 32;
/// A repeat with more counts to choose from is made unbounded, which takes fewer states.
constexpr std::uint64_t most_optional_rounds = 4;
/// Such as the cases of a letter. They stay as they are, since the scanner looks for literals.
constexpr std::uint32_t few_characters = 4;

constexpr automata::interval continuation_bytes{0x80, 0xBF};
constexpr automata::interval lead_bytes{0xC2, 0xF4};
constexpr automata::interval high_bytes{0x80, regex::last_byte};

byte_set bytes_among(std::span<const automata::interval> set, std::uint32_t last) {
  byte_set bytes;
  for (const automata::interval range : set) {
    for (std::uint32_t byte = range.first; byte <= std::min(range.last, last); ++byte)
      bytes.set(byte);
  }
  return bytes;
}

byte_set bytes_among(automata::interval range) {
  return bytes_among({&range, 1}, regex::last_byte);
}

byte_set leads_of(std::span<const automata::interval> code_points) {
  byte_set leads;
  if (code_points.empty() || code_points.back().last <= regex::last_ascii) return leads;
  for (std::uint32_t lead = lead_bytes.first; lead <= lead_bytes.last; ++lead)
    leads[lead] = overlaps(regex::code_points_led_by(lead), code_points);
  return leads;
}

/// Of a character that is one of `singles`, or else begins with one of `leads`.
pattern_measure measure_character(const byte_set& singles, const byte_set& leads) {
  constexpr double beyond_ascii = 0.03;
  static const byte_set continuations = bytes_among(continuation_bytes);
  static const auto frequencies = [] {
    std::array<double, regex::last_ascii + 1> by_byte{};
    for (std::uint32_t byte = 0; byte < by_byte.size(); ++byte)
      by_byte[byte] = usual_frequency(byte);
    const double total = std::accumulate(by_byte.begin(), by_byte.end(), 0.0);
    for (double& each : by_byte) each /= total;
    return by_byte;
  }();
  double chance = ((singles | leads) >> frequencies.size()).any() ? beyond_ascii : 0;
  for (std::uint32_t byte = 0; byte < frequencies.size(); ++byte)
    chance += singles[byte] ? frequencies[byte] : 0;
  byte_extent extent{1, 1, singles};
  if (leads.any()) extent = {singles.any() ? 1U : 2U, 4, singles | leads | continuations};
  return {1, std::min(chance, 1.0), extent};
}

bool are_few(std::span<const automata::interval> set) {
  std::uint32_t members = 0;
  for (const automata::interval range : set) members += range.size();
  return members <= few_characters;
}

}  // namespace

pattern_measure pattern_measure::then(const pattern_measure& next) const {
  return {size + next.size, chance * next.chance, extent.then(next.extent)};
}

automata::repeat_bounds wide_item::bounds(place where) const {
  const std::uint64_t room = most_item_size / std::max(body.measure.size, std::size_t{1});
  const auto rounds = static_cast<std::uint32_t>(std::min(least, room));
  if (where == place::edge) return {rounds, rounds};
  const bool is_short = most <= room && most - least <= most_optional_rounds;
  return {rounds, is_short ? static_cast<std::uint32_t>(most) : automata::unbounded};
}

byte_extent wide_item::before_edge() const {
  const std::uint64_t rounds = bounds(place::edge).min;
  return body.measure.extent.times(least - rounds, most - rounds);
}

pattern_measure wide_item::measure(place where) const {
  if (least == 1 && most == 1) return body.measure;
  const automata::repeat_bounds rounds = bounds(where);
  const pattern_measure& once = body.measure;
  const bool is_gap = rounds.max == automata::unbounded && once.extent.crosses_words();
  return {is_gap ? pattern_measure::unfit : (once.size * rounds.copies()) + 1,
          std::pow(once.chance, rounds.min),
          where == place::edge ? once.extent.times(rounds.min, rounds.min) : extent()};
}

void wide_item::append_to(std::vector<syntax::node>& nodes, place where) const {
  automata::append(nodes, body.nodes);
  if (least != 1 || most != 1) nodes.emplace_back(syntax::repeat{bounds(where)});
}

wide_item item_maker::of(syntax::character item) {
  const std::array members{automata::interval{item.value, item.value}};
  return {{{item},
           measure_character(bytes_among(members, item.utf8 ? regex::last_ascii : regex::last_byte),
                             item.utf8 ? leads_of(members) : byte_set{})}};
}

wide_item item_maker::of(syntax::set item, const regex::syntax_modes& modes) {
  const std::span<const automata::interval> members = source_[item.members];
  byte_set singles = bytes_among(members, item.utf8 ? regex::last_ascii : regex::last_byte) &
                     ~bytes_among(modes.unreadable(), regex::last_ascii);
  // Its repeats also pass bytes that are not UTF-8.
  if (item.utf8 && modes.ripgrep && regex::leaves_out_only_ascii(members))
    singles |= bytes_among(high_bytes);
  const byte_set leads = leads_of(item.utf8 ? members : source_[item.whole_characters]);
  const pattern_measure measure = measure_character(singles, leads);
  if (leads.none()) return {{{set_of(singles)}, measure}};
  if (item.utf8 && are_few(members))
    return {{{syntax::set{sets.intern(members), sets.intern({}), false, true}}, measure}};
  return {{{set_of(singles | leads), set_of(bytes_among(continuation_bytes)),
            syntax::repeat{{0, automata::unbounded}}, syntax::sequence{2}},
           measure}};
}

wide_item item_maker::rounds_of(wide_pattern body, std::uint64_t least, std::uint64_t most) {
  if (body.measure.size <= most_item_size) return {std::move(body), least, most};
  return any_text_within(body.measure.extent.times(least, most));
}

wide_item item_maker::any_text_within(const byte_extent& extent) {
  return {{{set_of(extent.bytes)}, measure_character(extent.bytes, {})}, extent.least, extent.most};
}

syntax::set item_maker::set_of(const byte_set& bytes) {
  automata::interval_list members;
  for (std::uint32_t byte = 0; byte < bytes.size(); ++byte) {
    if (bytes[byte]) members.push_back({byte, byte});
  }
  automata::coalesce(members);
  return {sets.intern(members), sets.intern({}), false, false};
}

}  // namespace vyre::scan::detail::perl
