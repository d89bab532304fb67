// A source that decompresses a Zstandard file of one or more frames, and refuses one that stops
// in the middle of a frame.
#pragma once

#include <zstd.h>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/byte_source.hpp>

namespace vyre::io::detail {

class zstd_source {
 public:
  explicit zstd_source(std::string path) : file_{std::move(path)} {
    if (context_ == nullptr) throw std::bad_alloc{};
    // The default turns away what `zstd --long=28` and up have written.
    check(ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                                 ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound));
  }

  std::size_t read(std::span<char> into) {
    ZSTD_outBuffer output{into.data(), into.size(), 0};
    while (output.pos < output.size) {
      if (input_.pos == input_.size) input_ = {compressed_.data(), file_.read(compressed_), 0};
      const bool starved = input_.size == 0;
      if (starved && between_frames_) break;
      // Even without input, the decoder may have bytes left that did not fit last time.
      const std::size_t before = output.pos;
      between_frames_ = check(ZSTD_decompressStream(context_.get(), &output, &input_)) == 0;
      if (starved && !between_frames_ && output.pos == before) {
        throw error{errc::io, file_.path(), "the Zstandard data is truncated",
                    "copy or compress the file again"};
      }
    }
    return output.pos;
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
  bool between_frames_ = false;  // False at first: a file with no frame is truncated too.
};

}  // namespace vyre::io::detail
