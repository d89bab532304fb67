// A job's steps, told to the clock of --stats and to the line of progress at once.
#pragma once

#include <unistd.h>
#include <string>
#include <string_view>
#include <utility>

#include "console.hpp"
#include "stats.hpp"

namespace vyre::cli {

class progress {
 public:
  explicit progress(console& messages) : messages_{&messages} {}

  void begin(std::string_view phase, std::string activity) {
    clock_.enter(phase);
    messages_->set_activity(std::move(activity));
  }

  /// Shows nothing while someone types the input.
  void begin_reading(const std::string& path) {
    begin("read", path == "-" && isatty(STDIN_FILENO) != 0 ? "" : "reading " + path);
  }

  [[nodiscard]] phase_clock& clock() { return clock_; }

 private:
  console* messages_;
  phase_clock clock_{"start"};
};

}  // namespace vyre::cli
