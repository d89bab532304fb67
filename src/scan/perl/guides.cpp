#include "scan/perl/guides.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace vyre::scan::detail::perl {
namespace {

/// By instruction: the bytes from which it can come to a match, or to the end of its scope. An
/// atomic group commits there, so what follows the scope must not rule a way out.
class first_bytes {
 public:
  first_bytes(const code_image& image, std::uint32_t entry)
      : image_{image}, entry_{entry}, sets_(image.code.size() - entry) {
    for (bool grew = true; std::exchange(grew, false);) {
      for (auto at = static_cast<std::uint32_t>(image.code.size()); at-- > entry;) {
        const byte_choice found = find(at);
        grew = std::exchange(sets_[at - entry], found) != found || grew;
      }
    }
  }

  const byte_choice& operator[](std::uint32_t at) const { return sets_[at - entry_]; }

 private:
  [[nodiscard]] byte_choice find(std::uint32_t at) const {
    const instruction& own = image_.code[at];
    const first_bytes& from = *this;
    switch (own.code) {
      case opcode::byte:
        return byte_choice{}.set(own.operand);
      case opcode::one:
        return image_.first_bytes(own.operand);
      case opcode::run:
        return image_.first_bytes(own.operand) | (own.least == 0 ? from[at + 1] : byte_choice{});
      case opcode::branch:
      case opcode::leave_if_empty:
        return from[at + 1] | from[own.target];
      case opcode::jump:
        return from[own.target];
      case opcode::anchor:
        return from[at + 1] & allowed_by(image_.condition(own.operand));
      case opcode::context:
      case opcode::save:
      case opcode::copy:
        return from[at + 1];
      case opcode::enter:
        if (own.mode == std::uint8_t(scope::atomic)) return from[at + 1];
        return own.mode == std::uint8_t(scope::ahead) ? from[at + 1] & from[own.target]
                                                      : from[own.target];
      default:
        return byte_choice{}.set();
    }
  }

  // A CR and an LF may each be of two kinds.
  static byte_choice allowed_by(automata::condition when) {
    const automata::symbol_set& symbols =
        automata::symbols_of(automata::allowed_ahead(when, automata::kinds::all));
    byte_choice allowed;
    for (std::uint32_t byte = 0; byte < guide::at_end; ++byte) allowed[byte] = symbols[byte];
    return allowed.set('\n').set('\r').set(guide::at_end);
  }

  const code_image& image_;
  std::uint32_t entry_;
  std::vector<byte_choice> sets_;
};

/// An attempt from within a leading run has only some of the ways of the one before.
std::uint32_t leading_class(std::span<const instruction> code) {
  if (std::ranges::count(code, opcode::backreference, &instruction::code) != 0) return absent;
  const instruction& first = *std::ranges::find_if(
      code, [](const instruction& each) { return each.code != opcode::save || each.mode != 0; });
  return first.code == opcode::run && first.target == instruction::unbounded ? first.operand
                                                                             : absent;
}

}  // namespace

void add_guides(rule_code& rule, code_image& image) {
  const first_bytes from{image, rule.entry};
  rule.start_guide = image.add_guide(from[rule.entry]);
  rule.leading_class = leading_class(std::span{image.code}.subspan(rule.entry));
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
}

}  // namespace vyre::scan::detail::perl
