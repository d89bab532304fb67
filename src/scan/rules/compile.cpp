// From a list of rules to an NFA for each id, in two passes. The first checks and sizes every rule,
// so that a bad or oversized list is refused before any NFA takes memory.
#include <utility>

#include <vyre/scan/program.hpp>

#include "automata/build.hpp"
#include "scan/perl/code/code_writer.hpp"
#include "scan/rules/compiled_rules.hpp"
#include "scan/rules/ends_only.hpp"

namespace vyre::scan {
namespace detail {
namespace {

class rule_compiler {
 public:
  rule_compiler(const rule_group& group, bool lines_only)
      : out_{group.list, group.encoding, group.indices.size()},
        list_{*group.list},
        characters_{out_.characters()},
        is_coded_(list_.rules.size()) {
    out_.lines_only = lines_only;
  }

  [[nodiscard]] compiled_rules compile(const index_list& indices) && {
    std::vector<bool> single_match(list_.rules.size());  // As the first rule with the same id.
    for (index_list& own : list_.by_id(indices)) {
      const rule& first = list_.rules[own[0]];
      const bool is_single = first.flags.find('H') != std::string::npos;
      for (const std::size_t index : own) single_match[index] = is_single;
      out_.ids.push_back(first.id);
      if (is_single) out_.single_match_ids.push_back(first.id);
      if (list_.have_perl_syntax(own)) {
        for (const std::size_t index : own) is_coded_[index] = true;
        append(out_.coded, own);
      }
      out_.by_rank.push_back({std::move(own), is_single, {}});
    }
    for (const std::size_t index : indices)
      noting_refusal([&] { check(index, single_match[index]); });
    throw_refusals();
    size_ = {};
    for (id_rules& own : out_.by_rank) {
      if (!is_coded_[own.indices[0]]) noting_refusal([&] { own.ends = build(own.indices, false); });
    }
    throw_refusals();
    return std::move(out_);
  }

 private:
  struct program_size {
    std::size_t positions = 0;
    std::size_t follow_ranges = 0;
  };

  template <class Step>
  void noting_refusal(Step step) {
    try {
      step();
    } catch (const pattern_error& fault) {
      refusals_.push_back(list_.at_rule(fault, current_));
    }
  }

  void throw_refusals() {
    if (!refusals_.empty()) throw error{std::move(refusals_)};
  }

  /// Past a limit of the whole program it stops, since the later rules could take long to size.
  void grow(std::size_t positions, std::size_t follow_ranges) {
    const auto require = [&](std::size_t total, std::size_t limit, const char* units) {
      if (total <= limit) return;
      throw_refusals();
      throw list_.at_rule(
          size_error("the rules up to this one need", limit, units,
                     "lower their repeat counts, or compile them as several programs"),
          current_);
    };
    require(size_.positions += positions, regex::limits::program_positions, "positions");
    require(size_.follow_ranges += follow_ranges, regex::limits::program_follow_ranges,
            "follow ranges");
  }

  [[nodiscard]] expression pattern(std::size_t index) {
    current_ = index;
    expression lowered = list_.lower(index, *characters_);
    if (out_.lines_only) reduce_to_lines(lowered, list_.tree(index).flags.modes);
    shrink_leading_repeats(lowered);
    return lowered;
  }

  void check(std::size_t index, bool single_match) {
    current_ = index;
    if (list_.tree(index).flags.single_match != single_match) {
      throw pattern_error{errc::invalid_argument, pattern_error::no_column,
                          "some rules with this id have flag H and some do not",
                          "give H to all of them or to none"};
    }
    if (is_coded_[index]) return perl::check_for_ends(list_.tree(index), list_.sets());
    const expression lowered = pattern(index);
    grow(lowered.top().positions, count_follow_ranges(lowered));
  }

  nfa build(const index_list& indices, bool look_ahead) {
    const program_size size_before = size_;
    nfa whole;
    for (const std::size_t index : indices) {
      nfa branch =
          without_edges_into_starts(resolve_assertions(build_nfa(pattern(index)), look_ahead));
      if (branch.looks_ahead && !look_ahead && whole.size() != 0) {
        // The earlier rules must delay their accepts too.
        size_ = size_before;
        return build(indices, true);
      }
      look_ahead = look_ahead || branch.looks_ahead;
      // Resolving assertions can add to the sizes that the first pass counted.
      grow(branch.size(), branch.follow_ranges.size());
      add_alternative(whole, std::move(branch));
    }
    return whole;
  }

  compiled_rules out_;
  parsed_rules& list_;
  std::shared_ptr<regex::character_encoding> characters_;
  std::vector<bool> is_coded_;
  std::size_t current_ = 0;  // The rule at which an error is laid.
  program_size size_;
  std::vector<error> refusals_;
};

}  // namespace

program compile_group(const rule_group& group, bool lines_only) {
  return program{
      std::make_shared<compiled_rules>(rule_compiler{group, lines_only}.compile(group.indices))};
}

const alphabet* alphabet_of(const program& rules) {
  const auto& encoding = rules.contents().encoding;
  return encoding ? &encoding->codes : nullptr;
}

}  // namespace detail

program compile(std::span<const rule> rules) {
  const auto list = std::make_shared<detail::parsed_rules>(rules);
  return detail::compile_group({list, list->all()});
}

std::size_t program::rule_count() const {
  return contents_->rule_count;
}
std::span<const std::uint32_t> program::ids() const {
  return contents_->ids;
}
std::span<const rule> program::source() const {
  return contents_->list->rules;
}
bool program::has_perl_syntax() const {
  return !contents_->coded.empty();
}
std::span<const std::uint32_t> program::single_match_ids() const {
  return contents_->single_match_ids;
}

}  // namespace vyre::scan
