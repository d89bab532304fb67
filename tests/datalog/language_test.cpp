// What the language means at its edges, and what it refuses.
#include "datalog/engines.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

VYRE_ENGINE_SUITE(Language);

constexpr const char* pairs = ".decl p(a: number, b: number) p(1, 5). p(1, 7). p(2, 7). p(3, 0). ";

TEST_P(Language, ArithmeticIsTheSameFoldedOrComputed) {
  const std::pair<const char*, std::int64_t> cases[]{
      {"2147483647 + Z + 1", INT32_MIN},
      {"(Z - 7) / 2", -3},
      {"(Z - 7) % 2", -1},
      {"(-2147483648 + Z) / -1", INT32_MIN},
      {"(-2147483648 + Z) % -1", 0},
      {"-2 ^ 2 + Z", -4},
      {"2 ^ (2 + Z) ^ 3", 256},
      {"(2 + Z) ^ -1", 0},
      {"(Z - 1) ^ -3", -1},
      {"(3 + Z) ^ 21", 1870418611},
      {"1 + Z bshl 33", 2},
      {"Z - 8 bshr 1", -4},
      {"Z - 8 bshru 28", 15},
      {"1 bor 2 bxor 3 band 6 + Z", 1},
      {"lnot Z + bnot Z", 0},
      {"Z land 1 / Z", 0},
      {"1 + Z lor 1 / Z", 1},
      {"0xFFFFFFFF + 0b11 + Z", 2},
      {"10.0.1.2 + Z", 167772418},
      {"max(Z, 3, min(9, 4))", 4},
      {"as(as(Z - 1, unsigned) / 2, number)", INT32_MAX},
      {"--Z - -1", 1}};
  std::string text = ".decl zero(z: number) zero(0). .decl out(n: number, value: number)\n";
  table expected;
  for (const auto& [expression, value] : cases) {
    std::string folded = expression;
    std::ranges::replace(folded, 'Z', '0');
    for (const std::string& each : {std::string{expression}, folded}) {
      text += "out(" + std::to_string(expected.size()) + ", " + each + ") :- zero(Z).\n";
      expected.push_back({std::ssize(expected), value});
    }
  }
  EXPECT_EQ(derive(text), expected);
}

TEST_P(Language, DivisionByZeroIsAnErrorUnlessItIsGuarded) {
  const std::string start = std::string{pairs} + ".decl ok, out(a: number) ok(5). ok(7).\n";
  for (const char* guarded : {"out(q) :- q = 35 / b, p(_, b), b != 0.",
                              "out(35 / (b / k)) :- p(_, b), p(k, 5), b / k != 0.",
                              "out(35 / b) :- p(_, b), least = min c : p(_, c), b > least.",
                              "out(5). out(7). out(b) :- p(3, z), out(b), b > z, 7 / (b - z) > 0.",
                              "out(s) :- p(_, b), p(k, 0), b % k != 0, s = sum 35 / b : p(3, _).",
                              "out(q) :- p(_, b), q = 35 / b, ok(b).",
                              "out(q) :- p(_, b), ok(q), q = 35 / b, count : { ok(b) } > 0."})
    EXPECT_EQ(derive(start + guarded), (table{{5}, {7}})) << guarded;
  for (const char* faulty :
       {"out(a / b) :- p(a, b).", "out(a) :- p(a, b), a % b = 1.", "out(b ^ -1) :- p(_, b).",
        "out(1 / 0).", "out(a) :- p(a, b), a / b > 0, a % b = 0.",
        "out(a) :- p(a, b), 1 = (b lor 1 / b).",
        "out(n) :- p(3, b), c = 1 / b, n = count : p(c, _).", "out(s) :- s = sum a / b : p(a, b).",
        "out(3). out(a - 1) :- out(a), 6 / a > 0."})
    EXPECT_TRUE(throws(errc::invalid_argument, "program:2: division by zero, in a rule for 'out'",
                       [&] { return derive(start + faulty); }))
        << faulty;
}

TEST_P(Language, AggregatesHaveSoufflesScopes) {
  const auto derived = [&](const char* rule) {
    return derive(std::string{pairs} + ".decl out(a: number, b: number)" + rule);
  };
  EXPECT_EQ(derived("out(a, n) :- p(a, _), n = count : { p(a, b), b > 0 }."),
            (table{{1, 2}, {2, 1}, {3, 0}}));
  EXPECT_EQ(derived("out(a, m) :- p(a, _), m = min b : { p(a, b), b > 0 }."),
            (table{{1, 5}, {2, 7}}));
  EXPECT_EQ(derived("out(w, m) :- m = max b : p(w, b)."), (table{{1, 7}, {2, 7}}));
  EXPECT_EQ(derived("out(b, m) :- p(3, b), m = max b : p(_, b)."), (table{{0, 7}}));
  EXPECT_EQ(derived("out(sum a : p(a, _), sum a : { p(a, _), p(_, 0) })."), (table{{7, 6}}));
  EXPECT_EQ(derived("out(count : { true }, count : { false })."), (table{{1, 0}}));
  EXPECT_EQ(derived("out(a, n) :- p(a, b), n = count : { a = b - 4 }."),
            (table{{1, 0}, {1, 1}, {2, 0}, {3, 0}}));
  EXPECT_EQ(derived("out(a, n) :- p(a, _), p(c, 0), n = count : { p(a, _), a = c }."),
            (table{{1, 0}, {2, 0}, {3, 1}}));
}

TEST_P(Language, ARecursiveRuleMayAggregateWhatIsFinished) {
  // Each step goes to the least b above the last whose a has the most rows that are above it too.
  EXPECT_EQ(derive(std::string{pairs} + R"(.decl out(b: number) out(-1).
      out(next) :- out(last), next = min b : { p(a, b), b > last, count : { p(a, c), c > last } >= 1 }.)"),
            (table{{-1}, {0}, {5}, {7}}));
}

TEST_P(Language, HintsAndOldFormsAreAccepted) {
  EXPECT_EQ(
      derive(
          R"(.pragma "magic-transform" "*"  .number_type N  .type Name  .type Small <: N  .type Same = Small
      .decl a, b(x: Same) brie inline printsize  .decl out(x: N) btree  .decl ?()  /* a(9). */ // a(8).
      a(1).a(2).b(2). ?().
      out(x), b(x) :- a(x), ?(), !!!(a(x + 5); x > 2), x != 2 ; x = 3, true. .plan 0: (2, 1), 1: ())"
          "\n.decl c(x: number) c(x) :- a(x), false.")
          .size(),
      2U);
}

TEST(Compile, RefusesAFaultAtItsLine) {
  const std::string start =
      ".type A <: symbol .type B <: symbol .decl n, m(x: number) .decl a(x: A) .decl b(x: B) .decl "
      "s(x: symbol) .decl u(x: unsigned)\n";
  const std::pair<const char*, const char*> faults[]{
      {"n(1)\n\nn(2).", "expected '.' after ')', but found 'n' in line 4"},
      {"n(x) :- m(x), .", "expected a value"},
      {"/* n(1).", "a comment is not closed"},
      {"s(\"a\n\").", "a string is not closed"},
      {R"(s("\q").)", R"('\q' is no escape)"},
      {"n(1). “", "'“' has no meaning"},
      {".outptu n", "the closest is 'output'"},
      {".output nn", "the relation 'nn' is not declared"},
      {".decl n(y: number)", "'n' is declared in line 1 too"},
      {".decl q(y: numbr)", "the closest is 'number'"},
      {".type C = A | number", "mixes primitive types"},
      {".type C = D .type D <: C", "leads in a circle"},
      {"n(1, 2).", "'n' has 1 column, but is given 2"},
      {"n(4294967296).", "no integer of 32 bits"},
      {"n(2147483648).", "the column 'x' of 'n' is a number, but the constant is an unsigned"},
      {"u(-1).", "is an unsigned, but the constant is a number"},
      {"n(\"1\").", "is a number, but the constant is a symbol"},
      {"n(y) :- s(y).", "'y' is a symbol, but the column 'x' of 'n' is a number"},
      {"n(1) :- s(y), y + y = y.", "'y' is a symbol, but an operand of arithmetic is a number"},
      {"n(1) :- a(y), b(y).", "both the types 'A' and 'B'"},
      {"a(y) :- s(y).", "no subtype of the head's 'A'"},
      {"n(y) :- m(x).", "'y' is ungrounded"},
      {"n(y) :- m(y + 1).", "'y' is ungrounded"},
      {"n(1) :- m(x), !m(y).", "'y' is ungrounded"},
      {"n(x) :- m(x) ; m(y).", "'x' is ungrounded"},
      {"n(1) :- m(x), x < _.", "'_' is ungrounded"},
      {"n(_) :- m(1).", "a head has '_'"},
      {"n(w) :- 0 < count : m(w).", "only min and max have witnesses"},
      {"n(x) :- x = count : m(y), y = count : m(x).", "mutually dependent"},
      {"n(x) :- m(x), !n(x).", "in the cycle n -> !n"},
      {"n(1) :- !m(1). m(1) :- u(1). u(1) :- n(1).", "in the cycle n -> !m -> u -> n"},
      {"n(c) :- c = count : m(_). m(x) :- n(x).",
       "an aggregate through recursion cannot be stratified, in the cycle n -> m -> n"}};
  for (const auto& [text, fragment] : faults) {
    const auto compile = [&, &own = text] { return datalog::compile(start + own, "f.dl"); };
    EXPECT_TRUE(throws(errc::syntax, fragment, compile)) << text;
    EXPECT_TRUE(throws(errc::syntax, "f.dl:2: ", compile)) << text;
  }

  const std::pair<const char*, const char*> features[]{
      {".decl f(x: float)", "floats"},
      {"n(1.5).", "floats"},
      {"n(mean x : m(x)).", "floats"},
      {".type R = [a: number]", "records"},
      {"n([1]).", "records"},
      {".type T = Leaf {} | Node {x: number}", "algebraic"},
      {".comp C {}", "components"},
      {"n(x) :- c.m(x).", "components"},
      {"s(cat(x, x)) :- s(x).", "string functors"},
      {"n(1) :- match(\"a\", \"b\").", "string functors"},
      {"n(to_number(\"1\")).", "string functors"},
      {"n(ord(\"a\")).", "'ord'"},
      {"n($).", "counters"},
      {"n(autoinc()).", "counters"},
      {"n(x) :- x = range(1, 3).", "ranges"},
      {".functor f(x: number): number", "user functors"},
      {"n(@f(1)).", "user functors"},
      {".decl e(x: A, y: A) eqrel", "eqrel"},
      {".decl c(x: A) choice-domain x", "choice"},
      {"n(x) <= n(y) :- x < y.", "subsumption"},
      {"#include \"x.dl\"", "preprocessor"},
      {".output n(IO=sqlite)", "'IO=sqlite'"},
      {".input n(headers=true)", "'headers=true'"}};
  for (const auto& [text, fragment] : features) {
    const auto compile = [&, &own = text] { return datalog::compile(start + own, "f.dl"); };
    EXPECT_TRUE(throws(errc::unsupported, fragment, compile)) << text;
    EXPECT_TRUE(throws(errc::unsupported, "f.dl:2: ", compile)) << text;
  }
}

TEST(Compile, RefusesWhatIsPastALimit) {
  const auto repeated = [](const std::string& part, int times) {
    std::string text;
    while (times-- > 0) text += part;
    return text;
  };
  const std::pair<std::string, const char*> cases[]{
      {".decl w(x: number" + repeated(", x: number", 16) + ')', "16 columns"},
      {"n(" + repeated("(", 100'000), "levels of nesting"},
      {"n(1" + repeated("+1", 100'000), "operators in a row"},
      {"n(x) :- n(x)" + repeated(", n(x)", 256) + '.', "256 atoms"},
      {"n(x) :- n(x)" + repeated(", (n(x); x > 1)", 60) + '.', "too many rules"}};
  for (const auto& [text, fragment] : cases)
    EXPECT_TRUE(throws(errc::limit_exceeded, fragment,
                       [&own = text] { return datalog::compile(".decl n(x: number) " + own); }));
}

}  // namespace
}  // namespace vyre::test
