// zlib, liblzma, libbz2 and libzstd as codecs, and the magic numbers of their formats. The encoders
// have their tools' default levels.
#include <vyre/io/detail/compression.hpp>

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>
#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <new>

#include <vyre/io/detail/file_source.hpp>

namespace vyre::io::detail {
namespace {

/// Lends both buffers to a stream shaped like zlib's for `call(last)`, and returns its status.
/// Two of the libraries count in 32 bits.
template <class Stream, class Call>
auto advance(Stream& stream, std::string_view& input, std::span<char>& output, bool last,
             Call call) {
  const auto offered = static_cast<unsigned>(std::min<std::size_t>(input.size(), UINT_MAX));
  const auto room = static_cast<unsigned>(std::min<std::size_t>(output.size(), UINT_MAX));
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(input.data()));
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(output.data());
  stream.avail_out = room;
  const auto status = call(last && offered == input.size());
  input.remove_prefix(offered - stream.avail_in);
  output = output.subspan(room - stream.avail_out);
  return status;
}

template <bool Encodes>
class gzip_codec final : public codec {
 public:
  gzip_codec() {
    constexpr int window_bits = MAX_WBITS + 16;  // The 16 asks for gzip's header and checksum.
    constexpr int memory_level = 8;
    check(Encodes ? deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_bits,
                                 memory_level, Z_DEFAULT_STRATEGY)
                  : inflateInit2(&stream_, window_bits));
  }
  ~gzip_codec() override { Encodes ? deflateEnd(&stream_) : inflateEnd(&stream_); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    const bool ended = check(advance(stream_, input, output, last, [&](bool end) {
      return Encodes ? deflate(&stream_, end ? Z_FINISH : Z_NO_FLUSH)
                     : inflate(&stream_, Z_NO_FLUSH);
    }));
    if (ended && !Encodes) check(inflateReset(&stream_));
    return ended;
  }

 private:
  /// Returns whether the stream has ended.
  bool check(int status) const {
    if (status == Z_MEM_ERROR) throw std::bad_alloc{};
    if (status == Z_STREAM_END) return true;
    if (status == Z_OK || status == Z_BUF_ERROR) return false;
    throw codec_error{stream_.msg != nullptr ? stream_.msg : zError(status)};
  }

  z_stream stream_{};
};

template <bool Encodes>
class xz_codec final : public codec {
 public:
  xz_codec() {
    check(Encodes ? lzma_easy_encoder(&stream_, LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC64)
                  : lzma_stream_decoder(&stream_, UINT64_MAX, LZMA_CONCATENATED));
  }
  ~xz_codec() override { lzma_end(&stream_); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    const auto call = [&](bool end) { return lzma_code(&stream_, end ? LZMA_FINISH : LZMA_RUN); };
    return check(advance(stream_, input, output, last, call));
  }

 private:
  static bool check(lzma_ret status) {
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc{};
    if (status == LZMA_STREAM_END) return true;
    if (status == LZMA_OK || status == LZMA_BUF_ERROR) return false;
    throw codec_error{status == LZMA_OPTIONS_ERROR ? "unknown options" : "data error"};
  }

  lzma_stream stream_{};
};

template <bool Encodes>
class bzip2_codec final : public codec {
 public:
  ~bzip2_codec() override { Encodes ? BZ2_bzCompressEnd(&stream_) : BZ2_bzDecompressEnd(&stream_); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    if (Encodes && input.empty() && !last) return false;  // The library takes that for a mistake.
    // It has no reset, so each stream starts it afresh.
    if (stream_.state == nullptr) {
      check(Encodes ? BZ2_bzCompressInit(&stream_, 9, 0, 0) : BZ2_bzDecompressInit(&stream_, 0, 0));
    }
    const bool ended = check(advance(stream_, input, output, last, [&](bool end) {
      return Encodes ? BZ2_bzCompress(&stream_, end ? BZ_FINISH : BZ_RUN)
                     : BZ2_bzDecompress(&stream_);
    }));
    if (ended && !Encodes) BZ2_bzDecompressEnd(&stream_);
    return ended;
  }

 private:
  static bool check(int status) {
    if (status == BZ_MEM_ERROR) throw std::bad_alloc{};
    if (status >= BZ_OK) return status == BZ_STREAM_END;
    throw codec_error{status == BZ_DATA_ERROR_MAGIC ? "bad magic number" : "data error"};
  }

  bz_stream stream_{};
};

template <bool Encodes>
class zstd_codec final : public codec {
 public:
  zstd_codec() {
    if (!encoder_ && !decoder_) throw std::bad_alloc{};
    // A decoder's default turns away what `zstd --long=28` and up have written.
    const int widest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    check(Encodes ? ZSTD_CCtx_setParameter(encoder_.get(), ZSTD_c_checksumFlag, 1)
                  : ZSTD_DCtx_setParameter(decoder_.get(), ZSTD_d_windowLogMax, widest));
  }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const ZSTD_EndDirective end = last ? ZSTD_e_end : ZSTD_e_continue;
    const std::size_t left = check(Encodes ? ZSTD_compressStream2(encoder_.get(), &out, &in, end)
                                           : ZSTD_decompressStream(decoder_.get(), &out, &in));
    input.remove_prefix(in.pos);
    output = output.subspan(out.pos);
    return left == 0 && (last || !Encodes);
  }

 private:
  static std::size_t check(std::size_t result) {
    if (ZSTD_isError(result) == 0) return result;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc{};
    throw codec_error{ZSTD_getErrorName(result)};
  }

  template <class Context>
  using owner = std::unique_ptr<Context, std::size_t (*)(Context*)>;
  owner<ZSTD_CCtx> encoder_{Encodes ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx};
  owner<ZSTD_DCtx> decoder_{Encodes ? nullptr : ZSTD_createDCtx(), ZSTD_freeDCtx};
};

template <template <bool> class Codec, bool Encodes>
std::unique_ptr<codec> make() {
  return std::make_unique<Codec<Encodes>>();
}

constexpr compression gzip{"gzip", compression_extensions[0], true, make<gzip_codec, false>,
                           make<gzip_codec, true>};
constexpr compression xz{"xz", compression_extensions[1], false, make<xz_codec, false>,
                         make<xz_codec, true>};
constexpr compression bzip2{"bzip2", compression_extensions[2], true, make<bzip2_codec, false>,
                            make<bzip2_codec, true>};
constexpr compression zstd{"Zstandard", compression_extensions[3], false, make<zstd_codec, false>,
                           make<zstd_codec, true>};

/// Each byte lies between those of `least` and `most`.
struct magic_number {
  const compression* format;
  std::string_view least;
  std::string_view most = least;

  /// As far as both go.
  [[nodiscard]] bool agrees_with(std::string_view bytes) const {
    for (std::size_t index = 0; index < std::min(bytes.size(), least.size()); ++index) {
      if (bytes[index] < least[index] || bytes[index] > most[index]) return false;
    }
    return true;
  }
};

constexpr magic_number magic_numbers[]{
    {&gzip, "\x1F\x8B"},
    {&xz, {"\xFD\x37zXZ\0", 6}},
    // "BZh" could start a text, so the mark of the first block, or of the end, must follow.
    {&bzip2, "BZh11AY&SY", "BZh91AY&SY"},
    {&bzip2, "BZh1\x17\x72\x45\x38\x50\x90", "BZh9\x17\x72\x45\x38\x50\x90"},
    {&zstd, "\x28\xB5\x2F\xFD"},
    {&zstd, "\x50\x2A\x4D\x18", "\x5F\x2A\x4D\x18"},  // A skippable frame, with which pzstd starts.
};

}  // namespace

const compression* compression_named(std::string_view path) {
  const std::string_view extension = compression_extension(path);
  for (const compression* format : {&gzip, &xz, &bzip2, &zstd}) {
    if (extension == format->extension) return format;
  }
  return nullptr;
}

const compression* compression_of(std::string_view bytes) {
  for (const magic_number& magic : magic_numbers) {
    if (bytes.size() >= magic.least.size() && magic.agrees_with(bytes)) return magic.format;
  }
  return nullptr;
}

bool is_partial_magic(std::string_view bytes) {
  return std::ranges::any_of(magic_numbers, [&](const magic_number& magic) {
    return bytes.size() < magic.least.size() && magic.agrees_with(bytes);
  });
}

}  // namespace vyre::io::detail
