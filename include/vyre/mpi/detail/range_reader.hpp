// Scans any stretch of one rank's range from a given state, and tells the state after it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/source_slice.hpp>
#include <vyre/io/host_scanner.hpp>
#include <vyre/mpi/detail/handover.hpp>
#include <vyre/scan.hpp>

namespace vyre::mpi::detail {

using match_list = std::vector<scan::match>;
using id_counts = std::vector<std::uint64_t>;

/// A rank's range: a source that has a size, or host memory.
class range_text {
 public:
  explicit range_text(io::source& from) : source_{&from} {}
  explicit range_text(scan::text_span memory)
      : memory_{static_cast<const char*>(memory.data()), memory.size()} {}

  [[nodiscard]] std::uint64_t size() const {
    if (source_ == nullptr) return memory_.size();
    if (const auto bytes = source_->size()) return *bytes;
    throw error{errc::invalid_argument, "the range", "its source has no size",
                "pass memory, a regular file, or a source that can be read at any offset"};
  }

  /// `scan_input(input)` returns the totals of a `host_scanner`.
  template <class Scan>
  void scan_stretch(std::uint64_t first, std::uint64_t size, const Scan& scan_input) const {
    if (size == 0) return;
    if (source_ == nullptr) return static_cast<void>(scan_input(memory_.substr(first, size)));
    io::detail::source_slice slice{*source_, first, size};
    if (scan_input(slice).bytes == size) return;
    throw error{errc::io, "the range", "it ends before its size",
                "do not shorten a file while it is scanned"};
  }

 private:
  io::source* source_ = nullptr;
  std::string_view memory_;
};

/// A rule with flag H has its first match in each stretch.
template <class Backend, class Policy>
class range_reader {
  using access = io::detail::host_scanner_access;

 public:
  range_reader(scan::scanner<Backend, Policy>& scanner, io::host_scanner<Backend, Policy>& host,
               const range_text& text, std::uint64_t offset, bool ends_text)
      : backend_{scanner.backend()},
        ids_{scanner.rules().ids().size()},
        host_{&host},
        stream_{scanner},
        text_{text},
        offset_{offset},
        text_end_{ends_text ? text.size() : unlimited} {}

  snapshot skim(const snapshot& entry, std::uint64_t first, std::uint64_t size) {
    tally(entry, first, size, {});
    return exit();
  }

  snapshot read(const snapshot& entry, std::uint64_t first, std::uint64_t size, match_list& found) {
    const auto keep = [&](span<const scan::match> list) {
      found.resize(found.size() + list.size());
      backend_.copy_to_host(list, span<scan::match>{found}.subspan(found.size() - list.size()));
    };
    found.clear();
    stream_.state().resume(offset_ + first, entry);
    text_.scan_stretch(first, size, [&](auto&& input) {
      return access::list(*host_, stream_, input,
                          [&](const io::piece& piece) { keep(piece.matches); });
    });
    snapshot after = exit();
    if (first + size == text_end_) keep(stream_.finish());
    return after;
  }

  snapshot read(const snapshot& entry, std::uint64_t first, std::uint64_t size, id_counts& found) {
    buffer<std::uint64_t> counts{backend_, ids_};
    backend_.fill_bytes(counts.view(), 0);
    tally(entry, first, size, counts);
    snapshot after = exit();
    if (first + size == text_end_) stream_.finish_count(counts);
    found = to_host(backend_, counts);
    return after;
  }

 private:
  void tally(const snapshot& entry, std::uint64_t first, std::uint64_t size,
             span<std::uint64_t> by_id) {
    stream_.state().resume(offset_ + first, entry);
    text_.scan_stretch(first, size,
                       [&](auto&& input) { return access::tally(*host_, stream_, input, by_id); });
  }

  snapshot exit() {
    snapshot bytes(stream_.state().snapshot_bytes());
    stream_.state().take_snapshot(bytes);
    return bytes;
  }

  Backend backend_;
  std::size_t ids_;
  io::host_scanner<Backend, Policy>* host_;
  scan::stream<Backend, Policy> stream_;
  range_text text_;
  std::uint64_t offset_;
  std::uint64_t text_end_;
};

}  // namespace vyre::mpi::detail
