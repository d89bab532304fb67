#include "scan/file_batch.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/huge_pages.hpp>
#include <vyre/core/error.hpp>

namespace vyre::cli {
namespace {

/// The size of all that `from` has, unless that is more than `room`.
std::optional<std::size_t> read_all(io::source& from, std::span<char> room) {
  char surplus = 0;
  for (std::size_t size = 0; size <= room.size();) {
    const io::source::outcome got =
        from.read(size, size < room.size() ? room.subspan(size) : std::span{&surplus, 1});
    size += got.bytes;
    if (got.ended && size <= room.size()) return size;
  }
  return std::nullopt;
}

bool fills_exactly(const input& file, io::decoding decoding, std::span<char> room) {
  try {
    const std::unique_ptr<io::source> from = io::open_file(file.path, decoding);
    return from->size().value_or(0) == room.size() && read_all(*from, room) == room.size();
  } catch (const error&) {
    return false;  // It fails again when its turn comes.
  }
}

}  // namespace

std::size_t file_batch::add(std::span<const input> files, io::decoding decoding) {
  if (!is_small(files.front())) return 0;
  if (!bytes_) {
    // Not cleared, so that only the pages in use are touched.
    bytes_.reset(new char[capacity_ + most_file_bytes()]);
    vyre::detail::advise_huge(bytes_.get(), capacity_);
  }
  if (const std::size_t count = add_as_listed(files, decoding); count != 0) return count;
  const std::optional<std::size_t> size =
      read_all(*io::open_file(files.front().path, decoding),
               {bytes_.get() + offsets_.back(), most_file_bytes()});
  if (!size) return 0;
  files_.push_back(&files.front());
  offsets_.push_back(offsets_.back() + *size);
  return 1;
}

void file_batch::clear(std::uint64_t capacity) {
  if (std::exchange(capacity_, capacity) != capacity) bytes_.reset();
  files_.clear();
  offsets_.resize(1);
}

// A file that has the size it was listed with has a known place, so many can be read at once. This
// stops before the first that has another, as a compressed one does.
std::size_t file_batch::add_as_listed(std::span<const input> files, io::decoding decoding) {
  std::vector<std::uint64_t> places{offsets_.back()};
  std::size_t count = 0;
  while (count < std::min(files.size(), lookahead_) && is_small(files[count]) &&
         !is_full(places.back(), size() + count)) {
    places.push_back(places.back() + *files[count++].size);
  }
  // Fewer are not worth waking a thread for.
  const std::size_t share =
      std::clamp<std::size_t>((count << 18U) / (places.back() - places.front() + 1), 1, 32);
  std::vector<char> is_in(count);
  readers_.for_each(vyre::detail::ceil_div(count, share), [&](unsigned, std::uint64_t part) {
    for (std::size_t index = part * share; index < std::min((part + 1) * share, count); ++index) {
      const std::span room{bytes_.get() + places[index], *files[index].size};
      if (!fills_exactly(files[index], decoding, room)) return;
      is_in[index] = 1;
    }
  });
  std::size_t added = 0;
  for (; added < count && is_in[added] != 0; ++added) {
    files_.push_back(&files[added]);
    offsets_.push_back(places[added + 1]);
  }
  lookahead_ = added == count ? std::max(lookahead_, 4 * added) : 1;
  return added;
}

}  // namespace vyre::cli
