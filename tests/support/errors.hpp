// An assertion on a vyre::error's code and message:
//   EXPECT_TRUE(test::throws(errc::overflow, "buffer", [&] { ... }));
#pragma once

#include <gtest/gtest.h>
#include <string_view>

#include <vyre/core/error.hpp>

namespace vyre::test {

/// Whether `call()` throws an error with this code and with `fragment` in its message.
template <class Call>
::testing::AssertionResult throws(errc code, std::string_view fragment, const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const error& thrown) {
    const std::string_view message = thrown.what();
    if (thrown.code() == code && message.find(fragment) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "it threw code " << static_cast<int>(thrown.code()) << ": " << message;
  }
  return ::testing::AssertionFailure() << "it did not throw";
}

}  // namespace vyre::test
