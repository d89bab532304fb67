#include "scan/perl/code/code_writer.hpp"

#include <array>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <vyre/regex/limits.hpp>

#include "scan/perl/code/class_writer.hpp"
#include "scan/perl/code/graph_size.hpp"
#include "scan/perl/code/guides.hpp"
#include "scan/perl/code/tree_shapes.hpp"

namespace vyre::scan::detail::perl {
namespace {

namespace syntax = regex::syntax;
using namespace automata;

template <class Mode>
constexpr std::uint8_t mode_of(Mode value) {
  return static_cast<std::uint8_t>(value);
}

constexpr std::uint8_t word_ahead = context_bit(false, true) | context_bit(true, true);
constexpr std::uint8_t word_behind = context_bit(true, false) | context_bit(true, true);

constexpr std::uint8_t context_of(syntax::word_edge::kind which) {
  constexpr std::array by_kind{word_behind ^ word_ahead,
                               ~(word_behind ^ word_ahead),
                               ~word_behind & word_ahead,
                               word_behind & ~word_ahead,
                               ~word_behind,
                               ~word_ahead};
  return mode_of(by_kind[static_cast<std::size_t>(which)]);
}

class code_writer {
 public:
  code_writer(const regex::syntax_tree& tree, const regex::set_pool& sets, code_image& image)
      : tree_{tree},
        modes_{tree.flags.modes},
        shapes_{tree, sets},
        classes_{modes_, sets, image},
        image_{image},
        entry_{static_cast<std::uint32_t>(image.code.size())},
        slots_{2 * groups()} {
    for (const syntax::node& each : tree.nodes) {
      if (const auto* reference = std::get_if<syntax::backreference>(&each))
        referenced_.insert(reference->number);
    }
  }

  void write(std::uint32_t id, bool lines_only) && {
    using edge = syntax::word_edge::kind;
    const auto root = static_cast<std::uint32_t>(tree_.nodes.size() - 1);
    const bool moves_empty_matches = lines_only && shapes_[root].may_be_empty;
    const std::uint32_t start_slot = moves_empty_matches ? slots_++ : 0;
    if (moves_empty_matches) emit({.code = opcode::save, .mode = 1, .operand = start_slot});
    // By lines it is all one whether a match is empty.
    const std::uint32_t lead = modes_.by_line ? here() : entry_;
    if (modes_.whole_line) add(syntax::anchor{modes_.crlf ? at_crlf_line_start : at_line_start});
    if (modes_.whole_word) add(syntax::word_edge{edge::start_half, modes_.utf8 && modes_.ripgrep});
    add_node(root);
    if (modes_.whole_word) add(syntax::word_edge{edge::end_half, modes_.utf8 && modes_.ripgrep});
    if (modes_.whole_line) add(syntax::line_end{});
    if (moves_empty_matches) add_byte_if_empty(start_slot);

    rule_code rule{};
    rule.id = id;
    rule.entry = entry_;
    rule.exit = emit({opcode::accept});
    rule.start_condition = image_.add_condition(start_condition());
    rule.groups = groups();
    rule.slots = slots_;
    rule.ignores_lone_returns = modes_.by_line && !modes_.ripgrep;
    append(image_.code, code_);
    add_guides(rule, lead, image_);
    rule.tells_only_lines = lines_only && (modes_.by_line || rule.stays_in_a_line);
    rule.graph_size = graph_size(rule, image_.code);
    image_.rules.push_back(rule);
  }

 private:
  /// A group adds a few levels to the tree, and in ripgrep's syntax so does a repeat of a repeat.
  static constexpr std::size_t most_depth = 8 * regex::limits::nesting;

  [[nodiscard]] std::uint32_t groups() const {
    return static_cast<std::uint32_t>(tree_.group_names.size());
  }

  [[nodiscard]] condition start_condition() const {
    condition in_text = modes_.utf8 ? at_character_boundary : always;
    if (modes_.utf8 && modes_.ripgrep) in_text = ~inside_utf8_character;
    return modes_.by_line ? in_text & in_a_line & ~inside_crlf : in_text;
  }

  [[nodiscard]] std::uint32_t here() const {
    return entry_ + static_cast<std::uint32_t>(code_.size());
  }

  std::uint32_t emit(const instruction& made) {
    code_.push_back(made);
    return here() - 1;
  }

  void aim_here(std::uint32_t source) { code_[source - entry_].target = here(); }

  void add_node(std::uint32_t node) {
    if (++written_nodes_ > regex::limits::rule_nodes) {
      refuse_size("with its repeats written out, the pattern has", regex::limits::rule_nodes,
                  "items", "lower the counts of repeated groups");
    }
    if (++depth_ > most_depth)
      refuse_size("repeats are nested", regex::limits::nesting, "deep", "remove needless ones");
    std::visit(
        [&](const auto& item) {
          if constexpr (requires { this->add(item); }) {
            add(item);
          } else {
            add(item, node);
          }
        },
        tree_.nodes[node]);
    --depth_;
  }

  /// As `reduce_to_lines` does for an automaton, so that a match's last byte tells its line.
  void add_byte_if_empty(std::uint32_t start_slot) {
    const std::uint32_t empty = emit({.code = opcode::leave_if_empty, .operand = start_slot});
    const std::uint32_t past = emit({opcode::jump});
    aim_here(empty);
    if (modes_.ripgrep) add(syntax::anchor{in_a_line});
    emit({opcode::run, mode_of(run_mode::possessive), 0,
          image_.add_class({{{0, regex::last_byte}}}), 1});
    aim_here(past);
  }

  /// Less the groups around it that only hold it together.
  [[nodiscard]] std::uint32_t bare(std::uint32_t node) const {
    for (const syntax::sequence* own = nullptr;
         (own = std::get_if<syntax::sequence>(&tree_.nodes[node])) != nullptr && own->items == 1;)
      --node;
    return node;
  }

  /// If the node reads just one character.
  std::optional<std::uint32_t> class_of(std::uint32_t node, bool is_unbounded) {
    const syntax::node& item = tree_.nodes[bare(node)];
    if (const auto* set = std::get_if<syntax::set>(&item)) return classes_.add(*set, is_unbounded);
    if (const auto* one = std::get_if<syntax::character>(&item)) return classes_.add(*one);
    return std::nullopt;
  }

  // Leaves

  void add(syntax::character item) {
    const bool is_plain =
        (item.value <= regex::last_ascii || !item.utf8) &&
        !(modes_.by_line && overlaps({item.value, item.value}, regex::line_breaks));
    emit({.code = is_plain ? opcode::byte : opcode::one,
          .operand = is_plain ? item.value : classes_.add(item)});
  }

  void add(syntax::set item) { emit({.code = opcode::one, .operand = classes_.add(item, false)}); }

  void add(syntax::anchor item) {
    emit({.code = opcode::anchor, .operand = image_.add_condition(item.when)});
  }

  void add(syntax::line_end /*item*/) { add(syntax::anchor{at_crlf_line_end}); }

  void add(syntax::word_edge item) {
    emit({.code = opcode::context,
          .mode = context_of(item.which),
          .operand = classes_.add_word_class(item.unicode)});
  }

  void add(syntax::backreference item) {
    const folding cases = !item.caseless ? folding::none
                          : item.utf8    ? folding::unicode
                                         : folding::ascii;
    if (cases == folding::unicode) image_.add_foldings();
    emit({.code = opcode::backreference, .mode = mode_of(cases), .operand = item.number});
  }

  // Nodes with children. The last one stands just before its parent.

  void add(syntax::sequence item, std::uint32_t node) {
    for (const std::uint32_t child : shapes_.children(node, item.items)) add_node(child);
  }

  void add(syntax::alternation item, std::uint32_t node) {
    add_branches(shapes_.children(node, item.branches),
                 [&](std::uint32_t each) { add_node(each); });
  }

  template <class Add>
  void add_branches(const std::vector<std::uint32_t>& branches, Add add_one) {
    std::vector<std::uint32_t> exits;
    for (const std::uint32_t each : std::span{branches}.first(branches.size() - 1)) {
      const std::uint32_t choice = emit({opcode::branch});
      add_one(each);
      exits.push_back(emit({opcode::jump}));
      aim_here(choice);
    }
    add_one(branches.back());
    for (const std::uint32_t exit : exits) aim_here(exit);
  }

  /// A backreference within its own group sees the last round, so the start waits for the end.
  void add(syntax::group item, std::uint32_t node) {
    const std::uint32_t start = 2 * item.number - 2;
    const bool is_read = referenced_.contains(item.number);
    const std::uint32_t opening = is_read ? slots_++ : start;
    emit({.code = opcode::save, .mode = mode_of(is_read), .operand = opening});
    add_node(node - 1);
    if (is_read) emit({.code = opcode::copy, .operand = start, .target = opening});
    emit({.code = opcode::save, .mode = mode_of(is_read), .operand = start + 1});
  }

  void add(syntax::repeat item, std::uint32_t node) {
    auto [least, most, is_lazy] = item.bounds;
    // As in PCRE2. A second round can differ, by the groups that the first has set.
    if (most == unbounded && std::holds_alternative<syntax::lookaround>(tree_.nodes[node - 1]))
      most = least + 1;
    if (add_run(node, is_lazy ? run_mode::lazy : run_mode::greedy)) return;
    const bool loops = most == unbounded;
    for (std::uint32_t round = loops ? 1 : 0; round < least; ++round) add_node(node - 1);
    std::vector<std::uint32_t> exits;
    for (std::uint32_t round = least; round < (loops ? 1 : most); ++round) {
      exits.push_back(emit({opcode::branch, mode_of(is_lazy)}));
      if (!loops) add_node(node - 1);
    }
    if (loops) add_loop(node - 1, is_lazy, exits);
    for (const std::uint32_t exit : exits) aim_here(exit);
  }

  /// As in PCRE2, a round that reads nothing is the last.
  void add_loop(std::uint32_t body, bool is_lazy, std::vector<std::uint32_t>& exits) {
    const std::uint32_t again = here();
    const bool may_be_empty = shapes_[body].may_be_empty;
    const std::uint32_t slot = may_be_empty ? slots_++ : 0;
    if (may_be_empty) emit({.code = opcode::save, .mode = 1, .operand = slot});
    add_node(body);
    if (may_be_empty) exits.push_back(emit({.code = opcode::leave_if_empty, .operand = slot}));
    emit({.code = opcode::branch, .mode = mode_of(!is_lazy), .target = again});
  }

  /// Returns false unless `node` repeats one character.
  bool add_run(std::uint32_t node, run_mode mode) {
    static_assert(unbounded == instruction::unbounded);
    const auto* repeat = std::get_if<syntax::repeat>(&tree_.nodes[node]);
    if (repeat == nullptr || repeat->bounds.lazy != (mode == run_mode::lazy)) return false;
    const auto body = class_of(node - 1, repeat->bounds.max == unbounded);
    if (body) {
      emit({opcode::run, mode_of(mode), static_cast<std::uint16_t>(repeat->bounds.min), *body,
            repeat->bounds.max});
    }
    return body.has_value();
  }

  template <class Add>
  void add_scope(scope kind, Add add_body) {
    const std::uint32_t entered = emit({opcode::enter, mode_of(kind)});
    add_body();
    emit({.code = opcode::leave, .mode = mode_of(kind), .target = entered});
    aim_here(entered);
  }

  void add(syntax::atomic_group /*item*/, std::uint32_t node) {
    if (!add_run(bare(node - 1), run_mode::possessive))
      add_scope(scope::atomic, [&] { add_node(node - 1); });
  }

  void add(syntax::lookaround item, std::uint32_t node) {
    if (const auto one = class_of(node - 1, false)) {
      const std::uint8_t side = item.behind ? word_behind : word_ahead;
      emit(
          {.code = opcode::context, .mode = item.negated ? mode_of(~side) : side, .operand = *one});
    } else if (!item.behind) {
      add_scope(item.negated ? scope::not_ahead : scope::ahead, [&] { add_node(node - 1); });
    } else {
      const auto* choice = std::get_if<syntax::alternation>(&tree_.nodes[node - 1]);
      add_scope(item.negated ? scope::not_behind : scope::behind, [&] {
        add_branches(choice != nullptr ? shapes_.children(node - 1, choice->branches)
                                       : std::vector{node - 1},
                     [&](std::uint32_t each) { add_from_behind(each, item.column); });
      });
    }
  }

  void add_from_behind(std::uint32_t branch, std::uint32_t column) {
    const node_shape& shape = shapes_[branch];
    const fixed_length length = shape.bytes ? shape.bytes : shape.characters;
    if (!length) {
      throw pattern_error{errc::unsupported, column,
                          "a lookbehind of varying length is not supported",
                          "give each of its outermost alternatives a fixed length"};
    }
    if (*length > regex::limits::lookbehind) {
      refuse_size("the lookbehind reads", regex::limits::lookbehind, "characters", "shorten it",
                  column);
    }
    emit({.code = opcode::back,
          .mode = mode_of(!shape.bytes),
          .operand = static_cast<std::uint32_t>(*length)});
    add_node(branch);
  }

  const regex::syntax_tree& tree_;
  const regex::syntax_modes& modes_;
  tree_shapes shapes_;
  class_writer classes_;
  code_image& image_;
  std::uint32_t entry_;
  std::vector<instruction> code_;
  std::set<std::uint32_t> referenced_;
  std::uint32_t slots_;
  std::size_t written_nodes_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

void write_rule(std::uint32_t id, const regex::syntax_tree& tree, const regex::set_pool& sets,
                code_image& image, bool lines_only) {
  code_writer{tree, sets, image}.write(id, lines_only);
}

void check_for_ends(const regex::syntax_tree& tree, const regex::set_pool& sets) {
  const regex::syntax_modes& modes = tree.flags.modes;
  const auto root = static_cast<std::uint32_t>(tree.nodes.size() - 1);
  if (!tree.flags.allow_empty && !modes.whole_line && !modes.whole_word &&
      tree_shapes{tree, sets}[root].is_vacuous)
    regex::refuse_vacuous();
  code_image unused;
  write_rule(0, tree, sets, unused);
}

}  // namespace vyre::scan::detail::perl
