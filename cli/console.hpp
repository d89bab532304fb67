// Standard error: messages, and on a terminal one line of progress. That line appears only after
// a silence, and is taken away before anything else is written.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace vyre::cli {

/// An error whose message starts with `FILE:LINE:`. Editors look for that at the start of a line,
/// so the program's name is left out.
class error_in_file : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Several errors at once, each a whole line with its place.
class error_list : public std::runtime_error {
 public:
  explicit error_list(std::vector<std::string> lines)
      : std::runtime_error{lines.front()},
        lines_{std::make_shared<const std::vector<std::string>>(std::move(lines))} {}

  [[nodiscard]] const std::vector<std::string>& lines() const { return *lines_; }

 private:
  std::shared_ptr<const std::vector<std::string>> lines_;
};

class console {
 public:
  console();
  console(const console&) = delete;
  console& operator=(const console&) = delete;
  ~console();

  void print_line(std::string_view text);
  void print_error(const std::exception& failure);

  /// From now on `print_line` prints nothing.
  void keep_to_errors() { quiet_ = true; }

  /// Says what the program is doing from now on; nothing is shown while that is empty.
  void set_activity(std::string text);

  /// Erases the progress line, which stays away for as long as the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> take_terminal();

 private:
  using clock = std::chrono::steady_clock;

  void show_progress();
  void put_line(std::string_view text);

  const clock::time_point started_ = clock::now();
  std::mutex mutex_;  // Guards what follows, and the terminal.
  std::condition_variable closing_;
  clock::time_point last_write_ = started_;
  std::string activity_;
  bool shown_ = false;
  bool closed_ = false;
  bool quiet_ = false;
  std::thread ticker_;
};

}  // namespace vyre::cli
