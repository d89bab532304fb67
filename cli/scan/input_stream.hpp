// One input's way through a backend's stream: from a source to parts or counts on the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/io/host_scanner.hpp>
#include <vyre/runtime/any_backend.hpp>
#include <vyre/scan/detail/alphabet/stream_transcoder.hpp>
#include <vyre/scan/start_finder.hpp>

#include "memory_errors.hpp"
#include "scan/part_cutter.hpp"
#include "scan/rule_scanner.hpp"

namespace vyre::cli {

/// Calls `take(part)` for the parts of a list in device memory. A part is small enough to be still
/// in the host's cache when it is formatted.
template <class T, class Take>
void download(const any_backend& backend, span<const T> list, const Take& take) {
  constexpr std::size_t part_items = std::size_t{1} << 16U;
  for (std::vector<T> part; !list.empty(); list = list.subspan(part.size())) {
    part.resize(std::min(list.size(), part_items));
    backend.copy_to_host(list.first(part.size()), part);
    take(std::span<const T>{part});
  }
}

/// Adds counts in device memory to `by_id`.
inline void add_up(const any_backend& backend, const buffer<std::uint64_t>& counts,
                   std::span<std::uint64_t> by_id) {
  std::ranges::transform(to_host(backend, counts), by_id, by_id.begin(), std::plus{});
}

/// What an input is scanned with. All of it must outlive the stream.
struct scan_tools {
  scan::scanner<any_backend>* scanner;
  io::host_scanner<any_backend>* host;
  scan::detail::transcoder* codes;          ///< Null if the text is scanned as it is.
  scan::start_finder<any_backend>* starts;  ///< Null unless spans are wanted.
  bool by_line;
  bool counts_newlines;
  piece_watch watch;

  /// Calls `take(scan(bytes on the device, the same on the host), piece)` for each piece.
  template <class Scan, class Take>
  void feed(io::source& more, const Scan& scan, const Take& take) const {
    seconds spent{};
    io::detail::host_scanner_access::feed(
        *host, more,
        [&](auto bytes, std::string_view text) {
          const stopwatch scanning;
          auto found = scan(bytes, text);
          spent = scanning.elapsed();
          return found;
        },
        [&](auto& found, const io::piece& piece) {
          take(found, piece);
          if (watch) watch(piece.text.size(), spent);
        });
  }
};

class count_stream final : public text_feed {
 public:
  count_stream(const any_backend& backend, const scan_tools& tools, std::span<std::uint64_t> by_id)
      : backend_{backend},
        tools_{tools},
        stream_{*tools.scanner},
        codes_{backend, tools.codes},
        counts_{backend, by_id.size()},
        by_id_{by_id} {
    backend.fill_bytes(counts_.view(), 0);
  }

  std::uint64_t feed(io::source& more) override {
    std::uint64_t size = 0;
    tools_.feed(
        more, [&](auto bytes, std::string_view text) { return count(codes_.stage(bytes, text)); },
        [&](std::uint64_t /*matches*/, const io::piece& piece) { size += piece.text.size(); });
    return size;
  }

  void finish() override {
    count(codes_.stage_end());
    stream_.finish_count(counts_.view());
    add_up(backend_, counts_, by_id_);
  }

 private:
  std::uint64_t count(const scan::detail::stream_transcoder<any_backend>::staged& piece) {
    const std::uint64_t matches = stream_.feed_count(piece.codes, counts_.view());
    codes_.commit(piece);
    return matches;
  }

  any_backend backend_;
  scan_tools tools_;
  scan::stream<any_backend> stream_;
  scan::detail::stream_transcoder<any_backend> codes_;
  buffer<std::uint64_t> counts_;
  std::span<std::uint64_t> by_id_;
};

class list_stream final : public text_feed {
 public:
  list_stream(const any_backend& backend, const scan_tools& tools, part_sink take)
      : backend_{backend},
        tools_{tools},
        stream_{*tools.scanner},
        codes_{backend, tools.codes},
        parts_{std::move(take)} {
    // The input before may have failed halfway.
    if (tools_.starts != nullptr) static_cast<void>(tools_.starts->finish({}));
  }

  std::uint64_t feed(io::source& more) override {
    const std::uint64_t before = size_;
    tools_.feed(
        more,
        [&](auto bytes, std::string_view text) { return scan_piece(codes_.stage(bytes, text)); },
        [&](scanned& found, const io::piece& piece) { add(found, piece); });
    return size_ - before;
  }

  void pause() override {
    if (size_ == origin_) return;
    // Lines that are whole need not wait for the bytes after them.
    if (tools_.by_line && is_at_line_start_) return finish();
    parts_.end_piece(origin_ + codes_.settled(), true);
  }

  /// Any further piece begins a new text for the stream.
  void finish() override {
    scanned rest = scan_piece(codes_.stage_end());
    if (!rest.piece.codes.bytes.empty()) take_list(rest);
    const staged end = codes_.stage_end();
    buffer<scan::match> last = stream_.finish();
    tools_.starts != nullptr ? hand_on(end, tools_.starts->finish(last.view()))
                             : hand_on(end, std::move(last));
    parts_.end_piece(size_ + 1, false);
    codes_.reset();
    origin_ = size_;
  }

 private:
  using staged = scan::detail::stream_transcoder<any_backend>::staged;

  struct scanned {
    staged piece;
    buffer<scan::match> matches;
  };

  /// If this throws, nothing has changed, and fewer bytes can be tried.
  scanned scan_piece(staged piece) {
    buffer<scan::match> matches = stream_.feed(piece.codes);
    return {std::move(piece), std::move(matches)};
  }

  void add(scanned& found, const io::piece& piece) {
    parts_.begin_piece({piece.text, count_newlines(piece.device_text)});
    take_list(found);
    size_ += piece.text.size();
    if (!piece.text.empty()) is_at_line_start_ = piece.text.back() == '\n';
    parts_.end_piece(origin_ + codes_.settled(), false);
    if (piece.paused) pause();
  }

  void take_list(scanned& found) {
    const staged& piece = found.piece;
    if (tools_.starts == nullptr) {
      hand_on(piece, std::move(found.matches));
      return codes_.commit(piece);
    }
    const span<const std::byte> codes = piece.codes.bytes;
    add_starts(piece, piece.map.entry.codes, codes, found.matches.view());
    codes_.commit(piece, [&] { return tools_.starts->executor().open_starts(); });
  }

  template <class Item>
  void hand_on(const staged& piece, buffer<Item> list) {
    codes_.restore(piece, list.view());
    download(backend_, std::as_const(list).view(),
             [&](std::span<const Item> part) { parts_.add(part, origin_); });
  }

  std::span<const std::uint32_t> count_newlines(span<const char> text) {
    constexpr std::size_t least_tiles = 64;
    const std::size_t tiles = text.size() / newline_index::tile_bytes;
    if (!tools_.counts_newlines || tiles < least_tiles) return {};
    const span<std::uint32_t> counts = vyre::detail::grow(backend_, tile_counts_, tiles);
    vyre::detail::count_newlines(backend_, text.data(), counts);
    newlines_ = to_host(backend_, counts);
    return newlines_;
  }

  // Spans may not fit where their matches did. The halves are cut as a stream would have cut them.
  void add_starts(const staged& piece, std::uint64_t offset, span<const std::byte> text,
                  span<const scan::match> matches) {
    buffer<scan::match_span> spans;
    try {
      spans = tools_.starts->feed(text, matches);
    } catch (const error& failure) {
      if (!is_lack_of_memory(failure) || text.size() <= 1) throw;
      const std::size_t half = text.size() / 2;
      const auto is_known_by_then = [&](const scan::match& on_device) {
        return to_host(backend_, span{&on_device, 1}).front().end + 2 <= offset + half;
      };
      const auto early = static_cast<std::size_t>(
          std::partition_point(matches.begin(), matches.end(), is_known_by_then) - matches.begin());
      add_starts(piece, offset, text.first(half), matches.first(early));
      add_starts(piece, offset + half, text.subspan(half), matches.subspan(early));
    }
    hand_on(piece, std::move(spans));
  }

  any_backend backend_;
  scan_tools tools_;
  scan::stream<any_backend> stream_;
  scan::detail::stream_transcoder<any_backend> codes_;
  part_cutter parts_;
  std::uint64_t size_ = 0;
  std::uint64_t origin_ = 0;  // Of the stream's text in the input.
  bool is_at_line_start_ = true;
  buffer<std::uint32_t> tile_counts_;
  std::vector<std::uint32_t> newlines_;
};

}  // namespace vyre::cli
