// What only a GPU can show: graph capture, a text past 4 GiB, and memory that it cannot reach.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "any_scanner.hpp"
#include "guarded_text.hpp"
#include "in_records.hpp"
#include "support/backends.hpp"
#include "support/captured_graph.cuh"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using ScanCuda = backend_test<cuda_backend>;

TEST_F(ScanCuda, AsyncReplaysInAGraphWhoseNodesMatchTheTelemetry) {
  const owned_stream stream;
  const cuda_backend gpu{stream.get()};
  constexpr std::size_t size = 1'000'000;
  for (const plan_choice plan : every_plan) {
    const auto scanner =
        make_scanner(gpu, scan::compile({{1, "a.*b", "s"}, {2, "c", "H"}, {3, "d"}}),
                     {plan.engine, 0, plan.filter});
    scanner->reserve({size});
    buffer<char> text{gpu, size};
    buffer<scan::match> list{gpu, size};
    buffer<scan::scan_status> status{gpu, 1};
    const captured_graph graph{gpu,
                               [&] { scanner->find_all_async(text, list.view(), status.data()); }};
    EXPECT_EQ(graph.nodes(), graph.counted_nodes());

    const auto replay_on = [&](const std::string& bytes) {
      gpu.copy_to_device(bytes, text.view());
      graph.replay();
      return pairs_of(gpu, list.view().first(to_host(gpu, status).front().written));
    };
    // One graph takes the transfers, the spill and neither, as its text needs.
    EXPECT_EQ(replay_on('a' + std::string(size - 2, 'c') + 'b'), (match_list{{2, 2}, {size, 1}}));
    EXPECT_EQ(replay_on(std::string(size, 'd')).size(), size);
    EXPECT_EQ(replay_on("bd" + std::string(size - 2, 'x')), (match_list{{2, 3}}));
  }
}

TEST_F(ScanCuda, FiredRulesReplayInAGraph) {
  const owned_stream stream;
  const cuda_backend gpu{stream.get()};
  const auto scanner =
      make_scanner(gpu, scan::compile({{1, "Quiz.*Zig", "s"}, {2, "cat\\d+"}, {3, "^$", "V"}}),
                   {.filter = scan::filter::on});
  const auto records = open_records(*scanner);
  records->reserve({.text_bytes = 12, .records = 2});
  const buffer<char> bytes = to_device(gpu, std::string{"QuizZig cat1"});
  buffer<std::uint32_t> offsets{gpu, 3};
  buffer<scan::fired_rule> list{gpu, 4};
  buffer<scan::column_status> status{gpu, 1};
  const captured_graph graph{
      gpu, [&] { records->fired_async({bytes, offsets}, list.view(), status.data()); }};
  const auto replay_on = [&](const std::vector<std::uint32_t>& values) {
    gpu.copy_to_device(values, offsets.view());
    graph.replay();
    return to_host(gpu, list.view().first(to_host(gpu, status).front().written));
  };
  EXPECT_EQ(replay_on({0, 7, 12}), (std::vector<scan::fired_rule>{{0, 1}, {1, 2}}));
  EXPECT_EQ(replay_on({1, 1, 12}), (std::vector<scan::fired_rule>{{0, 3}, {1, 2}}));
}

TEST_F(ScanCuda, OffsetsAndCountsPassFourGibibytes) {
  constexpr std::uint64_t edge = std::uint64_t{1} << 32;
  constexpr std::uint64_t size = edge + 100'003;
  buffer<char> text{backend(), size};
  backend().fill_bytes(text.view(), 'x');
  const auto put = [&](std::uint64_t offset, const std::string& bytes) {
    backend().copy_to_device(bytes, text.view().subspan(offset, bytes.size()));
  };
  put(5, "a");
  put(edge - 3, "needle");
  put(size - 1, "b");
  const scan::program program = scan::compile(
      {{1, "a.*b", "s"}, {2, "needle"}, {3, "^(..)*dle", "sH"}, {4, "^.(..)*dle", "s"}});
  for (const scan::engine engine : {scan::engine::table, scan::engine::lazy_dfa,
                                    scan::engine::thread_word, scan::engine::warp_word}) {
    const auto scanner = make_scanner(backend(), program, {engine});
    EXPECT_EQ(pairs_of(backend(), scanner->find_all(text).view()),
              (match_list{{edge + 3, 2}, {edge + 3, 3}, {size, 1}}))
        << scan::name(engine);
    EXPECT_LT(scanner->scratch_bytes(), size / 4 + (64U << 20));

    const auto stream = open_stream(*scanner);
    EXPECT_EQ(stream->feed_count(text.view().first(edge), {}), 0U);
    EXPECT_EQ(pairs_of(backend(), stream->feed(text.view().subspan(edge)).view()),
              (match_list{{edge + 3, 2}, {edge + 3, 3}}));
    EXPECT_EQ(pairs_of(backend(), stream->finish().view()), (match_list{{size, 1}}));

    const auto offsets = to_device(backend(), std::vector<std::uint64_t>{0, 1, edge + 9, size});
    EXPECT_EQ(triples_of(backend(), open_records(*scanner)->find_all({text, offsets})),
              (record_match_list{{1, edge + 2, 2}, {1, edge + 2, 4}}));
  }
  EXPECT_EQ(make_scanner(backend(), scan::compile({{1, "."}}))->count(text), size);
}

TEST_F(ScanCuda, ReadsNothingOutsideTheText) {
  const guarded_page page;
  check_cuda(cudaHostRegister(page.data(), page.size(), cudaHostRegisterMapped));
  expect_no_read_outside(backend(), page);
  check_cuda(cudaHostUnregister(page.data()));
}

TEST_F(ScanCuda, PageableTextIsRefusedWhereTheDeviceCannotReachIt) {
  const auto scanner = make_scanner(backend(), scan::compile({{1, "a"}}));
  const std::string text = "banana";
  if (backend().traits().reaches_host_memory) {
    EXPECT_EQ(scanner->count(text), 3U);
  } else {
    EXPECT_TRUE(throws(errc::unreachable_memory, "the text", [&] { return scanner->count(text); }));
  }
  EXPECT_EQ(matches_in(backend(), *scanner, text).size(), 3U);
}

}  // namespace
}  // namespace vyre::test
