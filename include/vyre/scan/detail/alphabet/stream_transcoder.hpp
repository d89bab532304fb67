// Rewrites the pieces of a stream in codes, wherever they were cut, and turns the offsets that a
// scan of the codes gives back into those of the bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/detail/alphabet/offset_map.hpp>
#include <vyre/scan/detail/alphabet/transcoder.hpp>

namespace vyre::scan::detail {

/// For each piece: `stage` it, feed its codes to a stream, `restore` the list, and `commit`. Until
/// then nothing has changed, and the same bytes can be staged again.
template <class Backend>
class stream_transcoder {
 public:
  struct staged {
    piece_with_headroom codes;
    offset_map map;
    unit_progress exit;
    std::string held;
  };

  /// Without `codes`, each piece stays as it is.
  stream_transcoder(const Backend& backend, transcoder* codes)
      : backend_{backend},
        codes_{codes},
        syntax_{codes != nullptr ? codes->syntax : unit_syntax{}} {}

  /// A stream has given every match that ends before this offset.
  [[nodiscard]] std::uint64_t settled() const { return at_.last_start; }

  /// `on_host` has the same bytes as `piece`.
  [[nodiscard]] staged stage(piece_with_headroom piece, std::string_view on_host) {
    std::string tail = held_;
    tail += on_host.substr(on_host.size() - std::min(on_host.size(), 2 * longest_unit));
    return stage(piece, tail, unfinished_bytes(tail));
  }

  /// The bytes that waited for the rest of a unit, at the end of the text.
  [[nodiscard]] staged stage_end() {
    if (held_.empty()) return stage({}, {}, 0);
    const span<std::byte> room =
        vyre::detail::grow(backend_, last_room_, headroom_bytes + longest_unit);
    return stage({room.subspan(room.size())}, held_, 0);
  }

  /// For matches or spans that came with `piece`.
  template <class Item>
  void restore(const staged& piece, span<Item> list) const {
    if (piece.exit.codes != piece.exit.bytes) codes_->restore(piece.map, list);
  }

  /// `list_starts()` gives the offsets, ascending and in codes, at which later spans may start.
  template <class ListStarts>
  void commit(const staged& piece, const ListStarts& list_starts) {
    if (piece.exit.codes != piece.exit.bytes) {
      const std::vector<std::uint64_t> starts = list_starts();
      std::vector<offset_pair> pairs;
      pairs.reserve(starts.size());
      for (const std::uint64_t start : starts) pairs.push_back({start, start});
      buffer<offset_pair> later = to_device(backend_, pairs);
      restore(piece, later.view());
      open_starts_ = std::move(later);
    }
    at_ = piece.exit;
    held_ = piece.held;
  }

  void commit(const staged& piece) {
    commit(piece, [] { return std::vector<std::uint64_t>{}; });
  }

  /// The next piece begins a new text.
  void reset() {
    at_ = {};
    held_.clear();
  }

 private:
  static constexpr std::size_t longest_unit = 4;

  /// How many of the last bytes may be the beginning of a unit.
  [[nodiscard]] std::size_t unfinished_bytes(std::string_view tail) const {
    if (syntax_.crlf && tail.ends_with('\r')) return 1;
    for (std::size_t count = 1; syntax_.utf8 && count < longest_unit && count <= tail.size();
         ++count) {
      const auto byte = static_cast<std::uint8_t>(tail[tail.size() - count]);
      if ((byte & 0xC0U) != 0x80) return vyre::detail::announced_bytes(byte) > count ? count : 0;
    }
    return 0;
  }

  [[nodiscard]] std::size_t last_unit_bytes(std::string_view tail) const {
    const auto* end = reinterpret_cast<const std::uint8_t*>(tail.data()) + tail.size();
    std::size_t count = std::min(tail.size(), longest_unit);
    while (syntax_.read(end - count, count).bytes != count) --count;
    return count;
  }

  staged stage(piece_with_headroom piece, std::string_view tail, std::size_t unfinished) {
    const span<std::byte> bytes{piece.bytes.data() - held_.size(),
                                held_.size() + piece.bytes.size() - unfinished};
    staged ready{{bytes},
                 {{}, at_, open_starts_.view()},
                 at_,
                 std::string{tail.substr(tail.size() - unfinished)}};
    if (bytes.empty()) return ready;
    if (codes_ != nullptr) {
      backend_.copy_to_device(std::as_bytes(std::span{held_}), bytes.first(held_.size()));
      const auto text =
          codes_->rewrite({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, {});
      ready.map.index = text.index;
      // Either this piece's own bytes or the transcoder's, and both are writable.
      ready.codes.bytes = {reinterpret_cast<std::byte*>(const_cast<char*>(text.codes.data())),
                           text.codes.size()};
    }
    unit_progress& exit = ready.exit;
    exit.codes += ready.codes.bytes.size();
    exit.bytes += bytes.size();
    exit.last_start = exit.bytes - last_unit_bytes(tail.substr(0, tail.size() - unfinished));
    if (exit.codes == exit.bytes) exit.equal_until = exit.bytes;
    return ready;
  }

  Backend backend_;
  transcoder* codes_;
  unit_syntax syntax_;
  unit_progress at_;
  std::string held_;  // What may be the beginning of a unit. It goes before the next piece.
  buffer<offset_pair> open_starts_;
  buffer<std::byte> last_room_;
};

}  // namespace vyre::scan::detail
