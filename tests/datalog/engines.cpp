#include "datalog/engines.hpp"

#include <cstdlib>

namespace vyre::test {

void on_engine::SetUp() {
  try {
    open(unlimited);
  } catch (const error& failure) {
    const char* required = std::getenv("VYRE_REQUIRE_GPU");
    ASSERT_TRUE(failure.code() == errc::no_device &&
                (required == nullptr || std::string_view{required} != "1"))
        << failure.what();
  }
  if (!backend_) GTEST_SKIP() << "there is no such backend";
}

void on_engine::open(std::uint64_t budget) {
  const std::string_view name = GetParam();
  if (name == "cpu" || name == "cuda") {
    backend_ = open_backend({.choice = name == "cpu" ? backend_choice::cpu : backend_choice::cuda,
                             .threads = 3,
                             .budget = budget});
  } else {
    backend_ = open_lanes(name, budget);
  }
}

datalog::model on_engine::evaluate(const datalog::program& rules, const datalog::facts& given,
                                   const datalog::options& asked, bool is_cramped) const {
  datalog::detail::tuning tuned = datalog::detail::tuning_of<cramped_policy>;
  if (!is_simulated()) {
    return is_cramped ? datalog::detail::evaluate_tuned(backend(), rules, given, asked, tuned)
                      : datalog::evaluate(backend(), rules, given, asked);
  }
  if (!is_cramped) {
    tuned.patience = 32;
    tuned.small_round = 128;
    tuned.first_words = 256;
    tuned.piece_rows = 4096;
  }
  return evaluate_on_lanes(backend(), rules, given, asked, tuned);
}

table on_engine::rows_of(const datalog::relation& result) const {
  table rows(result.size);
  for (std::size_t column = 0; column < result.column_types.size(); ++column) {
    const auto add = [&](const auto& values) {
      for (std::size_t row = 0; row < values.size(); ++row) rows[row].push_back(values[row]);
    };
    if (result.column_types[column] == datalog::column_type::number) {
      add(to_host(backend(), result.column(column)));
    } else {
      add(to_host(backend(), result.column<std::uint32_t>(column)));
    }
  }
  return rows;
}

}  // namespace vyre::test
