#include "mpi/split_lines.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string_view>

#include <vyre/io/detail/file_source.hpp>

namespace vyre::cli {
namespace {

constexpr std::uint64_t no_line = UINT64_MAX;

/// Calls `visit(offset, bytes)` for the parts of a stretch, in order, while it returns true.
template <class Visit>
void read_stretch(const std::string& path, std::uint64_t first, std::uint64_t end,
                  const Visit& visit) {
  io::detail::file_source file{path};
  std::string part(std::min(end - first, std::uint64_t{1} << 20U), '\0');
  while (first < end) {
    const io::source::outcome got =
        file.read(first, std::span{part}.first(std::min<std::uint64_t>(part.size(), end - first)));
    if (got.ended && first + got.bytes < end) {
      throw error{errc::io, path, "it ends before its size",
                  "do not shorten a file while it is scanned"};
    }
    if (!visit(first, std::string_view{part}.substr(0, got.bytes))) return;
    first += got.bytes;
  }
}

struct newlines {
  std::uint64_t count = 0;
  std::uint64_t first_line = no_line;  ///< The offset after the first.
};

}  // namespace

line_share share_lines(const peers& ranks, const std::string& path, const mpi::file_range& range,
                       bool numbered) {
  // A rank's matches lag two bytes behind its range, and so does the stretch that is counted.
  const auto lagging = [](std::uint64_t offset) { return std::max<std::uint64_t>(offset, 2) - 2; };
  const std::uint64_t range_end = range.offset() + range.size().value_or(0);
  newlines own;
  read_stretch(path, lagging(range.offset()),
               ranks.rank() + 1 == ranks.size() ? range_end : lagging(range_end),
               [&](std::uint64_t offset, std::string_view bytes) {
                 const std::uint64_t more = newline_index{}.count(bytes);
                 if (own.count == 0 && more != 0) own.first_line = offset + bytes.find('\n') + 1;
                 own.count += more;
                 return numbered || own.count == 0;
               });
  std::vector<newlines> all = ranks.collect(own);
  all.front().first_line = 0;
  line_share share{{}, ranks.greatest(range_end)};
  for (const newlines& later : std::span{all}.subspan(ranks.rank() + 1)) {
    share.end = std::min(share.end, later.first_line);
  }
  share.first = {std::min(all[ranks.rank()].first_line, share.end), ranks.rank() == 0 ? 1U : 2U};
  for (int earlier = 0; earlier < ranks.rank(); ++earlier) {
    share.first.line += all[earlier].count;
    if (all[earlier].first_line != no_line) share.owner_of_head = earlier;
  }
  return share;
}

void write_split_lines(const peers& ranks, const std::string& path, const line_share& lines,
                       std::vector<scan::match> matches, match_writer& writer) {
  const std::uint64_t first = lines.first.offset;
  // Of the matches in another rank's line, only the ids matter.
  const auto after_head = std::ranges::partition_point(matches, [&](const scan::match& found) {
    return std::max<std::uint64_t>(found.end, 1) <= first;
  });
  std::set<std::uint32_t> ids;
  std::for_each(matches.begin(), after_head,
                [&](const scan::match& found) { ids.insert(found.id); });
  matches.erase(matches.begin(), after_head);
  for (const std::uint32_t id :
       ranks.send(std::vector<std::uint32_t>{ids.begin(), ids.end()}, lines.owner_of_head)) {
    matches.push_back({lines.end, id});
  }
  if (matches.empty()) return;

  for (scan::match& found : matches) found.end -= first;
  auto next = matches.begin();
  read_stretch(path, first, lines.end, [&](std::uint64_t offset, std::string_view bytes) {
    const auto later = std::ranges::upper_bound(next, matches.end(), offset + bytes.size() - first,
                                                {}, &scan::match::end);
    writer.write({bytes, {next, later}});
    next = later;
    return true;
  });
}

}  // namespace vyre::cli
