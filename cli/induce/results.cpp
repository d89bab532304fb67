#include "induce/results.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/graph/path_query.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "induce/as_datalog.hpp"
#include "json_text.hpp"
#include "printable.hpp"

namespace vyre::cli {
namespace {

/// The shortest text that reads back as `share`, with no exponent, which `sort -n` would misread.
std::string decimal_share(double share) {
  std::array<char, 64> text{};  // A ratio of 64-bit counts has at most 19 zeros and 17 digits.
  return {
      text.data(),
      std::to_chars(text.data(), text.data() + text.size(), share, std::chars_format::fixed).ptr};
}

std::string body_path(const io::name_table& names, const induce::mined_rule& rule) {
  const auto step = [&](induce::atom atom) {
    return (atom.inverted != 0 ? "^" : "") + graph::path_name(names[atom.relation]);
  };
  if (rule.shape == induce::body_shape::single) return step(rule.left);
  return step(rule.left) + (rule.shape == induce::body_shape::chain ? '/' : '&') + step(rule.right);
}

void print_rule_as_tsv(output& out, const io::name_table& names, const induce::mined_rule& rule) {
  out.print(printable(names[rule.head]), '\t', printable(body_path(names, rule)), '\t',
            rule.support, '\t', rule.body_pairs, '\t', rule.pca_body_pairs, '\t',
            decimal_share(rule.head_coverage()), '\t', decimal_share(rule.confidence()), '\t',
            decimal_share(rule.pca_confidence()), '\n');
}

void print_rule_as_json(output& out, const io::name_table& names, const induce::mined_rule& rule) {
  out.print('{', json_text_field("head", names[rule.head]), ',',
            json_text_field("body", body_path(names, rule)), R"(,"support":)", rule.support,
            R"(,"body_pairs":)", rule.body_pairs, R"(,"pca_body_pairs":)", rule.pca_body_pairs,
            R"(,"head_coverage":)", decimal_share(rule.head_coverage()), R"(,"confidence":)",
            decimal_share(rule.confidence()), R"(,"pca_confidence":)",
            decimal_share(rule.pca_confidence()), "}\n");
}

/// The format has no quoting. PyClause splits a rule at the first three, and takes the last for the
/// mark of another kind of rule.
bool suits_anyburl(std::string_view name) {
  const std::string after_blank = ' ' + std::string{name};
  return printable(name) == name &&
         std::ranges::none_of(std::array{" <= ", ", ", "(", "me_myself_i"}, [&](const char* mark) {
           return after_blank.find(mark) != std::string::npos;
         });
}

/// AnyBURL and PyClause read the counts as `int`. Larger ones are scaled down together.
constexpr std::uint64_t most_anyburl_pairs = INT32_MAX;

void print_rule_as_anyburl(output& out, const io::name_table& names,
                           const induce::mined_rule& rule) {
  const auto print_atom = [&](induce::atom atom, char from, char to) {
    const bool plain = atom.inverted == 0;
    out.print(names[atom.relation], '(', plain ? from : to, ',', plain ? to : from, ')');
  };
  const std::uint64_t pairs = std::min(rule.body_pairs, most_anyburl_pairs);
  const double scale = static_cast<double>(pairs) / static_cast<double>(rule.body_pairs);
  const auto support =
      static_cast<std::uint64_t>(std::ceil(static_cast<double>(rule.support) * scale));
  out.print(pairs, '\t', support, '\t', decimal_share(rule.confidence()), '\t', names[rule.head],
            "(X,Y) <= ");
  if (rule.shape == induce::body_shape::single) {
    print_atom(rule.left, 'X', 'Y');
  } else {
    print_atom(rule.left, 'X', 'A');
    out.print(", ");
    print_atom(rule.right, 'A', 'Y');
  }
  out.print('\n');
}

/// One line that PyClause cannot parse makes it refuse the whole file.
void keep_anyburl_rules(std::vector<induce::mined_rule>& rules, const io::name_table& names,
                        console& messages) {
  const auto report = [&](std::size_t count, std::string_view reason) {
    if (count == 0) return;
    messages.print_line(fmt::format(
        "vyre: warning: {} {} left out, as AnyBURL's format {}. Fix: use --format tsv for all.",
        count, count == 1 ? "rule is" : "rules are", reason));
  };
  report(std::erase_if(
             rules,
             [](const induce::mined_rule& rule) { return rule.shape == induce::body_shape::star; }),
         "has no stars");
  for (std::uint32_t relation = 0; relation < names.size(); ++relation) {
    if (suits_anyburl(names[relation])) continue;
    const auto has_it = [&](const induce::mined_rule& rule) {
      return rule.head == relation || rule.left.relation == relation ||
             rule.right.relation == relation;
    };
    report(std::erase_if(rules, has_it),
           "cannot hold the name " + vyre::detail::in_quotes(names[relation]));
  }
  const auto scaled = std::ranges::count_if(
      rules, [](const induce::mined_rule& rule) { return rule.body_pairs > most_anyburl_pairs; });
  if (scaled == 0) return;
  messages.print_line(fmt::format(
      "vyre: warning: the counts of {} {} are scaled down, as AnyBURL's end at {}. Fix: use "
      "--format tsv for exact ones.",
      scaled, scaled == 1 ? "rule" : "rules", most_anyburl_pairs));
}

}  // namespace

void print_ranked(output& out, const io::name_table& names,
                  std::span<const induce::ranked_rule> rules) {
  constexpr std::array<std::string_view, induce::shape_count> shapes{"chain", "star", "fanout",
                                                                     "fanin"};
  for (const induce::ranked_rule& rule : rules) {
    out.print(shapes[static_cast<std::size_t>(rule.shape)], '\t', printable(names[rule.left]), '\t',
              printable(names[rule.right]), '\t', rule.positives, '\t', rule.negatives, '\t',
              rule.ties, '\t', rule.next_positives, '\t', rule.next_negatives, '\n');
  }
}

void print_mined(output& out, console& messages, const io::name_table& names,
                 std::vector<induce::mined_rule> rules, mine_format format) {
  if (format == mine_format::anyburl) keep_anyburl_rules(rules, names, messages);
  std::ranges::sort(rules, {}, [](const induce::mined_rule& rule) {
    return std::tuple{rule.head,           -rule.pca_confidence(), ~rule.support,
                      rule.shape,          rule.left.relation,     rule.left.inverted,
                      rule.right.relation, rule.right.inverted};
  });
  for (const induce::mined_rule& rule : rules) {
    switch (format) {
      case mine_format::tsv:
        print_rule_as_tsv(out, names, rule);
        break;
      case mine_format::anyburl:
        print_rule_as_anyburl(out, names, rule);
        break;
      case mine_format::jsonl:
        print_rule_as_json(out, names, rule);
        break;
      case mine_format::datalog:
        print_rule_as_datalog(out, names, rule);
        break;
    }
  }
}

}  // namespace vyre::cli
