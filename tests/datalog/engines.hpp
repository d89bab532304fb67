// The backends that the tests run on, behind `any_backend`, so that the kernels compile once.
#pragma once

#include <gtest/gtest.h>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/runtime.hpp>

namespace vyre::test {

/// With 32 or 64 lanes, or nothing if those were not built.
std::optional<any_backend> open_lanes(std::string_view name, std::uint64_t budget);
datalog::model evaluate_on_lanes(const any_backend& backend, const datalog::program& rules,
                                 const datalog::facts& given, const datalog::options& asked,
                                 const datalog::detail::tuning& tuned);

/// So small that a few rows take every path.
struct cramped_policy {
  static constexpr unsigned block_threads = 64;
  static constexpr unsigned max_blocks = 3;
  static constexpr unsigned patience = 1;
  static constexpr unsigned shared_loops = 32;
  static constexpr unsigned small_round = 2;
  static constexpr unsigned first_words = 1;
  static constexpr unsigned roomy_bytes = 0;
  static constexpr unsigned piece_rows = 16;
  static constexpr unsigned shared_frame_bytes = 100;
};

using table = std::vector<std::vector<std::int64_t>>;

class on_engine : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override;

  /// Replaces the backend by one with a budget.
  void open(std::uint64_t budget);

  [[nodiscard]] const any_backend& backend() const { return backend_.value(); }
  [[nodiscard]] bool is_simulated() const {
    return backend().name.starts_with("cpu") && !backend().is_host;
  }

  [[nodiscard]] datalog::model evaluate(const datalog::program& rules,
                                        const datalog::facts& given = {},
                                        const datalog::options& asked = {},
                                        bool is_cramped = false) const;

  /// In the relation's own order.
  [[nodiscard]] table rows_of(const datalog::relation& result) const;

  /// Those of the relation `out`, in a program with no input and no symbols.
  [[nodiscard]] table derive(const std::string& text) const {
    return rows_of(evaluate(datalog::compile(text + "\n.output out"))["out"]);
  }

 private:
  std::optional<any_backend> backend_;
};

}  // namespace vyre::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define VYRE_ENGINE_SUITE_OF(suite, base)                                                 \
  class suite : public base {};                                                           \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::Values("cpu", "cpu32", "cpu64", "cuda"), \
                           [](const auto& each) { return std::string{each.param}; })
#define VYRE_ENGINE_SUITE(suite) VYRE_ENGINE_SUITE_OF(suite, ::vyre::test::on_engine)
// NOLINTEND(bugprone-macro-parentheses)
