// Seeded random programs against the naive evaluator, rows and their order alike.
#include <algorithm>
#include <deque>

#include "datalog/engines.hpp"
#include "datalog/naive.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

/// A program's inputs on the device, in a random order and with some rows twice. Symbols have
/// random numbers.
class scrambled_facts {
 public:
  scrambled_facts(const any_backend& backend, const naive::program& whole,
                  std::mt19937_64& random) {
    std::ranges::shuffle(texts_, random);
    given.name_symbols(texts_);
    for (std::size_t number = 0; number < whole.relations.size(); ++number) {
      const naive::relation& each = whole.relations[number];
      if (!each.is_input) continue;
      table rows{each.facts.begin(), each.facts.end()};
      std::ranges::sample(each.facts, std::back_inserter(rows), 2, random);
      std::ranges::shuffle(rows, random);
      given.batches.push_back({'r' + std::to_string(number), {}, rows.size()});
      for (std::size_t column = 0; column < each.columns.size(); ++column) {
        std::vector<std::int64_t> values;
        for (const naive::row& row : rows)
          values.push_back(as_given(row[column], each.columns[column]));
        given.batches.back().columns.emplace_back(
            columns_.emplace_back(to_device(backend, values)));
      }
    }
  }

  [[nodiscard]] std::int64_t as_given(std::int64_t value, naive::type of) const {
    return of == naive::type::symbol ? std::ranges::find(texts_, sorted_[value]) - texts_.begin()
                                     : value;
  }

  datalog::facts given;

 private:
  std::vector<std::string> sorted_ = naive::symbol_texts();
  std::vector<std::string> texts_ = sorted_;
  std::deque<buffer<std::int64_t>> columns_;
};

VYRE_ENGINE_SUITE(RandomPrograms);

TEST_P(RandomPrograms, AgreeWithTheNaiveEvaluator) {
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t runs =
      number_from_environment("VYRE_RUNS", is_simulated() ? 4 + 24 / slowdown : 300 / slowdown);
  std::uint64_t derived_rows = 0;
  for (std::uint64_t seed = first; seed < first + runs; ++seed) {
    std::mt19937_64 random{seed};
    const naive::program whole = naive::random_program(random);
    const auto expected = naive::evaluate(whole);
    if (!expected) continue;
    const std::string text = naive::text_of(whole, random);
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + text);
    const scrambled_facts inputs{backend(), whole, random};
    datalog::model derived;
    ASSERT_NO_THROW(derived = evaluate(datalog::compile(text), inputs.given, {}, seed % 3 != 0));
    for (std::size_t number = 0; number < whole.relations.size(); ++number) {
      const naive::relation& each = whole.relations[number];
      table rows{(*expected)[number].begin(), (*expected)[number].end()};
      for (naive::row& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column)
          row[column] = inputs.as_given(row[column], each.columns[column]);
      ASSERT_EQ(derived.relations[number].size, rows.size()) << 'r' << number;
      ASSERT_TRUE(!each.is_output || rows_of(derived.relations[number]) == rows) << 'r' << number;
      derived_rows += rows.size() - each.facts.size();
    }
  }
  EXPECT_GT(derived_rows, runs);
}

}  // namespace
}  // namespace vyre::test
