#include <memory>
#include <string>

#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/detail/zstd_source.hpp>
#include <vyre/io/read_file.hpp>

namespace vyre::io {

std::unique_ptr<source> open_file(const std::string& path, decoding wanted) {
  if (wanted != decoding::none && path.ends_with(".zst")) {
    return std::make_unique<detail::zstd_source>(path);
  }
  return std::make_unique<detail::file_source>(path);
}

}  // namespace vyre::io
