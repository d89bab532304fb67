// A source that decompresses a Zstandard file of one or more frames, and refuses one that stops
// in the middle of a frame.
#pragma once

#include <zstd.h>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io::detail {

class zstd_source final : public source {
 public:
  explicit zstd_source(std::string path) : file_{std::move(path)} {
    if (context_ == nullptr) throw std::bad_alloc{};
    // The default turns away what `zstd --long=28` and up have written.
    check(ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                                 ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound));
  }

  outcome read(std::uint64_t /*offset*/, std::span<char> into) override {
    // A decoder that filled its last output may hold more, which must not wait for input.
    if (input_.pos == input_.size && !file_ended_ && !may_hold_more_) {
      const outcome got = file_.read(file_offset_, compressed_);
      input_ = {compressed_.data(), got.bytes, 0};
      file_offset_ += got.bytes;
      file_ended_ = got.ended;
    }
    ZSTD_outBuffer output{into.data(), into.size(), 0};
    if (input_.pos < input_.size || may_hold_more_) {
      between_frames_ = check(ZSTD_decompressStream(context_.get(), &output, &input_)) == 0;
      may_hold_more_ = !between_frames_ && output.pos == output.size;
      return {output.pos, false};
    }
    if (file_ended_ && !between_frames_) {
      throw error{errc::io, file_.path(), "the Zstandard data is truncated",
                  "copy or compress the file again"};
    }
    return {0, file_ended_};
  }

 private:
  struct release {
    void operator()(ZSTD_DCtx* context) const noexcept { ZSTD_freeDCtx(context); }
  };

  std::size_t check(std::size_t result) const {
    if (ZSTD_isError(result) == 0) return result;
    throw error{errc::io, file_.path(),
                std::string{"cannot decompress it ("} + ZSTD_getErrorName(result) + ")",
                "copy the file again or, if it is not Zstandard, drop .zst from its name"};
  }

  file_source file_;
  std::unique_ptr<ZSTD_DCtx, release> context_{ZSTD_createDCtx()};
  std::vector<char> compressed_ = std::vector<char>(ZSTD_DStreamInSize());
  ZSTD_inBuffer input_{};
  std::uint64_t file_offset_ = 0;
  bool file_ended_ = false;
  bool may_hold_more_ = false;
  bool between_frames_ = false;  // False at first: a file with no frame is truncated too.
};

}  // namespace vyre::io::detail
