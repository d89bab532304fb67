// zlib, liblzma, libbz2 and libzstd as codecs. The encoders have their tools' default levels.
#pragma once

#include <memory>

#include <vyre/io/detail/compression.hpp>

namespace vyre::io::detail {

std::unique_ptr<codec> make_gzip_decoder();
std::unique_ptr<codec> make_gzip_encoder();
std::unique_ptr<codec> make_xz_decoder();
std::unique_ptr<codec> make_xz_encoder();
std::unique_ptr<codec> make_bzip2_decoder();
std::unique_ptr<codec> make_bzip2_encoder();
std::unique_ptr<codec> make_zstd_decoder();
std::unique_ptr<codec> make_zstd_encoder();

}  // namespace vyre::io::detail
