// Constants: their names, and their arithmetic against the schoolbook's.
#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <vyre/egraph/constant.hpp>

#include "egraph/naive_constants.hpp"

namespace vyre::test {
namespace {

using egraph::numeral;

TEST(EgraphConstant, ManyNamesHaveOneValue) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"0.5", "1/2"},
      {".50", "1/2"},
      {"+2/4", "1/2"},
      {"5e-1", "1/2"},
      {"-0", "0"},
      {"0e999999999999999999999", "0"},
      {"007", "7"},
      {"7.", "7"},
      {"-1.25E2", "-125"},
      {"true", "true"},
      {"100/30", "10/3"},
      {"-9223372036854775808", "-9223372036854775808"},
      {"18446744073709551616/4", "4611686018427387904"},
      {"1." + std::string(500, '0'), "1"},
      {"1e-18", "1/1000000000000000000"}};
  for (const auto& [name, canonical] : names)
    EXPECT_EQ(to_string(numeral::of(name).value), canonical) << name;
}

TEST(EgraphConstant, OtherNamesAreSymbolsOrFaults) {
  for (const char* name : {"", "-", ".", "e5", "1e", "1/", "/2", "1/-2", "1.5/2", "0x10", "2x",
                           "True", "inf", "--1"}) {
    EXPECT_FALSE(numeral::of(name).value.exists()) << name;
    EXPECT_EQ(numeral::of(name).fault, nullptr) << name;
  }
  for (const char* name :
       {"9223372036854775808", "-9223372036854775809", "1/9223372036854775808", "1e19", "1e-19",
        "1e99999999999999999999", "1/0", "0/0", "3.14159265358979323846"})
    EXPECT_NE(numeral::of(name).fault, nullptr) << name;
}

TEST(EgraphConstant, ArithmeticIsExactUpToTheLimit) {
  std::mt19937_64 random{1};
  const auto part = [&]() -> std::int64_t {
    if (random() % 8 == 0) return random() % 2 == 0 ? INT64_MIN : INT64_MAX;
    return static_cast<std::int64_t>(random()) >> (random() % 2 == 0 ? 60 : random() % 64);
  };
  const auto operand = [&]() -> std::string {
    if (random() % 6 == 0) return random() % 2 == 0 ? "true" : "false";
    const std::int64_t over = part();
    return fraction{over, random() % 3 == 0 ? 1 : part()}.name();
  };
  for (int trial = 0; trial < 30000; ++trial) {
    const auto operation = static_cast<egraph::meaning>(trial % 17);
    std::vector<std::string> operands{operand()};
    if (arity_of(operation) == 2) operands.push_back(random() % 8 == 0 ? operands[0] : operand());
    ASSERT_EQ(to_string(evaluate(operation, numeral::of(operands.front()).value,
                                 numeral::of(operands.back()).value)),
              naive_fold(operation, operands))
        << trial % 17 << ' ' << operands.front() << ' ' << operands.back();
  }
}

}  // namespace
}  // namespace vyre::test
