// The erased backend does what the backend inside does, and on the same account.
#include <cstdint>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/runtime.hpp>

#include "support/backends.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(AnyBackend);

using word_list = std::vector<std::uint32_t>;

template <class Handle>
word_list make_every_copy(const Handle& backend) {
  const word_list words{1, 2, 3};
  auto first = to_device(backend, words);
  buffer<std::uint32_t> all{backend, 12};
  backend.fill_bytes(all.view(), 0);
  backend.copy_on_device(first, all.view().first(3));
  backend.copy_to_device_async(words, all.view().subspan(3, 3));
  backend.synchronize();
  typename Handle::copy_queue queue{backend};
  queue.copy_to_device_async(words, all.view().subspan(6, 3));
  queue.wait();
  word_list again(3);
  backend.copy_to_host_async(first.view(), again);
  backend.synchronize();
  EXPECT_EQ(again, words);
  backend.count_plan(true);
  backend.count_exchange(5, 7);
  return to_host(backend, all);
}

TYPED_TEST(AnyBackend, CopiesAndCountsAsTheBackendInside) {
  const any_backend erased = this->backend();
  const word_list expected = make_every_copy(this->backend());
  const telemetry direct = erased.telemetry();
  EXPECT_EQ(make_every_copy(erased), expected);
  EXPECT_EQ(this->backend().telemetry() - direct, direct);
  EXPECT_EQ(erased.peak_bytes(), this->backend().peak_bytes());
  EXPECT_EQ(erased.bytes_in_use(), 0U);
}

TYPED_TEST(AnyBackend, TellsWhatIsInside) {
  const any_backend erased = this->backend();
  EXPECT_EQ(erased.name, TypeParam::name);
  EXPECT_EQ(erased.is_host, TypeParam::is_host);
  EXPECT_EQ(erased.traits().lanes, TypeParam::lanes);
  ASSERT_NE(erased.target<TypeParam>(), nullptr);
  EXPECT_EQ(erased.target<TypeParam>()->account(), this->backend().account());
  EXPECT_EQ(erased.target<cpu_backend>() != nullptr, TypeParam::is_host);
}

TYPED_TEST(AnyBackend, GivesAMismatchInElements) {
  const any_backend erased = this->backend();
  buffer<std::uint32_t> two{erased, 2};
  EXPECT_TRUE(throws(errc::invalid_argument, "3 elements and the destination 2",
                     [&] { erased.copy_to_device(word_list(3), two.view()); }));
}

TEST(OpenBackend, GivesTheCpuItsThreadsAndBudget) {
  const any_backend cpu =
      open_backend({.choice = backend_choice::cpu, .threads = 3, .budget = 100});
  EXPECT_EQ(cpu.traits().multiprocessors, 3U);
  EXPECT_TRUE(throws(errc::out_of_budget, "100", [&] { return buffer<char>{cpu, 101}; }));
}

TEST(OpenBackend, AlwaysFindsOneThatWorks) {
  const any_backend chosen = open_backend();
  EXPECT_EQ(to_host(chosen, to_device(chosen, word_list{7})), word_list{7});
  EXPECT_LT(chosen.budget(), unlimited);
}

}  // namespace
}  // namespace vyre::test
