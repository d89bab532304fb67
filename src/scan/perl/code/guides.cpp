#include "scan/perl/code/guides.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace vyre::scan::detail::perl {
namespace {

/// A set of bytes for each instruction of the image's last rule.
class byte_sets {
 public:
  /// The least sets for which `find(sets, at)` gives each one back.
  template <class Find>
  byte_sets(const code_image& image, std::uint32_t entry, Find find)
      : entry_{entry}, sets_(image.code.size() - entry) {
    for (bool grew = true; std::exchange(grew, false);) {
      for (auto at = static_cast<std::uint32_t>(image.code.size()); at-- > entry;) {
        const byte_choice found = find(*this, at);
        grew = std::exchange(sets_[at - entry], found) != found || grew;
      }
    }
  }

  const byte_choice& operator[](std::uint32_t at) const { return sets_[at - entry_]; }

 private:
  std::uint32_t entry_;
  std::vector<byte_choice> sets_;
};

/// A CR and an LF may each be of two kinds, so they are always among them.
byte_choice bytes_of(automata::kind_set kinds) {
  const automata::symbol_set& symbols = automata::symbols_of(kinds);
  byte_choice bytes;
  for (std::uint32_t byte = 0; byte < guide::at_end; ++byte) bytes[byte] = symbols[byte];
  return bytes.set('\n').set('\r').set(guide::at_end);
}

automata::kind_set kinds_of(const byte_choice& bytes) {
  automata::kind_set kinds = bytes[guide::at_end] ? automata::kinds::text_edge : 0;
  for (std::uint32_t byte = 0; byte < guide::at_end; ++byte)
    kinds |= bytes[byte] ? automata::kind_of(byte) : 0;
  if (bytes['\n']) kinds |= automata::kinds::newline;
  return bytes['\r'] ? kinds | automata::kinds::other : kinds;
}

/// For an instruction that neither reads nor tests a byte of its own. An atomic group commits at
/// its end, so what follows a scope must not rule out a way through it.
byte_choice passed_on(const byte_sets& sets, std::uint32_t at, const instruction& own) {
  switch (own.code) {
    case opcode::branch:
    case opcode::leave_if_empty:
      return sets[at + 1] | sets[own.target];
    case opcode::jump:
      return sets[own.target];
    case opcode::context:
    case opcode::save:
    case opcode::copy:
      return sets[at + 1];
    case opcode::enter:
      if (own.mode == std::uint8_t(scope::atomic)) return sets[at + 1];
      return own.mode == std::uint8_t(scope::ahead) ? sets[at + 1] & sets[own.target]
                                                    : sets[own.target];
    default:
      return byte_choice{}.set();
  }
}

/// The bytes from which an instruction can come to a match, or to the end of its scope.
struct find_first_bytes {
  const code_image& image;

  byte_choice operator()(const byte_sets& from, std::uint32_t at) const {
    const instruction& own = image.code[at];
    switch (own.code) {
      case opcode::byte:
        return byte_choice{}.set(own.operand);
      case opcode::one:
        return image.first_bytes(own.operand);
      case opcode::run:
        return image.first_bytes(own.operand) | (own.least == 0 ? from[at + 1] : byte_choice{});
      case opcode::anchor:
        return from[at + 1] & bytes_of(automata::allowed_ahead(image.condition(own.operand),
                                                               automata::kinds::all));
      default:
        return passed_on(from, at, own);
    }
  }
};

/// The bytes that may stand just before it, if it is to get there.
struct find_preceding_bytes {
  const code_image& image;
  const byte_sets& from;

  byte_choice operator()(const byte_sets& before, std::uint32_t at) const {
    const instruction& own = image.code[at];
    if (own.code == opcode::anchor) {
      return before[at + 1] &
             bytes_of(automata::allowed_behind(image.condition(own.operand), kinds_of(from[at])));
    }
    const byte_choice passed = passed_on(before, at, own);
    if (own.code == opcode::context) return passed & allowed_by_context(own, from[at]);
    return own.code == opcode::enter && own.mode == std::uint8_t(scope::behind)
               ? passed & last_of_lookbehind(at)
               : passed;
  }

 private:
  /// Beyond ASCII, one byte does not tell what character ends with it.
  [[nodiscard]] byte_choice allowed_by_context(const instruction& own,
                                               const byte_choice& ahead) const {
    const std::array<byte_choice, 2> by_outcome{~image.certain_bytes(own.operand),
                                                image.first_bytes(own.operand)};
    byte_choice allowed = bytes_of(automata::kinds::beyond_ascii);
    for (const bool is_behind : {false, true}) {
      for (const bool is_ahead : {false, true}) {
        if ((own.mode & context_bit(is_behind, is_ahead)) != 0 &&
            (by_outcome[is_ahead ? 1 : 0] & ahead).any())
          allowed |= by_outcome[is_behind ? 1 : 0];
      }
    }
    return allowed;
  }

  [[nodiscard]] byte_choice last_of_lookbehind(std::uint32_t enter) const {
    const auto body = std::span{image.code}.first(image.code[enter].target - 1).subspan(enter + 1);
    const bool has_one_way = std::ranges::count(body, opcode::branch, &instruction::code) == 0;
    return has_one_way && body.back().code == opcode::byte ? byte_choice{}.set(body.back().operand)
                                                           : byte_choice{}.set();
  }
};

/// An attempt from within a leading run has only some of the ways of the one before.
std::uint32_t leading_class(std::span<const instruction> code) {
  const instruction& first = *std::ranges::find_if(
      code, [](const instruction& each) { return each.code != opcode::save || each.mode != 0; });
  return first.code == opcode::run && first.target == instruction::unbounded ? first.operand
                                                                             : absent;
}

/// A long count makes a graph dear, so its run gets a memo if what follows depends only on where it
/// ends: it must be in no scope and no loop, and after no test for an empty match.
void add_memos(rule_code& rule, std::uint32_t lead, std::span<instruction> code) {
  constexpr std::uint32_t least_count = 64;
  if (code[lead].code == opcode::save && code[lead].mode != 0) return;
  std::uint32_t enclosed_from = rule.exit;
  for (std::uint32_t at = rule.exit; at-- > lead && rule.memos < instruction::most_memos;) {
    instruction& own = code[at];
    if (own.code == opcode::leave || (own.code == opcode::branch && own.target <= at))
      enclosed_from = std::min(enclosed_from, own.target);
    const std::uint32_t count = own.target == instruction::unbounded ? own.least : own.target;
    if (own.code != opcode::run || at >= enclosed_from || count < least_count) continue;
    own.mode |= static_cast<std::uint8_t>(++rule.memos << instruction::run_mode_bits);
    rule.slots += run_memo::slots;
  }
}

}  // namespace

void add_guides(rule_code& rule, std::uint32_t lead, code_image& image) {
  const byte_sets from{image, rule.entry, find_first_bytes{image}};
  const byte_sets before{image, rule.entry, find_preceding_bytes{image, from}};
  rule.start_guide = image.add_guide(from[rule.entry], before[rule.entry]);
  const auto body = std::span{image.code}.subspan(lead);
  // With a backreference, one attempt's failure tells nothing of another's.
  const bool refers_back = std::ranges::count(body, opcode::backreference, &instruction::code) != 0;
  rule.leading_class = refers_back ? absent : leading_class(body);
  // A run of characters passes the starts within them.
  if (rule.leading_class != absent && image.is_wide(rule.leading_class) &&
      (automata::allowed_ahead(image.condition(rule.start_condition), automata::kinds::lead) &
       automata::kinds::continuation) != 0)
    rule.leading_class = absent;
  rule.stays_in_a_line = true;
  for (std::uint32_t at = rule.entry; at < image.code.size(); ++at) {
    instruction& own = image.code[at];
    const bool reads =
        own.code == opcode::byte || own.code == opcode::one || own.code == opcode::run;
    if (reads && (own.code == opcode::byte ? from[at] : image.first_bytes(own.operand))['\n'])
      rule.stays_in_a_line = false;
    if (own.code == opcode::branch) own.guide = image.add_guide(from[at + 1], from[own.target]);
    if (own.code != opcode::run) continue;
    own.guide = image.add_guide(from[at + 1]);
    // Giving a character back would not help what follows.
    if (own.least == own.target || (image.first_bytes(own.operand) & from[at + 1]).none())
      own.mode = std::uint8_t(run_mode::possessive);
  }
  if (!refers_back) add_memos(rule, lead, image.code);
}

}  // namespace vyre::scan::detail::perl
