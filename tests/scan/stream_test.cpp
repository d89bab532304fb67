// A stream's contract with its caller, and states that reach further back than its history. The
// conformance and random tests also run as streams.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "any_scanner.hpp"
#include "in_pieces.hpp"
#include "regex/simulate.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/limited_resource.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanStream);

template <class Backend>
match_list feed_text(const Backend& backend, any_stream& stream, std::string_view piece) {
  return pairs_of(backend, stream.feed(device_text{backend, piece}).view());
}

TYPED_TEST(ScanStream, MatchesThatDependOnWhatFollowsWait) {
  const auto& backend = this->backend();
  const auto scanner =
      make_scanner(backend, scan::compile({{1, "a$"}, {2, "a\\b"}, {3, "^b", "H"}}));
  const auto stream = open_stream(*scanner);
  for (int text = 0; text < 2; ++text) {
    EXPECT_EQ(feed_text(backend, *stream, "ba\n"), (match_list{{1, 3}}));
    EXPECT_EQ(feed_text(backend, *stream, ""), match_list{});
    EXPECT_EQ(feed_text(backend, *stream, "a"), (match_list{{2, 2}}));
    EXPECT_EQ(feed_text(backend, *stream, "\n"), match_list{});
    EXPECT_EQ(stream->bytes_fed(), 5U);
    EXPECT_EQ(pairs_of(backend, stream->finish().view()), (match_list{{4, 1}, {4, 2}}));
  }
}

TYPED_TEST(ScanStream, StreamsAndBlocksShareAScanner) {
  const auto& backend = this->backend();
  const auto scanner = make_scanner(backend, scan::compile({{1, "a.*b"}, {2, "c", "H"}}));
  const auto first = open_stream(*scanner);
  const auto second = open_stream(*scanner);
  const std::string filler(400, 'x');
  EXPECT_EQ(feed_text(backend, *first, "ac" + filler), (match_list{{2, 2}}));
  EXPECT_EQ(feed_text(backend, *second, filler), match_list{});
  EXPECT_EQ(matches_in(backend, *scanner, "cb"), (match_list{{1, 2}}));
  EXPECT_EQ(feed_text(backend, *second, "bcxx"), (match_list{{402, 2}}));
  EXPECT_EQ(feed_text(backend, *first, "bcxx"), (match_list{{403, 1}}));
  first->reset();
  EXPECT_EQ(matches_in(backend, *first, {"b", "c"}), (match_list{{2, 2}}));
}

TYPED_TEST(ScanStream, LongStatesCrossPiecesOfEverySize) {
  const auto& backend = this->backend();
  // Either side of the longest rule that needs no stored state, and far beyond the history.
  const std::vector<std::vector<scan::rule>> sets{
      {{0, "xa{127}"}, {1, "^a{127}"}},
      {{0, "xa{128}"}, {1, "xa{700}"}, {2, "^a{300}"}},
      {{0, "^(a{7})*x"}, {1, "x.*y"}, {2, "y.*xa{90}"}, {3, "a{200}y", "H"}}};
  std::string text;
  while (text.size() < (is_simulated<TypeParam> ? 1'500 : 30'000 / slowdown)) {
    text += std::string(707, 'a') + (text.size() % 3 == 1 ? "yx" : "x");
  }
  std::uint64_t seed = 0;
  for (const std::vector<scan::rule>& rules : sets) {
    const scan::program program = scan::compile(rules);
    const match_list expected = simulate(program, text);
    for (const scan::engine engine : {scan::engine::table, scan::engine::bit_parallel}) {
      for (const tuning policy : {tuning::standard, tuning::tiny}) {
        const auto scanner =
            make_scanner(backend, program, {engine, policy == tuning::tiny ? 16U : 0U}, policy);
        const auto stream = open_stream(*scanner);
        for (const std::size_t cuts : {2U, is_simulated<TypeParam> ? 5U : 150U}) {
          EXPECT_EQ(matches_in(backend, *stream, cut_at_random(text, cuts, ++seed)), expected)
              << "seed " << seed;
        }
      }
    }
  }
}

TYPED_TEST(ScanStream, APieceWithHeadroomCostsOneSynchronisationAndNoMoreMemory) {
  const auto& backend = this->backend();
  const auto scanner = make_scanner(backend, scan::compile({{1, "a.*b"}}));
  const auto stream = open_stream(*scanner);
  device_text piece{backend, std::string(5'000, 'a'), scan::detail::headroom_bytes};
  for (int fed = 0; fed < 2; ++fed) EXPECT_TRUE(stream->feed(behind_headroom(piece)).empty());
  const telemetry before = backend.telemetry();
  EXPECT_TRUE(stream->feed(behind_headroom(piece)).empty());
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 1U);
  EXPECT_EQ(stream->feed_count(piece, {}), 0U);
  const telemetry used = backend.telemetry() - before;
  EXPECT_EQ(used.synchronisations, 3U);
  EXPECT_EQ(used.allocations + used.bytes_to_device, 0U);
  EXPECT_EQ(matches_in(backend, *stream, {"b"}), (match_list{{20'001, 1}}));
}

TYPED_TEST(ScanStream, AFailedFeedLeavesTheStreamAsItWas) {
  const auto resource = std::make_shared<limited_resource>(this->backend().resource());
  const TypeParam backend{{.resource = resource}};
  const scan::program program = scan::compile({{1, "^(...)*b"}, {2, "c", "H"}, {3, "ab"}});
  const std::string rest = "bbbc" + std::string(900, 'a') + "bbbc";
  const device_text piece{backend, rest};
  // The scratch memory, the head's list and the whole list.
  for (std::uint64_t allocations = 0; allocations < 3; ++allocations) {
    const auto scanner = make_scanner(backend, program, {}, tuning::tiny);
    const auto stream = open_stream(*scanner);
    EXPECT_EQ(feed_text(backend, *stream, "aaaa"), match_list{});
    resource->fail_after(allocations);
    EXPECT_TRUE(throws(errc::out_of_memory, "", [&] { return stream->feed(piece); }));
    resource->fail_after(unlimited);
    EXPECT_EQ(stream->bytes_fed(), 4U);
    EXPECT_EQ(matches_in(backend, *stream, cut_at_random(rest, 3, allocations)),
              simulate(program, "aaaa" + rest));
  }
}

TYPED_TEST(ScanStream, RefusesANullPieceAndCountsOfTheWrongSize) {
  const auto& backend = this->backend();
  const auto scanner = make_scanner(backend, scan::compile({{1, "ab"}, {2, "^$"}}));
  const auto stream = open_stream(*scanner);
  EXPECT_TRUE(stream->feed(scan::text_span{nullptr, 0}).empty());
  EXPECT_EQ(stream->finish_count({}), 1U);
  EXPECT_EQ(feed_text(backend, *stream, "a"), match_list{});
  EXPECT_TRUE(throws(errc::unreachable_memory, "the piece",
                     [&] { return stream->feed(scan::text_span{nullptr, 5}); }));
  buffer<std::uint64_t> by_id{backend, 3};
  EXPECT_TRUE(throws(errc::invalid_argument, "3 counts for 2 ids",
                     [&] { return stream->feed_count(device_text{backend, "x"}, by_id.view()); }));
  EXPECT_EQ(matches_in(backend, *stream, {"b"}), (match_list{{2, 1}}));
}

}  // namespace
}  // namespace vyre::test
