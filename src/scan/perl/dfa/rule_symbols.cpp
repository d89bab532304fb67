#include "scan/perl/dfa/rule_symbols.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <vyre/core/detail/interner.hpp>

#include "scan/alphabet/code_table.hpp"

namespace vyre::scan::detail::perl {
namespace {

bool has_class(const instruction& own) {
  return own.code == opcode::one || own.code == opcode::run || own.code == opcode::context;
}

/// One instruction for each distinct test of a letter.
std::vector<instruction> distinct_tests(std::span<const instruction> code) {
  vyre::detail::interner keys;
  std::vector<instruction> tests;
  for (const instruction& own : code) {
    if (!has_class(own) && own.code != opcode::byte && own.code != opcode::anchor) continue;
    const std::array<std::uint32_t, 3> key{static_cast<std::uint32_t>(own.code),
                                           own.code == opcode::context ? own.mode : 0U,
                                           own.operand};
    if (keys.intern(key) == tests.size()) tests.push_back(own);
  }
  return tests;
}

std::uint32_t kind_number(unsigned symbol) {
  return static_cast<std::uint32_t>(std::countr_zero(automata::kind_of(symbol)));
}

}  // namespace

rule_symbols::rule_symbols(const code_image& image, const rule_code& rule)
    : by_letter(letter::count, stray), image_{image}, facts_(1) {
  const std::vector<instruction> tests =
      distinct_tests(std::span{image.code}.first(rule.exit).subspan(rule.entry));
  const std::vector<std::uint32_t> code_points = assign_codes(tests);
  vyre::detail::interner outcomes;
  const auto add = [&](std::uint32_t read, const facts& own) {
    std::vector<std::uint32_t> key;
    for (const instruction& test : tests) {
      if (has_class(test)) key.push_back(is_in(own, test.operand) ? 1 : 0);
      if (test.code == opcode::byte) key.push_back(own.byte == test.operand ? 1 : 0);
      if (test.code == opcode::anchor) key.push_back(8 * own.kind_behind + own.kind_ahead);
    }
    by_letter[read] = static_cast<std::uint16_t>(1 + outcomes.intern(key));
    if (by_letter[read] == facts_.size()) facts_.push_back(own);
  };
  const auto add_byte = [&](std::uint32_t read, std::uint32_t byte, unsigned like) {
    add(read, {byte, absent, read == letter::return_of_crlf, kind_number(like), kind_number(like)});
  };
  for (std::uint32_t byte = 0; byte < (reads_characters ? 0x80U : 0x100U); ++byte)
    add_byte(byte, byte, byte == '\r' && rule.ignores_lone_returns ? ' ' : byte);
  add_byte(letter::return_of_crlf, '\r', '\r');
  add_byte(letter::last_newline, '\n', final_newline);
  add_byte(letter::edge, absent, text_end);
  // An anchor sees a character's lead byte ahead of it, and a continuation byte behind it.
  for (std::uint32_t code = 0; code < code_points.size(); ++code)
    add(0x80 + code, {absent, code_points[code], false, kind_number(0xC0), kind_number(0x80)});
  merge_behind(tests);
}

// Returns a code point for each code. A rule that reads both characters and the bytes within them
// gets none.
std::vector<std::uint32_t> rule_symbols::assign_codes(std::span<const instruction> tests) {
  code_table table;
  bool reads_within = false;
  for (const instruction& test : tests) {
    if (test.code == opcode::byte) reads_within |= test.operand > regex::last_ascii;
    if (!has_class(test)) continue;
    const class_members& members = image_.members(test.operand);
    reads_characters |= members.takes_only_lone_bytes || !members.characters.empty();
    reads_within |= !members.takes_only_lone_bytes &&
                    automata::overlaps({regex::last_ascii + 1, regex::last_byte}, members.bytes);
    table.refine(members.characters);
  }
  if (!reads_characters || reads_within || !table.fits()) return {};
  characters = table.make_alphabet();
  return table.samples();
}

void rule_symbols::merge_behind(std::span<const instruction> tests) {
  vyre::detail::basic_interner<std::uint8_t> outcomes;
  std::vector<std::uint16_t> firsts;
  behind_.assign(count(), stray);
  for (std::uint16_t symbol = stray + 1; symbol < count(); ++symbol) {
    std::vector<std::uint8_t> key;
    for (const instruction& test : tests) {
      if (test.code == opcode::context) key.push_back(is_in(symbol, test.operand) ? 1 : 0);
      if (test.code == opcode::anchor) {
        key.push_back(static_cast<std::uint8_t>(image_.condition(test.operand) >>
                                                8 * facts_[symbol].kind_behind));
      }
    }
    const std::uint32_t number = outcomes.intern(key);
    if (number == firsts.size()) firsts.push_back(symbol);
    behind_[symbol] = firsts[number];
  }
}

bool rule_symbols::is_in(const facts& own, std::uint32_t class_index) const {
  const class_members& members = image_.members(class_index);
  if (own.code_point != absent)
    return automata::overlaps({own.code_point, own.code_point}, members.characters);
  return automata::overlaps({own.byte, own.byte}, members.bytes) &&
         !(own.begins_crlf && members.stops_at_crlf);
}

bool rule_symbols::is_in(std::uint16_t symbol, std::uint32_t class_index) const {
  return is_in(facts_[symbol], class_index);
}

bool rule_symbols::passes(const instruction& test, std::uint16_t behind,
                          std::uint16_t ahead) const {
  if (test.code == opcode::context)
    return (test.mode & context_bit(is_in(behind, test.operand), is_in(ahead, test.operand))) != 0;
  const std::uint32_t bit = 8 * facts_[behind].kind_behind + facts_[ahead].kind_ahead;
  return (image_.condition(test.operand) >> bit & 1U) != 0;
}

}  // namespace vyre::scan::detail::perl
