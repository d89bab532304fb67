#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "io/streams/buffered_input.hpp"
#include "io/streams/stages.hpp"
#include "io/streams/unicode.hpp"

namespace vyre::io::detail {
namespace {

class decoding_source final : public source {
 public:
  decoding_source(std::unique_ptr<source> bytes, std::string path)
      : input_{std::move(bytes)}, path_{std::move(path)} {}

  outcome read(std::uint64_t /*offset*/, std::span<char> into) override {
    if (!recognised_) {
      input_.read_more();
      if (is_partial_mark(input_.pending()) && !input_.ended()) return {};
      take_mark();
    } else if (decoder_ && given_ == text_.size()) {
      input_.read_more();
      decode_pending();
    }
    if (!decoder_) return input_.pass_on(into);
    const std::size_t count = text_.copy(into.data(), into.size(), given_);
    given_ += count;
    return {count, input_.ended() && given_ == text_.size()};
  }

 private:
  void take_mark() {
    if (const marked_encoding* encoding = encoding_of(input_.pending())) {
      if (encoding->needs_decoding()) decoder_.emplace(*encoding, path_);
      unit_bytes_ = encoding->unit_bytes;
      input_.pending().remove_prefix(encoding->mark.size());
    }
    recognised_ = true;
    if (decoder_) decode_pending();
  }

  /// Leaves only a character that the next read will complete.
  void decode_pending() {
    constexpr std::string_view replacement = "\xEF\xBF\xBD";
    std::string_view& pending = input_.pending();
    text_.clear();
    given_ = 0;
    while (decoder_->decode(pending, text_)) {
      text_ += replacement;
      pending.remove_prefix(unit_bytes_);
    }
    if (input_.ended() && !pending.empty()) {
      text_ += replacement;
      pending.remove_prefix(pending.size());
    }
  }

  buffered_input input_;
  std::string path_;
  bool recognised_ = false;
  std::optional<text_decoder> decoder_;
  std::size_t unit_bytes_ = 1;
  std::string text_;
  std::size_t given_ = 0;  // Of `text_`.
};

}  // namespace

std::unique_ptr<source> decoded(std::unique_ptr<source> bytes, std::string path) {
  return std::make_unique<decoding_source>(std::move(bytes), std::move(path));
}

}  // namespace vyre::io::detail
