// Parses the rules once to learn their sets, divides the code points into the cells that no set
// cuts, and compiles the rules with a code for each cell.
#include <vyre/scan/alphabet/alphabet.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <vyre/core/interner.hpp>
#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/named_classes.hpp>
#include <vyre/scan/rule_parser.hpp>

namespace vyre::scan::detail {
namespace {

using namespace regex::detail;

constexpr std::uint32_t first_code = 0x80;
/// Where words matter, the codes below this are those of their characters, so that a code's kind
/// tells.
constexpr std::uint32_t first_other_code = 0xC0;
constexpr std::size_t most_cells = alphabet::stray_byte - first_code;

bool has(std::span<const interval> set, std::uint32_t code_point) {
  return overlaps({code_point, code_point}, set);
}

/// The code points beyond ASCII, as runs that each lie in one cell.
class partition {
 public:
  struct run {
    std::uint32_t last;
    std::uint32_t cell;
  };

  [[nodiscard]] std::span<const run> runs() const { return runs_; }
  /// By cell, its lowest code point.
  [[nodiscard]] std::span<const std::uint32_t> samples() const { return samples_; }

  /// Cuts each cell into its members of `set` and the others.
  void refine(std::span<const interval> set) {
    constexpr std::uint32_t unseen = ~0U;
    std::vector<std::uint32_t> numbers(2 * samples_.size(), unseen);
    samples_.clear();
    std::uint32_t first = beyond_ascii.first;
    for (const run old : std::exchange(runs_, {})) {
      while (first <= old.last) {
        while (!set.empty() && set[0].last < first) set = set.subspan(1);
        const bool inside = !set.empty() && set[0].first <= first;
        const std::uint32_t limit = set.empty() ? old.last
                                    : inside    ? set[0].last
                                                : set[0].first - 1;
        std::uint32_t& number = numbers[(2 * old.cell) + (inside ? 1 : 0)];
        if (number == unseen) {
          number = static_cast<std::uint32_t>(samples_.size());
          samples_.push_back(first);
        }
        runs_.push_back({std::min(limit, old.last), number});
        first = runs_.back().last + 1;
      }
    }
  }

 private:
  std::vector<run> runs_{{last_code_point, 0}};
  std::vector<std::uint32_t> samples_{beyond_ascii.first};
};

/// An encoding that only takes notes.
class survey final : public character_encoding {
 public:
  explicit survey(std::span<const rule> rules) {
    for (const rule& each : rules) {
      if (!is_possible()) return;
      try {
        read(each);
      } catch (const pattern_error&) {
        continue;  // The compiler reports it.
      }
    }
  }

  [[nodiscard]] const partition& cells() const { return cells_; }
  [[nodiscard]] bool has_word_edges() const { return has_word_edges_; }
  [[nodiscard]] bool is_possible() const {
    return !reads_bytes_ && cells_.samples().size() <= most_cells;
  }
  /// Rewriting the text is a pass over it, which a few letters in either case are not worth.
  [[nodiscard]] bool gains() const { return has_word_edges_ || weight_ >= large_set_weight; }

  node_id add_character(syntax_tree& tree, std::span<const interval> set) override {
    weight_ += weight_of(set);
    note(set);
    return tree.add_symbols(byte_symbols(set, last_ascii).set(first_code));
  }

  node_id add_lenient_run(syntax_tree& tree, std::span<const interval> set,
                          std::uint32_t min) override {
    const node_id run =
        tree.add_repeat(tree.add_symbols(symbol_set{}.set(first_code)), {min, unbounded});
    // Its item was weighed as a class, but `.*` is as small over bytes.
    if (min <= 1 && includes(set, {&beyond_ascii, 1})) weight_ -= large_set_weight;
    return run;
  }

  node_id add_byte(syntax_tree& tree, std::span<const interval> set) override {
    reads_bytes_ = reads_bytes_ || overlaps({first_code, last_byte}, set);
    return character_encoding::add_byte(tree, set);
  }

  kind_set word_kinds() override {
    if (!std::exchange(has_word_edges_, true)) note(unicode_word_characters());
    return kinds::word;
  }

 private:
  static constexpr std::uint64_t large_set_weight = 64;

  static std::uint64_t weight_of(std::span<const interval> set) {
    constexpr std::uint32_t all_cases = unicode_tables::longest_case_cycle;
    std::uint32_t members = 0;
    for (const interval range : set) members += range.last - range.first + 1;
    return members == 1 ? 0 : members <= all_cases ? 1 : large_set_weight;
  }

  void read(const rule& source) {
    const expression parsed = parse_rule(source, *this);
    const syntax_modes modes = flags_of(source).modes;
    // Hyperscan says by bytes where an empty match may stand.
    const condition before_high_byte = between(kinds::all, kinds::beyond_ascii);
    const bool is_empty_there = (parsed.tree[parsed.root].empty & before_high_byte) != never;
    reads_bytes_ = reads_bytes_ || (is_empty_there && !(modes.ripgrep && modes.utf8));
  }

  void note(std::span<const interval> set) {
    set = intervals_from(set, beyond_ascii.first);
    const std::uint32_t known = sets_.size();
    if (sets_.intern(set) == known && is_possible()) cells_.refine(set);
  }

  vyre::detail::basic_interner<interval> sets_;
  partition cells_;
  std::uint64_t weight_ = 0;
  bool has_word_edges_ = false;
  bool reads_bytes_ = false;
};

class code_encoding final : public character_encoding {
 public:
  explicit code_encoding(const survey& notes) : cells_{notes.cells()} {
    std::uint32_t next = first_code;
    std::uint32_t next_other = first_other_code;
    for (const std::uint32_t sample : cells_.samples()) {
      const bool is_other = notes.has_word_edges() && !has(unicode_word_characters(), sample);
      codes_.push_back(static_cast<std::uint8_t>(is_other ? next_other++ : next++));
    }
    fits_ =
        next_other <= alphabet::stray_byte && (!notes.has_word_edges() || next <= first_other_code);
  }

  [[nodiscard]] bool fits() const { return fits_; }

  [[nodiscard]] alphabet table() const {
    std::vector<std::uint8_t> flat(beyond_ascii.first);
    flat.reserve(last_code_point + 1);
    for (const partition::run run : cells_.runs()) flat.resize(run.last + 1, codes_[run.cell]);
    alphabet made;
    vyre::detail::basic_interner<std::uint8_t> blocks;
    for (std::size_t first = 0; first < flat.size(); first += alphabet::block_size) {
      const auto block = std::span{flat}.subspan(first, alphabet::block_size);
      const std::uint32_t known = blocks.size();
      made.block_of.push_back(static_cast<std::uint16_t>(blocks.intern(block)));
      if (made.block_of.back() == known)
        made.codes.insert(made.codes.end(), block.begin(), block.end());
    }
    return made;
  }

  node_id add_character(syntax_tree& tree, std::span<const interval> set) override {
    return tree.add_symbols(symbols_for(set));
  }

  node_id add_lenient_run(syntax_tree& tree, std::span<const interval> set,
                          std::uint32_t min) override {
    return tree.add_repeat(tree.add_symbols(symbols_for(set).set(alphabet::stray_byte)),
                           {min, unbounded});
  }

  kind_set word_kinds() override { return kinds::word | kind_of(first_code); }

 private:
  [[nodiscard]] symbol_set symbols_for(std::span<const interval> set) const {
    symbol_set symbols = byte_symbols(set, last_ascii);
    for (std::size_t cell = 0; cell < codes_.size(); ++cell) {
      symbols[codes_[cell]] = has(set, cells_.samples()[cell]);
    }
    return symbols;
  }

  partition cells_;
  std::vector<std::uint8_t> codes_;  // By cell.
  bool fits_;
};

}  // namespace

coded_program compile_for_codes(std::span<const rule> rules, bool lines_only) {
  const auto may_be_unicode = [](const rule& each) {
    return each.flags.find('8') != std::string::npos || each.pattern.starts_with("(*UTF");
  };
  if (rules.size() <= regex::limits::rules && std::ranges::any_of(rules, may_be_unicode)) {
    if (const survey notes{rules}; notes.is_possible() && notes.gains()) {
      const auto codes = std::make_shared<code_encoding>(notes);
      if (codes->fits()) return {compile_with(rules, {codes, lines_only}), codes->table()};
    }
  }
  return {compile_with(rules, {.lines_only = lines_only}), std::nullopt};
}

}  // namespace vyre::scan::detail
