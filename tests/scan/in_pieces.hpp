// Cuts a text at random places, and feeds the pieces to a stream.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

#include "any_scanner.hpp"

namespace vyre::test {

using pieces = std::vector<std::string_view>;

/// Some cuts fall just after the one before, so that pieces of 0, 1 and 2 bytes are common.
inline pieces cut_at_random(std::string_view text, std::size_t cuts, std::uint64_t seed) {
  std::mt19937_64 random{seed};
  std::vector<std::size_t> places{0};
  while (places.size() <= cuts) {
    const bool near = random() % 4 == 0;
    places.push_back((near ? places.back() + random() % 3 : random()) % (text.size() + 1));
  }
  places.push_back(text.size());
  std::sort(places.begin(), places.end());
  pieces cut;
  for (std::size_t index = 1; index < places.size(); ++index) {
    cut.push_back(text.substr(places[index - 1], places[index] - places[index - 1]));
  }
  return cut;
}

inline scan::detail::piece_with_headroom behind_headroom(device_text& piece) {
  return {{reinterpret_cast<std::byte*>(piece.data()), piece.size()}};
}

/// Calls `feed` with each piece in an allocation of its own. Its size settles its alignment and
/// whether it has headroom.
template <class Backend, class Feed>
void upload_each(const Backend& backend, const pieces& cut, Feed feed) {
  for (const std::string_view piece : cut) {
    const bool headroom = piece.size() % 3 == 2;
    device_text bytes{backend, piece,
                      piece.size() % 131 + (headroom ? scan::detail::headroom_bytes : 0)};
    if (headroom) {
      feed(behind_headroom(bytes));
    } else {
      feed(scan::text_span{bytes});
    }
  }
}

/// The lists of all the pieces and of `finish`, one after another.
template <class Backend>
match_list matches_in(const Backend& backend, any_stream& stream, const pieces& cut) {
  match_list all;
  const auto append = [&](const buffer<scan::match>& list) {
    for (const auto& pair : pairs_of(backend, list.view())) all.push_back(pair);
  };
  upload_each(backend, cut, [&](auto piece) { append(stream.feed(piece)); });
  append(stream.finish());
  return all;
}

/// The counts by id, which must add up to the totals.
template <class Backend>
std::vector<std::uint64_t> counts_in(const Backend& backend, any_stream& stream, const pieces& cut,
                                     std::size_t ids) {
  buffer<std::uint64_t> by_id = to_device(backend, std::vector<std::uint64_t>(ids));
  std::uint64_t total = 0;
  upload_each(backend, cut, [&](auto piece) { total += stream.feed_count(piece, by_id.view()); });
  total += stream.finish_count(by_id.view());
  std::vector<std::uint64_t> counts = to_host(backend, by_id);
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}), total);
  return counts;
}

}  // namespace vyre::test
