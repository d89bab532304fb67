// An alphabet on a backend. It rewrites a text or a column in codes, unless that is its own code,
// as ASCII is.
#pragma once

#include <cstdint>
#include <utility>
#include <variant>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/scan/detail/alphabet/offset_map.hpp>
#include <vyre/scan/detail/alphabet/transcoding.hpp>
#include <vyre/scan/detail/execute/stream_state.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/detail/tables/alphabet.hpp>

namespace vyre::scan::detail {

/// A text, or a column of records that lie end to end.
struct coded_text {
  span<const char> codes;  ///< The text itself, or else behind `headroom_bytes`.
  span<const std::uint64_t> record_offsets{};
  unit_index index{};
};

template <class Backend, class Policy>
class device_transcoder;

/// For a program that has an alphabet. What it hands out lasts until it rewrites another text.
class transcoder : public abstract_executor<executor_kind::codes, device_transcoder> {
 public:
  using offset_list = std::variant<span<match>, span<match_span>, span<offset_pair>>;

  unit_syntax syntax;

  /// Synchronises once, or twice if the text is not its own code.
  virtual coded_text rewrite(span<const char> bytes, span<const std::uint64_t> record_offsets) = 0;

  /// Makes the offsets in `list` count bytes.
  virtual void restore(const offset_map& map, offset_list list) const = 0;
  /// The same for the matches in a column. `spans` are those with their starts, or empty.
  virtual void restore(const coded_text& records, span<record_match> matches,
                       span<match_span> spans) const = 0;
};

template <class Backend, class Policy>
class device_transcoder final : public transcoder {
 public:
  device_transcoder(const Backend& backend, const program& rules, const options& /*choices*/)
      : backend_{backend},
        block_of_{to_device(backend, alphabet_of(rules)->block_of)},
        table_{to_device(backend, alphabet_of(rules)->codes)} {
    syntax = {!table_.empty(), alphabet_of(rules)->joins_crlf};
  }

  coded_text rewrite(span<const char> bytes, span<const std::uint64_t> record_offsets) override {
    const auto range = backend_.trace("vyre::scan::transcode");
    const unit_text text{{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                         record_offsets,
                         syntax};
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
    running_counts sums = sum_up<Policy>(backend_, words, units_in_word{counts});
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

  void restore(const offset_map& map, offset_list list) const override {
    std::visit(
        [&]<class Item>(span<Item> items) {
          vyre::detail::for_each_index(backend_, items.size(),
                                       offsets_to_bytes<Item>{map, items.data()});
        },
        list);
  }

  void restore(const coded_text& records, span<record_match> matches,
               span<match_span> spans) const override {
    if (records.index.starts.empty()) return;
    vyre::detail::for_each_index(
        backend_, matches.size(),
        record_matches_to_bytes{records.index, records.record_offsets.data(), matches.data(),
                                spans.data()});
  }

 private:
  Backend backend_;
  buffer<std::uint16_t> block_of_;
  buffer<std::uint8_t> table_;
  buffer<std::uint64_t> starts_;
  buffer<std::uint8_t> counts_;
  buffer<std::uint64_t> before_;
  buffer<std::uint8_t> codes_;
  buffer<std::uint64_t> offsets_;
};

}  // namespace vyre::scan::detail
