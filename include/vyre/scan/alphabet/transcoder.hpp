// An alphabet on a backend. It rewrites a text or a column in codes, unless that is its own code,
// as ASCII is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/scan/alphabet/alphabet.hpp>
#include <vyre/scan/alphabet/offset_map.hpp>
#include <vyre/scan/alphabet/transcoding.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/records/running_counts.hpp>
#include <vyre/scan/run/piece_feeder.hpp>

namespace vyre::scan::detail {

/// What it hands out lasts until it rewrites another text.
template <class Backend>
class transcoder {
 public:
  /// A text, or a column of records that lie end to end.
  struct rewritten {
    span<const char> codes;  ///< The text itself, or else behind `headroom_bytes`.
    span<const std::uint64_t> record_offsets{};
    unit_index index{};
  };

  transcoder(const Backend& backend, const alphabet& table)
      : backend_{backend},
        syntax_{!table.codes.empty(), table.joins_crlf},
        block_of_{to_device(backend, table.block_of)},
        table_{to_device(backend, table.codes)} {}

  [[nodiscard]] unit_syntax syntax() const { return syntax_; }

  /// Synchronises once, or twice if the text is not its own code.
  [[nodiscard]] rewritten rewrite(span<const char> bytes,
                                  span<const std::uint64_t> record_offsets = {}) {
    const auto range = backend_.trace("vyre::scan::transcode");
    const unit_text text{{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                         record_offsets,
                         syntax_};
    const std::uint64_t words = ceil_div(std::uint64_t{text.bytes.size()}, unit_word_bytes);
    if (words == 0) return {bytes, record_offsets};
    const span<std::uint64_t> starts =
        vyre::detail::grow(backend_, starts_, words + 1).first(words);
    const span<std::uint64_t> flag{starts.data() + words, 1};
    std::uint8_t* const counts = vyre::detail::grow(backend_, counts_, words).data();
    backend_.fill_bytes(flag, 0);
    vyre::detail::for_each_index(backend_, words,
                                 mark_units{text, starts.data(), counts, flag.data()});
    if (to_host(backend_, flag)[0] == 0) return {bytes, record_offsets};

    before_ = {};
    running_counts sums = sum_up<default_policy<Backend>>(backend_, words, units_in_word{counts});
    before_ = std::move(sums.before);
    const span<std::uint8_t> codes =
        vyre::detail::grow(backend_, codes_, headroom_bytes + text.bytes.size())
            .subspan(headroom_bytes, sums.total);
    vyre::detail::for_each_index(
        backend_, words,
        write_codes{text, before_.data(), block_of_.data(), table_.data(), codes.data()});
    const unit_index index{starts, before_.data(), bytes.size()};
    const span<std::uint64_t> offsets =
        vyre::detail::grow(backend_, offsets_, record_offsets.size());
    vyre::detail::for_each_index(
        backend_, offsets.size(),
        record_offsets_to_codes{index, record_offsets.data(), offsets.data()});
    return {{reinterpret_cast<const char*>(codes.data()), codes.size()}, offsets, index};
  }

  /// Makes the offsets count bytes, for tokens in a whole text.
  void restore(const rewritten& text, span<match_span> tokens) const {
    if (text.index.starts.empty()) return;
    vyre::detail::for_each_index(backend_, tokens.size(),
                                 offsets_to_bytes<match_span>{{text.index}, tokens.data()});
  }

  /// The same for the matches in a column. `spans` are those with their starts, or empty.
  void restore(const rewritten& records, span<record_match> matches, span<match_span> spans) const {
    if (records.index.starts.empty()) return;
    vyre::detail::for_each_index(
        backend_, matches.size(),
        record_matches_to_bytes{records.index, records.record_offsets.data(), matches.data(),
                                spans.data()});
  }

 private:
  Backend backend_;
  unit_syntax syntax_;
  buffer<std::uint16_t> block_of_;
  buffer<std::uint8_t> table_;
  buffer<std::uint64_t> starts_;
  buffer<std::uint8_t> counts_;
  buffer<std::uint64_t> before_;
  buffer<std::uint8_t> codes_;
  buffer<std::uint64_t> offsets_;
};

}  // namespace vyre::scan::detail
