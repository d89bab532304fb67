// Every part in someone else's program: on their allocator, when it fails, and on their threads.
#include <gtest/gtest.h>
#include <cstddef>
#include <future>
#include <latch>
#include <memory>
#include <vector>

#include "embedding/all_jobs.hpp"
#include "embedding/watched_resource.hpp"
#include "support/allocation_failures.hpp"
#include "support/backends.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Embedding);

TYPED_TEST(Embedding, EveryJobRunsOnTheCallersAllocator) {
  for (const auto& each : all_jobs<TypeParam>()) {
    SCOPED_TRACE(each.name);
    const answer expected = each.start(this->backend())();
    EXPECT_GE(expected.numbers.size(), 7U);

    const auto resource = std::make_shared<watched_resource<TypeParam>>(this->backend());
    const TypeParam backend{typename TypeParam::options{.resource = resource}};
    {
      const auto run = each.start(backend);
      EXPECT_TRUE(run() == expected);
      EXPECT_TRUE(run() == expected);
    }
    EXPECT_EQ(resource->allocations, backend.telemetry().allocations);
    EXPECT_EQ(resource->outstanding.size() + resource->wrong_frees, 0U);
  }
}

TYPED_TEST(Embedding, EveryJobSurvivesTheFailureOfEachAllocation) {
  for (const auto& each : all_jobs<TypeParam>()) {
    SCOPED_TRACE(each.name);
    const answer expected = each.start(this->backend())();
    EXPECT_TRUE(survives_allocation_failures(this->backend(), [&](const TypeParam& backend) {
      // A call that gets by without the memory must be right too.
      return [&expected, run = each.start(backend)] {
        const bool is_right = run() == expected;
        EXPECT_TRUE(is_right);
        return is_right;
      };
    }));
  }
}

/// On a GPU it has a stream of its own, so that the threads' work overlaps.
template <class Backend>
Backend backend_of_this_thread() {
#ifdef __CUDACC__
  return Backend{cudaStreamPerThread};
#else
  return Backend{{.threads = 2}};
#endif
}

TYPED_TEST(Embedding, FourHostThreadsRunEveryJobOnABackendEach) {
  constexpr std::size_t threads = 4;
  const auto jobs = all_jobs<TypeParam>();
  // In the first round all threads are in the same code, and in the second in different parts.
  const auto job_of = [&](std::size_t thread, std::size_t turn) {
    return (turn + (turn < jobs.size() ? 0 : 4 * thread)) % jobs.size();
  };
  std::latch ready{threads};
  std::vector<std::future<std::vector<answer>>> results;
  results.reserve(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    results.push_back(std::async(std::launch::async, [&, thread] {
      ready.arrive_and_wait();
      const TypeParam backend = backend_of_this_thread<TypeParam>();
      std::vector<answer> answers(2 * jobs.size());
      for (std::size_t turn = 0; turn < answers.size(); ++turn)
        answers[turn] = jobs[job_of(thread, turn)].start(backend)();
      return answers;
    }));
  }

  std::vector<answer> expected;
  expected.reserve(jobs.size());
  for (const auto& each : jobs) expected.push_back(each.start(this->backend())());
  for (std::size_t thread = 0; thread < threads; ++thread) {
    const std::vector<answer> answers = results[thread].get();
    for (std::size_t turn = 0; turn < answers.size(); ++turn) {
      const std::size_t index = job_of(thread, turn);
      EXPECT_TRUE(answers[turn] == expected[index]) << jobs[index].name << " on thread " << thread;
    }
  }
}

}  // namespace
}  // namespace vyre::test
