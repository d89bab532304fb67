#include "output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <cerrno>
#include <system_error>
#include <utility>

#include <vyre/core/error.hpp>

namespace vyre::cli {
namespace {

[[noreturn]] void fail(int code) {
  if (code == EPIPE) throw output_closed{};
  const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  throw output_error{error{errc::io, "standard output", std::generic_category().message(code),
                           full ? "make room and run again; the results are incomplete"
                                : "send it somewhere that can be written"}
                         .what()};
}

}  // namespace

output::output(console& messages) : messages_{&messages}, terminal_{isatty(STDOUT_FILENO) != 0} {
  if (fcntl(STDOUT_FILENO, F_GETFD) < 0) fail(errno);
}

void output::flush() {
  if (size_ != 0) write({buffer_.get(), std::exchange(size_, 0)});
}

void output::write(std::string_view bytes) {
  if (sink_) return sink_(bytes);
  // Even a pipe may lead to the terminal, through `head` or a pager.
  const auto terminal = messages_->take_terminal();
  while (!bytes.empty()) {
    const ssize_t count = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {  // The parent left the pipe non-blocking.
      pollfd room{.fd = STDOUT_FILENO, .events = POLLOUT, .revents = 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

}  // namespace vyre::cli
