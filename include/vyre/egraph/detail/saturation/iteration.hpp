// One iteration: applies the matches in a fixed e-graph to a copy that grows. The copy is closed
// after each epoch of candidates, which keeps it small. Epochs do not depend on the wave size, so
// neither do the numbering nor the place where the node limit cuts.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/detail/saturation/growth.hpp>
#include <vyre/egraph/detail/saturation/join.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::egraph::detail {

struct iteration_settings {
  std::uint64_t node_limit;
  std::uint64_t wave;  ///< In candidates.
  std::uint64_t least_epoch;
  std::uint32_t keys_for_match;  ///< Also more than the rows, or the children, that one match adds.
};

template <class Backend, class Policy, class Guard>
class iteration {
 public:
  /// `matched` is the ancestry of the graph in `tables`, and `log` is null without a history.
  iteration(recorder<Backend, Policy>& closer, const join_tables& tables, const ancestry& matched,
            match_log<Backend, Policy>* log, const Guard& guard, const iteration_settings& settings)
      : backend_{closer.backend()},
        closer_{closer},
        tables_{tables},
        matched_{matched},
        log_{log},
        guard_{guard},
        settings_{settings},
        // A closure costs about as much as four candidates for each row.
        epoch_{max(settings.least_epoch, 4 * std::uint64_t{tables.graph.rows()})} {}

  /// Returns false if the node limit cut the run.
  bool apply(const candidates& run) {
    for (std::uint64_t done = 0; done < run.count;) {
      const std::uint64_t size = min(min(run.count - done, settings_.wave), epoch_ - position_);
      if (!apply_wave(run.part(done, size))) return false;
      done += size;
      if (position_ == epoch_) close_epoch();
    }
    return true;
  }

  /// The closed result and the map to its classes, unless nothing changed.
  std::optional<traced_image> finish() {
    close_epoch();
    return std::move(closed_);
  }

 private:
  [[nodiscard]] std::uint64_t end_key() const { return position_ * settings_.keys_for_match; }

  [[nodiscard]] const ancestry& base() const { return closed_ ? closed_->nodes : matched_; }

  bool apply_wave(const candidates& wave) {
    const std::uint64_t most_added = std::uint64_t{wave.count} * settings_.keys_for_match;
    if (!growing_)
      growing_.emplace(backend_, closer_.primitives(),
                       closed_ ? closed_->graph.view() : tables_.graph, most_added,
                       signature_mask(Policy::signature_bits));
    growing_->reserve(most_added);
    const std::uint64_t first = std::exchange(position_, position_ + wave.count);

    // A union cannot be taken back, so near the limit nodes go first, and unions once they fit.
    const bool is_near_limit = growing_->rows() + most_added > settings_.node_limit;
    launch(wave, first, !is_near_limit);
    if (!is_near_limit) return true;
    const bool fits = growing_->rows() <= settings_.node_limit;
    launch(fits ? wave
                : wave.part(
                      0, growing_->cut(settings_.node_limit, settings_.keys_for_match, end_key()) -
                             first),
           first, true);
    return fits;
  }

  void launch(const candidates& wave, std::uint64_t first, bool unites) {
    const bool logs = unites && log_ != nullptr;
    backend_.launch(
        striding_grid(backend_, wave.count),
        apply_kernel<Guard>{tables_, wave, guard_, closed_ ? closed_->class_map.data() : nullptr,
                            growing_->view(), first * settings_.keys_for_match,
                            settings_.keys_for_match, unites,
                            logs ? log_->begin_wave(wave) : match_trail{}});
    growing_->read_counts();
    if (logs && log_->unite(growing_->view().classes, growing_->classes(), base()))
      has_links_ = true;
  }

  void close_epoch() {
    if (growing_ && (std::exchange(has_links_, false) || growing_->has_changed())) {
      buffer<std::uint32_t> ranks;
      loose_rows loose = growing_->finish(end_key(), ranks);
      stage_links links =
          log_ != nullptr ? log_->finish_epoch(ranks.data(), base()) : stage_links{};
      ranks = {};
      growing_.reset();
      if (closed_) closed_->graph = {};
      traced_image next = closer_.close(std::move(loose), base(), std::move(links));
      if (closed_) {
        for_each_index(
            backend_, tables_.graph.class_count(),
            gather<>{next.class_map.data(), closed_->class_map.data(), closed_->class_map.data()});
        next.class_map = std::move(closed_->class_map);
      }
      closed_ = std::move(next);
      // Or a copy that far outgrows the original would spend quadratic time on its closures.
      epoch_ = max<std::uint64_t>(epoch_, closed_->graph.view().rows());
    }
    position_ = 0;
  }

  Backend backend_;
  recorder<Backend, Policy>& closer_;
  join_tables tables_;
  const ancestry& matched_;
  match_log<Backend, Policy>* log_;
  Guard guard_;
  iteration_settings settings_;
  std::uint64_t epoch_;
  std::uint64_t position_ = 0;  ///< In the epoch.
  bool has_links_ = false;
  std::optional<growth<Backend>> growing_;
  std::optional<traced_image> closed_;
};

}  // namespace vyre::egraph::detail
