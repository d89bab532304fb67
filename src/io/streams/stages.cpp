#include "io/streams/stages.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>

#include "io/streams/unicode.hpp"

namespace vyre::io::detail {
namespace {

/// A source read in order, for a stage that looks at bytes before it takes them.
class buffered_input {
 public:
  explicit buffered_input(std::unique_ptr<source> from) : from_{std::move(from)} {}

  /// What was read and is not yet taken. A stage takes bytes by removing them from its front.
  [[nodiscard]] std::string_view& pending() { return pending_; }

  /// Whether nothing follows the pending bytes.
  [[nodiscard]] bool ended() const { return ended_; }

  /// Reads once, so it waits no longer than the source does. Only a few bytes may be pending.
  void read_more() {
    const std::size_t kept = pending_.size();
    if (kept != 0) std::char_traits<char>::move(buffer_.get(), pending_.data(), pending_.size());
    pending_ = {buffer_.get(), kept};
    pending_ = {buffer_.get(), kept + read_source({buffer_.get() + kept, capacity - kept})};
  }

  /// Gives the bytes as they are, and without a copy once none are pending.
  source::outcome pass_on(std::span<char> into) {
    if (pending_.empty()) {
      const std::size_t count = read_source(into);
      return {count, ended_};
    }
    const std::size_t count = pending_.copy(into.data(), into.size());
    pending_.remove_prefix(count);
    return {count, false};
  }

 private:
  static constexpr std::size_t capacity = std::size_t{128} << 10U;

  std::size_t read_source(std::span<char> into) {
    if (ended_) return 0;
    const source::outcome got = from_->read(offset_, into);
    offset_ += got.bytes;
    ended_ = got.ended;
    return got.bytes;
  }

  std::unique_ptr<source> from_;
  std::unique_ptr<char[]> buffer_{new char[capacity]};
  std::string_view pending_;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

/// Every format has a control character among its first bytes, beside its magic number.
bool starts_as_text(std::string_view head) {
  const auto is_binary = [](char each) {
    return vyre::detail::is_control(each) && (each < '\t' || each > '\r') && each != '\x1B';
  };
  return encoding_of(head) != nullptr ||
         std::ranges::none_of(head.substr(0, head_bytes), is_binary);
}

class decompressing_source final : public source {
 public:
  decompressing_source(std::unique_ptr<source> stored, std::string path)
      : input_{std::move(stored)}, path_{std::move(path)} {}

  outcome read(std::uint64_t /*offset*/, std::span<char> into) override {
    if (state_ == state::unknown && !recognise()) return {};
    if (state_ == state::plain) return input_.pass_on(into);
    // A decoder that filled its last output may hold more, which must not wait for input.
    if (input_.pending().empty() && !may_hold_more_) {
      input_.read_more();
      if (input_.pending().empty() && !input_.ended()) return {};
    }
    if (state_ != state::in_stream && !find_stream()) return {0, input_.ended()};
    return {decompress(into), false};
  }

 private:
  enum class state { unknown, plain, in_stream, after_stream, in_padding };

  bool recognise() {
    input_.read_more();
    if (is_partial_magic(input_.pending()) && !input_.ended()) return false;
    format_ = stored_format(input_.pending(), path_);
    if (format_ == nullptr) {
      state_ = state::plain;
      return true;
    }
    if (is_partial_magic(input_.pending())) refuse("truncated");
    if (compression_of(input_.pending()) == nullptr) {
      throw error{errc::io, path_,
                  "its name says " + std::string{format_->name} +
                      ", but it starts as neither that nor text",
                  "copy the file again, or drop the extension from its name"};
    }
    decoder_ = format_->make_decoder();
    state_ = state::in_stream;
    return true;
  }

  /// After a stream: whether another starts in the pending bytes.
  bool find_stream() {
    std::string_view& pending = input_.pending();
    if (format_->ignores_trailing_zeros && pending.starts_with('\0')) {
      pending.remove_prefix(std::min(pending.find_first_not_of('\0'), pending.size()));
      state_ = state::in_padding;
    }
    if (pending.empty()) return false;
    // Zeros in the middle are a hole where a stream was.
    if (state_ == state::in_padding) refuse("corrupt (more follows a run of zeros)");
    state_ = state::in_stream;
    return true;
  }

  std::size_t decompress(std::span<char> into) {
    std::span<char> room = into;
    const bool starved = input_.pending().empty() && input_.ended();
    try {
      if (decoder_->step(input_.pending(), room, input_.ended())) state_ = state::after_stream;
    } catch (const codec_error& failure) {
      refuse("corrupt (" + std::string{failure.what()} + ")");
    }
    const std::size_t count = into.size() - room.size();
    if (state_ == state::in_stream && starved && count == 0) refuse("truncated");
    may_hold_more_ = state_ == state::in_stream && room.empty();
    return count;
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw error{errc::io, path_, "the " + std::string{format_->name} + " data is " + fault,
                "copy or compress the file again"};
  }

  buffered_input input_;
  std::string path_;
  state state_ = state::unknown;
  const compression* format_ = nullptr;
  std::unique_ptr<codec> decoder_;
  bool may_hold_more_ = false;
};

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

const compression* stored_format(std::string_view head, std::string_view path) {
  if (const compression* format = compression_of(head)) return format;
  // A browser may decompress a download and keep its name. Anything else under such a name was cut
  // or damaged at its start, and must not pass for data in which nothing is found.
  const compression* promised = compression_named(path);
  return promised != nullptr && (is_partial_magic(head) || !starts_as_text(head)) ? promised
                                                                                  : nullptr;
}

std::unique_ptr<source> decompressed(std::unique_ptr<source> stored, std::string path) {
  return std::make_unique<decompressing_source>(std::move(stored), std::move(path));
}

std::unique_ptr<source> decoded(std::unique_ptr<source> bytes, std::string path) {
  return std::make_unique<decoding_source>(std::move(bytes), std::move(path));
}

}  // namespace vyre::io::detail
