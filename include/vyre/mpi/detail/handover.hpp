// Gives each rank's range of a text its true entry state. Every rank starts at once from a guess,
// and corrects its results if the rank before it ends in another state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/mpi/detail/peers.hpp>

namespace vyre::mpi::detail {

/// All that a stream knows of the text so far. Empty if it knows nothing.
using snapshot = std::vector<std::byte>;

/// A stretch of the range, and what the last scan of it found.
template <class Findings>
struct leg {
  std::uint64_t first;
  std::uint64_t size;
  snapshot exit{};
  Findings found{};
};

/// A `Reader` has `read(entry, first, size, found&)` and `skim(entry, first, size)`, which scan a
/// stretch of this rank's range and return the snapshot after it.
template <class Reader, class Findings>
class handover {
 public:
  handover(const peers& ranks, Reader& reader, std::uint64_t range_bytes,
           std::uint64_t warm_up_bytes)
      : ranks_{&ranks}, reader_{&reader}, range_bytes_{range_bytes}, warm_up_bytes_{warm_up_bytes} {
    // A wrong guess mostly rights itself early, so the first legs are short.
    constexpr std::uint64_t growth = 16;
    std::uint64_t first = 0;
    do {
      const std::uint64_t left = range_bytes - first;
      const std::uint64_t size =
          first > left / growth ? left : vyre::detail::max(first * growth, warm_up_bytes);
      legs_.push_back({first, vyre::detail::min(size, left)});
      first += legs_.back().size;
    } while (first < range_bytes);
  }

  /// Collective. Each round settles at least one more rank.
  [[nodiscard]] std::vector<leg<Findings>> settle() && {
    scan_from(guess({}, 0));
    for (bool guessed = true;; guessed = !guessed) {
      snapshot offered = hand_on(legs_.back().exit);
      const auto first_wrong =
          static_cast<int>(ranks_->least(offered != entry_ ? ranks_->rank() : ranks_->size()));
      if (first_wrong == ranks_->size()) return std::move(legs_);
      if (!guessed) {
        // Some state has outlived a whole range, and may well outlive the rest.
        ranks_->broadcast(offered, first_wrong);
        offered = guess(offered, first_wrong);
      }
      if (offered != entry_) scan_from(std::move(offered));
    }
  }

 private:
  [[nodiscard]] snapshot hand_on(const snapshot& exit) const {
    return ranks_->send(exit, ranks_->rank() + 1);
  }

  /// This rank's entry, if rank `settled` enters at `known`, and of each range from there on only
  /// the tail were to change that.
  [[nodiscard]] snapshot guess(const snapshot& known, int settled) const {
    snapshot exit;
    if (ranks_->rank() >= settled && ranks_->rank() + 1 < ranks_->size()) {
      const std::uint64_t tail = vyre::detail::min(warm_up_bytes_, range_bytes_);
      exit = reader_->skim(known, range_bytes_ - tail, tail);
    }
    snapshot guessed = hand_on(exit);
    if (ranks_->rank() > settled) return guessed;
    return ranks_->rank() == settled ? known : entry_;
  }

  /// Stops where it meets the state of the scan before.
  void scan_from(snapshot entry) {
    entry_ = std::move(entry);
    const snapshot* at = &entry_;
    for (leg<Findings>& next : legs_) {
      snapshot exit = reader_->read(*at, next.first, next.size, next.found);
      if (exit == next.exit) return;
      next.exit = std::move(exit);
      at = &next.exit;
    }
  }

  const peers* ranks_;
  Reader* reader_;
  std::uint64_t range_bytes_;
  std::uint64_t warm_up_bytes_;
  snapshot entry_;
  std::vector<leg<Findings>> legs_;
};

}  // namespace vyre::mpi::detail
