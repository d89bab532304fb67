// lean_vector against std::vector, under the same random operations.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/lean_vector.hpp>

namespace vyre::detail {
namespace {

template <class T, class Make>
void expect_like_std_vector(Make make) {
  std::mt19937 random{1};
  lean_vector<T> lean;
  std::vector<T> usual;
  for (unsigned step = 0; step < 3000; ++step) {
    const std::size_t count = random() % 40;
    const T value = make(step);
    switch (random() % 7) {
      case 0:
        lean.resize(count, value), usual.resize(count, value);
        break;
      case 1:
        lean.assign(count, value), usual.assign(count, value);
        break;
      case 2:
        lean.append(std::vector<T>(count, value)), usual.insert(usual.end(), count, value);
        break;
      case 3:
        lean = lean_vector<T>{lean};
        break;
      case 4:
        lean.emplace_back(value), usual.push_back(value);
        break;
      default:
        if (usual.empty()) break;
        // The argument lies in the memory that growing gives up.
        count % 3 == 0 ? (lean.pop_back(), usual.pop_back())
                       : (lean.push_back(lean[0]), usual.push_back(usual[0]));
    }
    ASSERT_EQ(std::vector<T>(lean.begin(), lean.end()), usual) << "step " << step;
  }
}

TEST(LeanVector, HoldsPlainValuesLikeStdVector) {
  expect_like_std_vector<unsigned>([](unsigned step) { return step; });
}

TEST(LeanVector, HoldsObjectsThatPointIntoThemselves) {
  expect_like_std_vector<std::string>([](unsigned step) { return std::string(step % 30, 'x'); });
}

TEST(LeanVector, KeepsItsElementsWhenItCannotGrow) {
  lean_vector<int> values{1, 2};
  EXPECT_THROW(values.reserve(SIZE_MAX / 2), std::bad_alloc);
  EXPECT_EQ(values, (lean_vector<int>{1, 2}));
}

}  // namespace
}  // namespace vyre::detail
