#include "mpi/split_lines.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include <vyre/io/detail/file_source.hpp>

#include "scan/match_writer.hpp"

namespace vyre::cli {
namespace {

constexpr std::uint64_t no_line = UINT64_MAX;

/// Calls `visit(offset, bytes)` for the parts of a stretch, in order.
template <class Visit>
void read_stretch(io::detail::file_source& file, std::uint64_t first, std::uint64_t end,
                  const Visit& visit) {
  std::string part(std::min(end - first, std::uint64_t{1} << 20U), '\0');
  while (first < end) {
    const io::source::outcome got =
        file.read(first, std::span{part}.first(std::min<std::uint64_t>(part.size(), end - first)));
    if (got.ended) {
      throw error{errc::io, file.path(), "it ends before its size",
                  "do not shorten a file while it is scanned"};
    }
    visit(first, std::string_view{part}.substr(0, got.bytes));
    first += got.bytes;
  }
}

struct newlines {
  std::uint64_t count = 0;
  std::uint64_t first_line = no_line;  ///< The offset after the first.
};

/// A rank's matches lag two bytes behind its range, and so does the stretch that is counted.
newlines count_newlines(io::detail::file_source& file, std::uint64_t first, std::uint64_t end,
                        bool is_last) {
  const auto lagging = [](std::uint64_t offset) { return std::max<std::uint64_t>(offset, 2) - 2; };
  newlines found;
  read_stretch(file, lagging(first), is_last ? end : lagging(end),
               [&](std::uint64_t offset, std::string_view bytes) {
                 const auto more =
                     static_cast<std::uint64_t>(std::count(bytes.begin(), bytes.end(), '\n'));
                 if (found.count == 0 && more != 0)
                   found.first_line = offset + bytes.find('\n') + 1;
                 found.count += more;
               });
  return found;
}

/// The lines that one rank prints.
struct line_share {
  std::uint64_t first;  ///< `no_line` if it has none.
  std::uint64_t end;
  std::uint64_t first_number = 1;
  int owner_of_head = -1;  ///< The rank that prints the line in which this one's range begins.

  line_share(std::vector<newlines> all, int rank, std::uint64_t file_bytes) : end{file_bytes} {
    all.front().first_line = 0;
    first = all[rank].first_line;
    for (int earlier = 0; earlier < rank; ++earlier) {
      first_number += all[earlier].count;
      if (all[earlier].first_line != no_line) owner_of_head = earlier;
    }
    if (rank != 0) ++first_number;
    for (const newlines& later : std::span{all}.subspan(rank + 1))
      end = std::min(end, later.first_line);
  }
};

}  // namespace

void print_split_lines(const peers& ranks, const std::string& path, const mpi::file_range& range,
                       std::vector<scan::match> matches, output& out) {
  if (ranks.greatest(matches.size()) == 0) return;
  io::detail::file_source file{path};
  const std::uint64_t range_end = range.offset() + range.size().value_or(0);
  const newlines own =
      count_newlines(file, range.offset(), range_end, ranks.rank() + 1 == ranks.size());
  const line_share lines{ranks.collect(own), ranks.rank(), ranks.greatest(range_end)};

  // Of the matches in another rank's line, only the ids matter.
  const auto in_head = [&](const scan::match& found) {
    return std::max<std::uint64_t>(found.end, 1) <= lines.first;
  };
  const auto after_head = std::partition_point(matches.begin(), matches.end(), in_head);
  std::set<std::uint32_t> ids;
  std::for_each(matches.begin(), after_head,
                [&](const scan::match& found) { ids.insert(found.id); });
  matches.erase(matches.begin(), after_head);
  for (const std::uint32_t id :
       ranks.send(std::vector<std::uint32_t>{ids.begin(), ids.end()}, lines.owner_of_head)) {
    matches.push_back({lines.end, id});
  }
  if (matches.empty()) return;

  for (scan::match& found : matches) found.end -= lines.first;
  const auto writer = make_lines_writer(out, path, lines.first_number);
  auto next = matches.begin();
  read_stretch(file, lines.first, lines.end, [&](std::uint64_t offset, std::string_view bytes) {
    const auto is_reached = [&](const scan::match& found) {
      return lines.first + found.end <= offset + bytes.size();
    };
    const auto later = std::partition_point(next, matches.end(), is_reached);
    writer->write({bytes, {next, later}});
    next = later;
  });
  writer->finish();
}

}  // namespace vyre::cli
