#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/error.hpp>

#include "io/streams/buffered_input.hpp"
#include "io/streams/stages.hpp"
#include "io/streams/unicode.hpp"

namespace vyre::io::detail {
namespace {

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
    if (is_partial_magic(input_.pending())) refuse_cut();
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
    if (state_ == state::in_padding) refuse_corrupt("more follows a run of zeros");
    state_ = state::in_stream;
    return true;
  }

  std::size_t decompress(std::span<char> into) {
    std::span<char> room = into;
    const bool starved = input_.pending().empty() && input_.ended();
    try {
      if (decoder_->step(input_.pending(), room, input_.ended())) state_ = state::after_stream;
    } catch (const codec_error& failure) {
      refuse_corrupt(failure.what());
    }
    const std::size_t count = into.size() - room.size();
    if (state_ == state::in_stream && starved && count == 0) refuse_cut();
    may_hold_more_ = state_ == state::in_stream && room.empty();
    return count;
  }

  [[noreturn]] void refuse_cut() const { refuse("truncated"); }

  [[noreturn]] void refuse_corrupt(const std::string& detail) const {
    refuse("corrupt (" + detail + ")");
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

}  // namespace vyre::io::detail
