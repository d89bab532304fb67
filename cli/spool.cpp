#include "spool.hpp"

#include <unistd.h>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <system_error>

#include <vyre/core/error.hpp>

namespace vyre::cli {
namespace {

constexpr std::size_t max_recent_bytes = std::size_t{16} << 20U;

}  // namespace

void spool::append(std::string_view bytes) {
  if (recent_.size() + bytes.size() <= max_recent_bytes) {
    recent_ += bytes;
    return;
  }
  set_aside(recent_);
  set_aside(bytes.substr(0, bytes.size() - 1));
  recent_ = bytes.back();
}

void spool::for_each_earlier_part(const std::function<void(std::string_view)>& visit) {
  if (!earlier_) return;
  std::string part(std::size_t{1} << 20U, '\0');
  if (std::fseek(earlier_.get(), 0, SEEK_SET) != 0) fail();
  while (const std::size_t size = std::fread(part.data(), 1, part.size(), earlier_.get())) {
    visit({part.data(), size});
  }
  if (std::ferror(earlier_.get()) != 0) fail();
}

void spool::set_aside(std::string_view bytes) {
  if (!earlier_) {
    const char* folder = std::getenv("TMPDIR");
    std::string name = folder != nullptr && *folder != '\0' ? folder : "/tmp";
    name += "/vyre-spool-XXXXXX";
    const int file = mkstemp(name.data());
    if (file < 0) fail();
    unlink(name.c_str());
    earlier_.reset(fdopen(file, "a+b"));
    if (!earlier_) fail();
  }
  if (std::fwrite(bytes.data(), 1, bytes.size(), earlier_.get()) != bytes.size()) fail();
}

void spool::fail() const {
  throw error{errc::io, place_,
              std::string{"cannot keep "} + contents_ + " in a temporary file (" +
                  std::generic_category().message(errno) + ")",
              "set TMPDIR to a folder with room, or use another --format"};
}

}  // namespace vyre::cli
