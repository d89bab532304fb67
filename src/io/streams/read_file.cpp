#include <vyre/io/read_file.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "io/streams/stages.hpp"
#include "io/streams/unicode.hpp"

#include <vyre/core/detail/huge_pages.hpp>
#include <vyre/io/detail/file_source.hpp>

namespace vyre::io {
namespace detail {
namespace {

/// Whether the regular `file` gives what is `wanted` with no stage between, so that it keeps its
/// size and can be read in parallel. A UTF-8 mark is skipped here.
bool serves_directly(file_source& file, decoding wanted) {
  std::array<char, head_bytes> bytes{};
  source::outcome got;
  std::size_t count = 0;
  for (; count < bytes.size() && !got.ended; count += got.bytes) {
    got = file.read(count, std::span{bytes}.subspan(count));
  }
  const std::string_view head{bytes.data(), count};
  if (stored_format(head, file.path()) != nullptr) return false;
  const marked_encoding* encoding = wanted == decoding::text ? encoding_of(head) : nullptr;
  if (encoding == nullptr) return true;
  if (encoding->needs_decoding()) return false;
  file.skip(encoding->mark.size());
  return true;
}

}  // namespace

bool append_from(source& from, std::string& bytes, std::uint64_t most) {
  // Small enough that a part is still in the cache when it is overwritten after `resize`.
  constexpr std::uint64_t part = std::uint64_t{128} << 10U;
  const std::uint64_t expected = from.size().value_or(unlimited);
  for (std::uint64_t offset = 0; offset < most;) {
    const std::uint64_t wanted =
        offset <= expected ? std::min(expected - offset, part - 1) + 1 : part;
    const std::size_t before = bytes.size();
    bytes.resize(before + std::min(wanted, most - offset));
    const source::outcome got = from.read(offset, std::span{bytes}.subspan(before));
    bytes.resize(before + got.bytes);
    offset += got.bytes;
    if (got.ended) return true;
  }
  return false;
}

std::string read_whole(source& from, std::string_view place, std::uint64_t max_bytes) {
  try {
    if (const std::uint64_t expected = from.size().value_or(0); expected <= max_bytes) {
      std::string bytes;
      vyre::detail::reserve_huge(bytes, expected + 1);
      // One byte more shows whether the limit was passed.
      if (append_from(from, bytes, std::min(max_bytes, unlimited - 1) + 1)) return bytes;
    }
  } catch (const std::bad_alloc&) {
    throw error{errc::out_of_memory, place, "it does not fit in memory",
                "free some memory, or split the input"};
  }
  throw error{errc::out_of_budget, place,
              "it holds more than the " + std::to_string(max_bytes) + " bytes that fit in memory",
              "allow more memory, or split the input"};
}

}  // namespace detail

std::unique_ptr<source> open_file(const std::string& path, decoding wanted) {
  auto file = std::make_unique<detail::file_source>(path);
  if (wanted == decoding::none) return file;
  if (file->size() && detail::serves_directly(*file, wanted)) return file;
  std::unique_ptr<source> bytes = detail::decompressed(std::move(file), path);
  return wanted == decoding::text ? detail::decoded(std::move(bytes), path) : std::move(bytes);
}

std::string read_file(const std::string& path, std::uint64_t max_bytes) {
  return detail::read_whole(*open_file(path), path, max_bytes);
}

}  // namespace vyre::io
