#include "scan/perl/code/code_image.hpp"

#include <algorithm>
#include <bit>

#include <vyre/parallel/bitset.hpp>

#include "regex/utf8.hpp"

namespace vyre::scan::detail::perl {
namespace {

using automata::interval;

void set_bit(std::span<std::uint32_t> words, std::uint32_t bit) {
  words[vyre::detail::word_of(bit)] |= vyre::detail::bit_of(bit);
}

verdict verdict_on(std::uint32_t byte, const class_members& members) {
  const bool is_member = automata::overlaps({byte, byte}, members.bytes);
  if (vyre::detail::announced_bytes(byte) > 1 &&
      automata::overlaps(regex::code_points_led_by(byte), members.characters))
    return verdict::depends;
  if (!is_member) return verdict::refused;
  const bool depends = byte > regex::last_ascii ? members.takes_only_lone_bytes
                                                : byte == '\r' && members.stops_at_crlf;
  return depends ? verdict::depends : verdict::taken;
}

template <class T>
std::vector<T> end_to_end(const vyre::detail::basic_interner<T>& items) {
  std::vector<T> all;
  for (std::uint32_t index = 0; index < items.size(); ++index) automata::append(all, items[index]);
  return all;
}

}  // namespace

std::uint32_t code_image::add_class(const class_members& members) {
  automata::interval_list key{
      {static_cast<std::uint32_t>(members.bytes.size()),
       (members.takes_only_lone_bytes ? 1U : 0U) + (members.stops_at_crlf ? 2U : 0U)}};
  automata::append(key, members.bytes);
  automata::append(key, members.characters);
  const std::uint32_t index = class_keys_.intern(key);
  if (index < classes_.size()) return index;

  character_class& added = classes_.emplace_back();
  byte_choice& firsts = first_bytes_.emplace_back();
  for (std::uint32_t byte = 0; byte <= regex::last_byte; ++byte) {
    added.by_byte[byte] = verdict_on(byte, members);
    firsts[byte] = added.by_byte[byte] != verdict::refused;
    if (byte > regex::last_ascii && automata::overlaps({byte, byte}, members.bytes))
      set_bit(added.high_bytes, byte - regex::last_ascii - 1);
  }
  added.first_range = static_cast<std::uint32_t>(ranges_.size());
  for (const interval range : members.characters) {
    for (std::uint32_t each = range.first; each <= range.last && each < added.mapped_code_points;
         ++each)
      set_bit(added.bitmap, each);
    if (range.last >= added.mapped_code_points) ranges_.push_back({range.first, range.last});
  }
  added.end_range = static_cast<std::uint32_t>(ranges_.size());
  added.takes_only_lone_bytes = members.takes_only_lone_bytes;
  added.has_wide_characters = !members.characters.empty();
  members_.push_back(members);
  return index;
}

byte_choice code_image::certain_bytes(std::uint32_t class_index) const {
  byte_choice certain;
  for (std::uint32_t byte = 0; byte <= regex::last_byte; ++byte)
    certain[byte] = classes_[class_index].by_byte[byte] == verdict::taken;
  return certain;
}

std::uint32_t code_image::add_condition(automata::condition when) {
  return conditions_.intern(std::span<const automata::condition>{&when, 1});
}

std::uint32_t code_image::add_guide(const byte_choice& goes_on, const byte_choice& goes_to_target) {
  std::array<std::uint8_t, guide::entries> ways{};
  for (std::uint32_t entry = 0; entry < guide::entries; ++entry)
    ways[entry] =
        (goes_on[entry] ? guide::goes_on : 0) | (goes_to_target[entry] ? guide::goes_to_target : 0);
  return guides_.intern(ways) * guide::entries;
}

void code_image::add_foldings() {
  if (!foldings_.empty()) return;
  for (const auto& run : regex::unicode_tables::case_runs) {
    for (std::uint32_t each = run.first; each <= run.last; ++each) {
      automata::interval_list cases{{each, each}};
      regex::case_closure{cases[0], regex::last_code_point}.append_to(cases);
      const std::uint32_t least = std::ranges::min(cases, {}, &interval::first).first;
      if (least < each) foldings_.push_back({each, least});
    }
  }
}

code_tables code_image::upload(table_store& memory, uploader device) const {
  std::vector<std::uint8_t> kinds(symbol_count);
  for (unsigned symbol = 0; symbol < symbol_count; ++symbol)
    kinds[symbol] = static_cast<std::uint8_t>(std::countr_zero(automata::kind_of(symbol)));
  const auto keep = [&](const auto& table) { return memory.keep(device, table); };
  return {keep(rules),    keep(code),      keep(end_to_end(guides_)),
          keep(classes_), keep(ranges_),   keep(end_to_end(conditions_)),
          keep(kinds),    keep(foldings_), static_cast<std::uint32_t>(foldings_.size())};
}

}  // namespace vyre::scan::detail::perl
