// Puts off Ctrl-C and its like for a moment, so that a step on the file system is not left half
// done.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>

namespace vyre::cli {

/// A signal that arrives meanwhile takes effect when this ends. A mask would not do, since the
/// signal could then go to any other thread.
class signal_hold {
 public:
  signal_hold() {
    struct sigaction note{};
    note.sa_handler = [](int signal) { arrived[signal] = true; };
    note.sa_flags = SA_RESTART;
    for (std::size_t index = 0; index < held.size(); ++index) {
      sigaction(held[index], &note, &before_[index]);
    }
  }

  signal_hold(const signal_hold&) = delete;
  signal_hold& operator=(const signal_hold&) = delete;

  ~signal_hold() {
    for (std::size_t index = 0; index < held.size(); ++index) {
      sigaction(held[index], &before_[index], nullptr);
      if (arrived[held[index]].exchange(false)) std::raise(held[index]);
    }
  }

 private:
  static constexpr std::array held{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                   SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
  static inline std::array<std::atomic<bool>, NSIG> arrived{};

  std::array<struct sigaction, held.size()> before_{};
};

}  // namespace vyre::cli
