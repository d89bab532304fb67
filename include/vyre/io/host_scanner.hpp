// Scans what is on the host, of any size and in bounded memory: memory, files and pipes. Reading,
// copying and scanning overlap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/span.hpp>
#include <vyre/io/detail/memory_source.hpp>
#include <vyre/io/detail/piece_ring.hpp>
#include <vyre/io/source.hpp>
#include <vyre/scan.hpp>

namespace vyre::io {

struct host_options {
  /// The most that is scanned at once. 0 is 32 MiB on a GPU, and on the CPU 1 MiB for each thread,
  /// from 2 to 32. It is 96 MiB from pinned memory, and on the CPU from any memory. But it is no
  /// more than a sixteenth of the budget that is left.
  std::uint64_t piece_bytes = 0;
  /// For reading a file or staging pageable memory. 0 is one for each core, up to 16.
  unsigned threads = 0;
};

/// A part of the input, and the matches that became known with it. The views last for one call.
struct piece {
  std::uint64_t offset = 0;        ///< Of `text` in the input.
  std::string_view text{};         ///< In host memory. It may be empty.
  span<const char> device_text{};  ///< The same bytes, for kernels.
  /// In device memory and stream order. As in `scan::stream`, they lag two bytes behind the text.
  span<const scan::match> matches{};
  bool paused = false;  ///< Whether the source had nothing more for the moment, as a pipe may.
  bool last = false;    ///< Whether these are the matches that waited for the end, with no text.
};

struct scan_totals {
  std::uint64_t bytes = 0;
  std::uint64_t matches = 0;
  friend bool operator==(const scan_totals&, const scan_totals&) = default;
};

namespace detail {

/// For a text that goes on after this input, in a stream of the caller's.
struct host_scanner_access {
  template <class Host, class Stream, class Input, class Take>
  static scan_totals list(Host& host, Stream& stream, Input& input, const Take& take) {
    return host.list(stream, input, take);
  }

  template <class Host, class Stream, class Input>
  static scan_totals tally(Host& host, Stream& stream, Input& input, span<std::uint64_t> by_id) {
    return host.tally(stream, input, by_id);
  }

  /// Calls `take(scan(bytes on the device, the same on the host), piece)` for each piece.
  template <class Host, class Scan, class Take>
  static void feed(Host& host, source& input, const Scan& scan, const Take& take) {
    host.feed(input, scan, take);
  }
};

}  // namespace detail

/// Keeps buffers for a scanner, which must outlive it and stay where it is. The two serve one
/// thread at a time. An `Input` is a `source`, or host memory as anything that makes a
/// `scan::text_span`.
template <backend_handle Backend, class Policy = scan::default_policy<Backend>>
class host_scanner {
 public:
  explicit host_scanner(scan::scanner<Backend, Policy>& scanner, const host_options& choices = {})
      : scanner_{&scanner},
        backend_{scanner.backend()},
        shape_{choices.piece_bytes, scan::detail::headroom_bytes,
               detail::reading_threads(choices.threads)},
        in_place_piece_bytes_{choices.piece_bytes} {
    if (shape_.piece_bytes == 0) {
      const std::uint64_t share = (backend_.budget() - backend_.bytes_in_use()) / 16;
      shape_.piece_bytes = std::max(std::min(share, detail::bytes_read_at_once(backend_.traits())),
                                    std::uint64_t{1});
      in_place_piece_bytes_ =
          std::max(std::min(share, default_in_place_piece_bytes), std::uint64_t{1});
    }
  }

  /// Calls `take(const piece&)` in order, on this thread. The pieces' matches together are those of
  /// one block. Where a list would not fit in memory, the piece is cut smaller.
  template <class Input, class Take>
  scan_totals find_all(Input&& input, Take&& take) {
    const auto range = backend_.trace("vyre::io::host_scanner::find_all");
    scan::stream<Backend, Policy> stream{*scanner_};
    scan_totals totals = list(stream, input, take);
    hand_over(stream.finish(), {.last = true}, totals, take);
    return totals;
  }

  /// The same without lists. `by_id` is as for `scan::stream::feed_count`.
  template <class Input>
  scan_totals count(Input&& input, span<std::uint64_t> by_id = {}) {
    const auto range = backend_.trace("vyre::io::host_scanner::count");
    scan::stream<Backend, Policy> stream{*scanner_};
    scan_totals totals = tally(stream, input, by_id);
    totals.matches += stream.finish_count(by_id);
    return totals;
  }

 private:
  friend detail::host_scanner_access;

  /// A piece's scan can take a millisecond however short it is, and the bus must not wait for that.
  /// Other input has to be read first, which is slower than the bus and wants an early start.
  static constexpr std::uint64_t default_in_place_piece_bytes = std::uint64_t{96} << 20U;

  template <class Input, class Take>
  scan_totals list(scan::stream<Backend, Policy>& stream, Input& input, Take& take) {
    scan_totals totals;
    feed(
        input, [&](auto bytes, std::string_view /*on_host*/) { return stream.feed(bytes); },
        [&](const buffer<scan::match>& found, const piece& next) {
          hand_over(found, next, totals, take);
        });
    return totals;
  }

  template <class Take>
  static void hand_over(const buffer<scan::match>& found, piece next, scan_totals& totals,
                        Take& take) {
    next.offset = totals.bytes;
    next.matches = found.view();
    take(std::as_const(next));
    totals = {totals.bytes + next.text.size(), totals.matches + found.size()};
  }

  template <class Input>
  scan_totals tally(scan::stream<Backend, Policy>& stream, Input& input,
                    span<std::uint64_t> by_id) {
    scan_totals totals;
    feed(
        input,
        [&](auto bytes, std::string_view /*on_host*/) { return stream.feed_count(bytes, by_id); },
        [&](std::uint64_t matches, const piece& next) {
          totals = {totals.bytes + next.text.size(), totals.matches + matches};
        });
    return totals;
  }

  template <class Scan, class Take>
  void feed(scan::text_span memory, const Scan& scan_bytes, const Take& take) {
    const std::string_view text{static_cast<const char*>(memory.data()), memory.size()};
    if (text.empty()) return;
    backend_.require_on_host(text.data(), text.size(), "the text");
    if (backend_.is_host) {
      const auto in_place = [&](const piece& part) {
        return scan_bytes(scan::text_span{part.device_text}, part.text);
      };
      scan_in_parts({.text = text, .device_text = text}, in_place_piece_bytes_, in_place, take);
    } else {
      detail::memory_source from{text};
      const bool pinned =
          backend_.reads_in_place(text.data()) && backend_.reads_in_place(&text.back());
      feed(from, scan_bytes, take, pinned ? text.data() : nullptr);
    }
  }

  template <class Scan, class Take>
  void feed(source& from, const Scan& scan_bytes, const Take& take,
            const char* in_place = nullptr) {
    detail::ring_shape shape = shape_;
    if (in_place != nullptr) shape.piece_bytes = in_place_piece_bytes_;
    detail::piece_ring<Backend> ring{backend_, memory_, shape, from, in_place};
    ring.run([&](const detail::device_piece& next) {
      // The headroom of a later part is the end of the part before, which is spent by then.
      const auto behind_headroom = [&](const piece& part) {
        char* const writable = next.device.data() + (part.device_text.data() - next.device.data());
        return scan_bytes(scan::detail::piece_with_headroom{{reinterpret_cast<std::byte*>(writable),
                                                             part.text.size()}},
                          part.text);
      };
      scan_in_parts({.text = next.host, .device_text = next.device, .paused = next.paused},
                    shape.piece_bytes, behind_headroom, take);
    });
  }

  // A stream that throws is as it was, so the same bytes can be tried again in halves.
  template <class Scan, class Take>
  void scan_in_parts(const piece& whole, std::uint64_t most_bytes, const Scan& scan_part,
                     const Take& take) {
    std::uint64_t stride = most_bytes;
    std::size_t first = 0;
    while (true) {
      const std::size_t size = std::min(stride, whole.text.size() - first);
      const piece part{.text = whole.text.substr(first, size),
                       .device_text = whole.device_text.subspan(first, size),
                       .paused = whole.paused && first + size == whole.text.size()};
      decltype(scan_part(part)) result{};
      try {
        result = scan_part(part);
      } catch (const error& failure) {
        const bool lacks_memory =
            failure.code() == errc::out_of_budget || failure.code() == errc::out_of_memory;
        if (!lacks_memory || size <= 1) throw;
        stride = size / 2;
        continue;
      }
      first += size;
      take(result, part);
      if (first == whole.text.size()) return;
      // Slowly, since each step too far costs a scan.
      stride = std::min(stride + (stride / 8) + 1, most_bytes);
    }
  }

  scan::scanner<Backend, Policy>* scanner_;
  Backend backend_;
  detail::ring_shape shape_;
  std::uint64_t in_place_piece_bytes_;
  detail::ring_memory<Backend> memory_;
};

}  // namespace vyre::io
