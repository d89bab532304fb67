// An analysis of one's own: the range of each class's integers. A guard uses it to drop an `abs`
// that can make no difference, and a class whose range is one number becomes that constant.
#include <cstdint>
#include <iostream>

#include <vyre/egraph.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/term_writer.hpp>

#include "backend.hpp"

namespace egraph = vyre::egraph;
namespace io = vyre::io;

struct intervals {
  /// A bound that is this far from 0 stands for none. So a cycle can narrow a range only so often.
  static constexpr std::int64_t far = 10000;

  struct value {
    std::int64_t low = -far;
    std::int64_t high = far;

    friend VYRE_HOST_DEVICE bool operator==(const value& one, const value& other) {
      return one.low == other.low && one.high == other.high;
    }
  };

  egraph::operator_id plus, smaller, byte;

  [[nodiscard]] VYRE_HOST_DEVICE value make(const egraph::node<value>& node) const {
    if (node.constant().denominator() == 1)
      return between(node.constant().numerator(), node.constant().numerator());
    if (node.op() == byte) return {0, 255};
    if (node.arity() != 2) return {};
    const value one = node.child(0);
    const value other = node.child(1);
    if (node.op() == smaller) return {least(one.low, other.low), least(one.high, other.high)};
    if (node.op() != plus) return {};
    return between(one.low == -far || other.low == -far ? -far : one.low + other.low,
                   one.high == far || other.high == far ? far : one.high + other.high);
  }

  [[nodiscard]] VYRE_HOST_DEVICE static value merge(const value& one, const value& other) {
    return {-least(-one.low, -other.low), least(one.high, other.high)};
  }

  VYRE_HOST_DEVICE static void modify(egraph::class_editor& editor,
                                      vyre::span<const value> values) {
    const value own = values[editor.id()];
    if (own.low == own.high) editor.unite(egraph::constant::number(own.low));
  }

 private:
  VYRE_HOST_DEVICE static std::int64_t least(std::int64_t one, std::int64_t other) {
    return one < other ? one : other;
  }

  /// Widens a range to one that a value can hold.
  VYRE_HOST_DEVICE static value between(std::int64_t low, std::int64_t high) {
    return {low < -far ? -far : least(low, far - 1), high <= -far ? 1 - far : least(high, far)};
  }
};

struct is_not_negative {
  VYRE_HOST_DEVICE bool operator()(const egraph::match& found,
                                   vyre::span<const intervals::value> values) const {
    return values[found.variable(0)].low >= 0;
  }
};

int main() try {
  io::name_table operators;
  const egraph::ruleset rules =
      io::parse_ruleset("drop-abs: (abs ?a) => ?a", "the rules", operators);
  const io::problem asked = io::parse_problem(R"(
      (abs (+ (byte x) 1))                    = (+ (byte x) 1)
      (abs (+ (byte x) -1))                   = (+ (byte x) -1)
      (min (abs (+ (byte x) 300)) (+ 100 200)) = 300)",
                                              "the goals", operators);
  const intervals analysis{operators.add("+"), operators.add("min"), operators.add("byte")};

  const example_backend backend;
  const auto start = io::load_egraph(backend, asked.terms);
  egraph::history past;
  const auto result =
      egraph::saturate(backend, start.graph.view(), rules, operators,
                       {.goals = asked.goals, .history = &past}, is_not_negative{}, analysis);

  const auto ranges =
      vyre::to_host(backend, egraph::analyse(backend, result.graph.view(), operators, analysis));
  const auto became = vyre::to_host(backend, result.class_map);
  egraph::explainer proofs{backend, past, operators};
  for (std::size_t index = 0; index < asked.goals.size(); ++index) {
    const egraph::term& left = asked.statements[index].left;
    const intervals::value range = ranges[became[asked.goals[index].left]];
    std::cout << io::term_text(left, operators);
    if (!result.proved[index]) {
      std::cout << " stays\n";
      continue;
    }
    std::cout << " is from " << range.low << " to " << range.high << '\n';
    const egraph::proof found = proofs.explain(left, asked.goals[index].right).value();
    for (const egraph::proof_step& step : found.steps)
      std::cout << "  = " << io::term_text(step.result, operators) << " by " << step.rule << '\n';
  }
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
