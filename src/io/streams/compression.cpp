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

class gzip_codec : public codec {
 protected:
  static constexpr int window_bits = MAX_WBITS + 16;  // The 16 asks for gzip's header and checksum.

  /// Returns whether the stream has ended.
  bool check(int status) const {
    if (status == Z_MEM_ERROR) throw std::bad_alloc{};
    if (status == Z_OK || status == Z_BUF_ERROR || status == Z_STREAM_END) {
      return status == Z_STREAM_END;
    }
    throw codec_error{stream.msg != nullptr ? stream.msg : zError(status)};
  }

  z_stream stream{};
};

struct gzip_decoder final : gzip_codec {
  gzip_decoder() { check(inflateInit2(&stream, window_bits)); }
  ~gzip_decoder() override { inflateEnd(&stream); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    const auto call = [&](bool) { return inflate(&stream, Z_NO_FLUSH); };
    const bool ended = check(advance(stream, input, output, last, call));
    if (ended) check(inflateReset(&stream));
    return ended;
  }
};

struct gzip_encoder final : gzip_codec {
  gzip_encoder() {
    constexpr int memory_level = 8;
    check(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_bits, memory_level,
                       Z_DEFAULT_STRATEGY));
  }
  ~gzip_encoder() override { deflateEnd(&stream); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    const auto call = [&](bool finish) { return deflate(&stream, finish ? Z_FINISH : Z_NO_FLUSH); };
    return check(advance(stream, input, output, last, call));
  }
};

class xz_codec final : public codec {
 public:
  template <class Start>
  explicit xz_codec(Start start) {
    check(start(&stream_));
  }
  ~xz_codec() override { lzma_end(&stream_); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    const auto call = [&](bool end) { return lzma_code(&stream_, end ? LZMA_FINISH : LZMA_RUN); };
    return check(advance(stream_, input, output, last, call));
  }

 private:
  static bool check(lzma_ret status) {
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc{};
    if (status == LZMA_OK || status == LZMA_BUF_ERROR || status == LZMA_STREAM_END) {
      return status == LZMA_STREAM_END;
    }
    throw codec_error{status == LZMA_OPTIONS_ERROR ? "unknown options" : "data error"};
  }

  lzma_stream stream_{};
};

class bzip2_codec : public codec {
 protected:
  static bool check(int status) {
    if (status == BZ_MEM_ERROR) throw std::bad_alloc{};
    if (status >= BZ_OK) return status == BZ_STREAM_END;
    throw codec_error{status == BZ_DATA_ERROR_MAGIC ? "bad magic number" : "data error"};
  }

  bz_stream stream{};
};

struct bzip2_decoder final : bzip2_codec {
  ~bzip2_decoder() override { BZ2_bzDecompressEnd(&stream); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    // The library has no reset, so each stream starts it afresh.
    if (stream.state == nullptr) check(BZ2_bzDecompressInit(&stream, 0, 0));
    const auto call = [&](bool) { return BZ2_bzDecompress(&stream); };
    const bool ended = check(advance(stream, input, output, last, call));
    if (ended) BZ2_bzDecompressEnd(&stream);
    return ended;
  }
};

struct bzip2_encoder final : bzip2_codec {
  bzip2_encoder() { check(BZ2_bzCompressInit(&stream, 9, 0, 0)); }
  ~bzip2_encoder() override { BZ2_bzCompressEnd(&stream); }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    if (input.empty() && !last) return false;  // The library takes that for a mistake.
    const auto call = [&](bool end) { return BZ2_bzCompress(&stream, end ? BZ_FINISH : BZ_RUN); };
    return check(advance(stream, input, output, last, call));
  }
};

template <class Context, std::size_t (*Free)(Context*)>
class zstd_codec : public codec {
 protected:
  explicit zstd_codec(Context* made) : context{made, Free} {
    if (made == nullptr) throw std::bad_alloc{};
  }

  static std::size_t check(std::size_t result) {
    if (ZSTD_isError(result) == 0) return result;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc{};
    throw codec_error{ZSTD_getErrorName(result)};
  }

  /// Returns whether `call(out, in)` has left nothing to do.
  template <class Call>
  static bool drains(std::string_view& input, std::span<char>& output, Call call) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t left = check(call(&out, &in));
    input.remove_prefix(in.pos);
    output = output.subspan(out.pos);
    return left == 0;
  }

  std::unique_ptr<Context, decltype(Free)> context;
};

struct zstd_decoder final : zstd_codec<ZSTD_DCtx, ZSTD_freeDCtx> {
  zstd_decoder() : zstd_codec{ZSTD_createDCtx()} {
    // The default turns away what `zstd --long=28` and up have written.
    check(ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                                 ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound));
  }

  bool step(std::string_view& input, std::span<char>& output, bool /*last*/) override {
    return drains(input, output, [&](ZSTD_outBuffer* out, ZSTD_inBuffer* in) {
      return ZSTD_decompressStream(context.get(), out, in);
    });
  }
};

struct zstd_encoder final : zstd_codec<ZSTD_CCtx, ZSTD_freeCCtx> {
  zstd_encoder() : zstd_codec{ZSTD_createCCtx()} {
    check(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1));
  }

  bool step(std::string_view& input, std::span<char>& output, bool last) override {
    const auto call = [&](ZSTD_outBuffer* out, ZSTD_inBuffer* in) {
      return ZSTD_compressStream2(context.get(), out, in, last ? ZSTD_e_end : ZSTD_e_continue);
    };
    return drains(input, output, call) && last;
  }
};

template <class Codec>
std::unique_ptr<codec> make() {
  return std::make_unique<Codec>();
}

std::unique_ptr<codec> make_xz_decoder() {
  return std::make_unique<xz_codec>([](lzma_stream* stream) {
    return lzma_stream_decoder(stream, UINT64_MAX, LZMA_CONCATENATED);
  });
}

std::unique_ptr<codec> make_xz_encoder() {
  return std::make_unique<xz_codec>([](lzma_stream* stream) {
    return lzma_easy_encoder(stream, LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC64);
  });
}

constexpr compression gzip{"gzip", compression_extensions[0], true, make<gzip_decoder>,
                           make<gzip_encoder>};
constexpr compression xz{"xz", compression_extensions[1], false, make_xz_decoder, make_xz_encoder};
constexpr compression bzip2{"bzip2", compression_extensions[2], true, make<bzip2_decoder>,
                            make<bzip2_encoder>};
constexpr compression zstd{"Zstandard", compression_extensions[3], false, make<zstd_decoder>,
                           make<zstd_encoder>};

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
