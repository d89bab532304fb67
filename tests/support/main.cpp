// The entry point of every test program. One that skipped all of its tests says so in its exit
// status, so that CTest does not count a GPU test as passed on a machine without a GPU.
#include <gtest/gtest.h>

int main(int argc, char** argv) {
  constexpr int all_skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  if (const int status = RUN_ALL_TESTS(); status != 0) return status;
  const testing::UnitTest& run = *testing::UnitTest::GetInstance();
  return run.successful_test_count() == 0 && run.skipped_test_count() != 0 ? all_skipped : 0;
}
