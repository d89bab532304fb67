// One test body over every backend that the program is built for:
//   VYRE_BACKEND_SUITE(Name);  TYPED_TEST(Name, Case) { this->backend().launch(...); }
#pragma once

#include <gtest/gtest.h>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include <test_backends.hpp>  // Written by vyre_add_backend_test.
#include <vyre/core/error.hpp>

namespace vyre::test {

using backends = ::testing::Types<VYRE_TEST_BACKENDS>;

/// Gives each test a fresh backend. Without its device the test is skipped, or fails if
/// VYRE_REQUIRE_GPU is 1.
template <class Backend>
class backend_test : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      backend_.emplace();
    } catch (const error& failure) {
      const char* required = std::getenv("VYRE_REQUIRE_GPU");
      const bool may_skip = required == nullptr || std::string_view{required} != "1";
      if (failure.code() == errc::no_device && may_skip) GTEST_SKIP() << failure.what();
      FAIL() << failure.what();
    }
  }

  [[nodiscard]] const Backend& backend() const { return backend_.value(); }

 private:
  std::optional<Backend> backend_;
};

struct backend_names {
  template <class Backend>
  static std::string GetName(int /*index*/) {
    return std::string{Backend::name};
  }
};

}  // namespace vyre::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define VYRE_BACKEND_SUITE(suite)                              \
  template <class Backend>                                     \
  class suite : public ::vyre::test::backend_test<Backend> {}; \
  TYPED_TEST_SUITE(suite, ::vyre::test::backends, ::vyre::test::backend_names)
// NOLINTEND(bugprone-macro-parentheses)
