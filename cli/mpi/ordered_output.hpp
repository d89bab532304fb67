// The ranks print side by side, and the job's output has their text in their order. Rank 0 writes
// straight through, and the others' text waits in a spool.
#pragma once

#include <string_view>
#include <vector>

#include "mpi/roles.hpp"
#include "output.hpp"
#include "spool.hpp"

namespace vyre::cli {

class ordered_output {
 public:
  ordered_output(const peers& ranks, output& standard)
      : ranks_{&ranks},
        standard_{&standard},
        spooled_{[this](std::string_view text) { as_output([&] { waiting_.append(text); }); }} {}

  ordered_output(const ordered_output&) = delete;
  ordered_output& operator=(const ordered_output&) = delete;

  [[nodiscard]] output& own() { return ranks_->rank() == 0 ? *standard_ : spooled_; }

  /// Collective: brings out what has been printed so far.
  void gather() {
    own().flush();
    for (int speaker = next_speaker(); speaker != ranks_->size(); speaker = next_speaker()) {
      if (speaker == ranks_->rank()) {
        as_output(
            [&] { waiting_.for_each_earlier_part([&](std::string_view part) { pass_on(part); }); });
        pass_on(waiting_.recent());
        waiting_.clear();
      }
      while (pass_on({})) continue;
    }
  }

  void discard() {
    waiting_.clear();  // So that the flush needs no file.
    own().flush();
    waiting_.clear();
  }

 private:
  /// A spool that fails has lost output, which is no fault of one input and must end the job.
  template <class Step>
  static void as_output(const Step& step) {
    try {
      step();
    } catch (const mpi::detail::shared_error&) {
      throw;
    } catch (const error& failure) {
      throw output_error{failure.what()};
    }
  }

  /// The lowest rank that has text waiting, or the number of ranks.
  [[nodiscard]] int next_speaker() const {
    return static_cast<int>(
        ranks_->least(waiting_.recent().empty() ? ranks_->size() : ranks_->rank()));
  }

  /// Returns whether any rank had something.
  bool pass_on(std::string_view part) {
    if (ranks_->greatest(part.size()) == 0) return false;
    const std::vector<char> text = ranks_->send(part, 0);
    standard_->print(std::string_view{text.data(), text.size()});
    return true;
  }

  const peers* ranks_;
  output* standard_;
  spool waiting_{"", "a rank's results"};
  output spooled_;
};

}  // namespace vyre::cli
