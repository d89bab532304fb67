#include "console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "printable.hpp"

namespace vyre::cli {
namespace {

constexpr std::chrono::milliseconds silence{500};
constexpr std::chrono::milliseconds tick{100};
constexpr std::string_view erase_line = "\r\x1b[K";

/// A failure here has nowhere to be reported.
void put(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

bool can_show_progress() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view{kind} != "dumb");
}

/// Cuts between characters. A line that wrapped could not be erased.
std::string_view fit_to_terminal(std::string_view line) {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
  std::size_t bytes = (known ? size.ws_col : 80) - 1;
  while (bytes != 0 && bytes < line.size() && (line[bytes] & 0xC0) == 0x80) --bytes;
  return line.substr(0, bytes);
}

}  // namespace

console::console() {
  if (can_show_progress()) ticker_ = std::thread{&console::show_progress, this};
}

console::~console() {
  if (!ticker_.joinable()) return;
  {
    const auto terminal = take_terminal();
    closed_ = true;
  }
  closing_.notify_one();
  ticker_.join();
}

void console::print_line(std::string_view text) {
  if (!quiet_) put_line(text);
}

void console::put_line(std::string_view text) {
  const auto terminal = take_terminal();
  put(printable(text, "\t") + '\n');
}

void console::print_error(const std::exception& failure) {
  if (const auto* list = dynamic_cast<const error_list*>(&failure)) {
    for (const std::string& line : list->lines()) put_line(line);
    return;
  }
  const bool in_file = dynamic_cast<const error_in_file*>(&failure) != nullptr;
  put_line(fmt::format("{}{}", in_file ? "" : "vyre: ", failure.what()));
}

void console::set_activity(std::string text) {
  const auto lock = text.empty() ? take_terminal() : std::unique_lock{mutex_};
  activity_ = std::move(text);
}

std::unique_lock<std::mutex> console::take_terminal() {
  std::unique_lock lock{mutex_};
  if (std::exchange(shown_, false)) put(erase_line);
  last_write_ = clock::now();
  return lock;
}

void console::show_progress() {
  std::unique_lock lock{mutex_};
  while (!closing_.wait_for(lock, tick, [this] { return closed_; })) {
    const clock::time_point now = clock::now();
    if (activity_.empty() || now - last_write_ < silence) continue;
    const double seconds = std::chrono::duration<double>{now - started_}.count();
    const std::string line = fmt::format("[{:.1f} s] {}", seconds, printable(activity_));
    put(fmt::format("{}{}", erase_line, fit_to_terminal(line)));
    shown_ = true;
  }
}

}  // namespace vyre::cli
