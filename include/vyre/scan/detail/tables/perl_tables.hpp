// A rule as code for a backtracking machine, which gives Perl's match: the first that the order of
// alternatives and repeats allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail::perl {

enum class opcode : std::uint8_t {
  byte,    ///< Reads `operand`.
  one,     ///< Reads a character of class `operand`.
  run,     ///< Reads from `least` to `target` of them. Its `mode` has a `run_mode` and a memo.
  branch,  ///< Goes on, and if that fails, to `target`. With `mode` it tries them the other way.
  jump,
  anchor,   ///< Tests condition `operand`.
  context,  ///< Tests class `operand` on both sides. `mode` has a bit for each outcome that passes.
  save,     ///< Writes the place to slot `operand`, if groups are wanted or `mode` is set.
  copy,     ///< From slot `target` to slot `operand`.
  leave_if_empty,  ///< Goes to `target` if slot `operand` holds the place.
  enter,           ///< A scope, after whose `leave` comes `target`. Its `mode` is a `scope`.
  leave,
  back,           ///< Steps back over `operand` bytes, or with `mode` characters.
  backreference,  ///< To group `operand`. Its `mode` is a `folding`.
  accept,
};

enum class run_mode : std::uint8_t { greedy, lazy, possessive };
enum class scope : std::uint8_t { atomic, ahead, behind, not_ahead, not_behind };
enum class folding : std::uint8_t { none, ascii, unicode };

VYRE_HOST_DEVICE constexpr bool looks_behind(scope kind) {
  return kind == scope::behind || kind == scope::not_behind;
}

/// The bit of a `context`'s mode.
VYRE_HOST_DEVICE constexpr std::uint8_t context_bit(bool behind, bool ahead) {
  return static_cast<std::uint8_t>(1U << ((behind ? 2U : 0U) + (ahead ? 1U : 0U)));
}

struct alignas(16) instruction {
  static constexpr std::uint32_t unbounded = ~std::uint32_t{0};

  opcode code;
  std::uint8_t mode = 0;
  std::uint16_t least = 0;
  std::uint32_t operand = 0;
  std::uint32_t target = 0;
  std::uint32_t guide = 0;  ///< Of a branch or a run.

  static constexpr unsigned run_mode_bits = 2;
  static constexpr std::uint32_t most_memos = UINT8_MAX >> run_mode_bits;

  [[nodiscard]] VYRE_HOST_DEVICE run_mode how_it_runs() const {
    return static_cast<run_mode>(mode & ((1U << run_mode_bits) - 1));
  }
  /// Its number from 1 on, or 0 if the run has none.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t memo() const { return mode >> run_mode_bits; }
};

/// What a run with a long count last read. Unless a match came of it, the rule fails from each of
/// those ends, so a run that begins within them needs to try only the later ones.
struct run_memo {
  std::uint32_t first;  ///< As `subject::place` gives it.
  std::int32_t bytes;
  std::uint32_t characters;

  static constexpr std::uint32_t slots = 3;
};

/// A *guide* has an entry for each byte, and one for the subject's end. It tells which ways on can
/// begin with that, so that most branches leave nothing to come back to.
struct guide {
  static constexpr std::uint32_t at_end = 256;
  static constexpr std::uint32_t entries = at_end + 1;
  static constexpr std::uint8_t goes_on = 1;
  static constexpr std::uint8_t goes_to_target = 2;
  /// In a rule's start guide, which has no target: the byte may stand just before a match.
  static constexpr std::uint8_t precedes = goes_to_target;
};

/// What a class makes of a character's first byte.
enum class verdict : std::uint8_t { refused, taken, depends };

struct character_class {
  static constexpr std::uint32_t mapped_code_points = 0x800;

  verdict by_byte[256];
  std::uint32_t bitmap[mapped_code_points / 32];  ///< For the characters of two bytes.
  std::uint32_t first_range;                      ///< The others'.
  std::uint32_t end_range;
  /// A bit for each byte beyond ASCII that it takes where there is no character of its own.
  std::uint32_t high_bytes[4];
  bool takes_only_lone_bytes;  ///< Those must then be part of no character at all.
  bool has_wide_characters;
};

struct code_point_pair {
  std::uint32_t first;
  std::uint32_t second;
};

struct rule_code {
  std::uint32_t id;
  std::uint32_t entry;
  std::uint32_t exit;  ///< Its `accept`, which is its last instruction.
  /// About the nodes of its choice graph, or 0 if it has none and can only backtrack.
  std::uint32_t graph_size;
  std::uint32_t start_guide;
  std::uint32_t start_condition;
  std::uint32_t groups;
  /// Each group's two ends, and then what only the machine needs. The memos are last.
  std::uint32_t slots;
  std::uint32_t memos;
  /// If an attempt fails, so does any that begins in a run of this class there. Or else `absent`.
  std::uint32_t leading_class;
  bool stays_in_a_line;
  bool tells_only_lines;      ///< Whether any one end in a line is as good as all.
  bool ignores_lone_returns;  ///< Whether its anchors take only the CR of a CRLF for one.

  [[nodiscard]] VYRE_HOST_DEVICE bool has_graph() const { return graph_size != 0; }
};

struct code_tables {
  const rule_code* rules;  ///< By id, and then as they were listed.
  const instruction* code;
  const std::uint8_t* guides;
  const character_class* classes;
  const code_point_pair* ranges;
  /// Bit `8 * behind + ahead` is set if it holds between symbols of those kinds.
  const std::uint64_t* conditions;
  const std::uint8_t* kinds;  ///< By symbol.
  /// Each code point that has a lesser case, with its least.
  const code_point_pair* foldings;
  std::uint32_t folding_count;
};

/// What the host needs of a rule.
struct rule_source {
  std::size_t index;  ///< In the caller's list.
  std::string name;   ///< For messages.
  std::vector<std::string> group_names;
};

class code_image;

struct compiled_code {
  table_store memory;
  code_tables tables;
  std::vector<rule_code> rules;
  std::vector<rule_source> sources;  ///< In the same order.
  /// For the graphs and DFAs, which are written only when a text needs them.
  std::shared_ptr<const code_image> image;
};

struct template_part {
  std::uint64_t first;  ///< Of its text.
  std::uint64_t size;
  std::uint32_t group;  ///< It follows the text, unless it is `absent`.
};

struct template_tables {
  const std::uint64_t* first_parts;  ///< By rule, and then their number.
  const template_part* parts;
  const std::uint8_t* text;
};

struct compiled_templates {
  table_store memory;
  template_tables tables;
  bool read_groups;  ///< Other than the whole match.
};

/// A program that has only the syntax trees, which may hold all of Perl's syntax.
[[nodiscard]] program parse_rules(std::span<const rule> rules);

/// `index` is the rule's in the list that was parsed.
[[nodiscard]] std::span<const std::string> group_names(const program& parsed, std::size_t index);

[[nodiscard]] compiled_code write_code(const program& parsed, uploader device);

/// One for each rule in the caller's list, or one for all.
[[nodiscard]] compiled_templates write_templates(const compiled_code& code,
                                                 std::span<const std::string> templates,
                                                 uploader device);

[[noreturn]] void refuse_backtracking(const std::string& rule_name,
                                      std::optional<std::uint32_t> record, std::uint64_t start);

}  // namespace vyre::scan::detail::perl
