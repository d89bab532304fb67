// What a saturation does with a closed image before it matches in it: constant folding, and then
// the caller's analysis. Either may add to the image, and then both run again.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include <vyre/egraph/detail/analysis/edits.hpp>
#include <vyre/egraph/detail/analysis/folding.hpp>

namespace vyre::egraph::detail {

/// For rewrites alone, so that they compile no analysis.
struct no_analyser {
  static constexpr bool looks_up = false;

  [[nodiscard]] static constant_view constants() { return {}; }
  [[nodiscard]] static span<const no_analysis::value> values() { return {}; }
  static void rename(loose_rows& /*loose*/) {}

  template <class Recorder>
  static std::optional<traced_image> edit(Recorder& /*closer*/, const indexed_graph& /*index*/,
                                          const ancestry& /*base*/) {
    return std::nullopt;
  }
};

template <class Backend, class Policy, class Analysis>
class analyser {
  static constexpr bool has_analysis = !std::is_same_v<Analysis, no_analysis>;
  using value = typename Analysis::value;

 public:
  static constexpr bool looks_up = modifies<Analysis>;

  analyser(const Backend& backend, const ruleset& rules, name_table& operators,
           const Analysis& analysis)
      : meanings_{to_device(backend, meanings_of(rules.folds, operators.size()))},
        analysis_{analysis} {
    if (has_analysis || rules.has_constants || !rules.folds.empty())
      constants_.emplace(backend, operators);
  }

  /// Null if there are no constants.
  [[nodiscard]] const constant_table* table() const {
    return constants_ ? &constants_->table() : nullptr;
  }
  /// Valid until `edit` returns an image.
  [[nodiscard]] constant_view constants() const {
    return constants_ ? constants_->view() : constant_view{};
  }

  void rename(loose_rows& loose) const {
    if (constants_) constants_->rename(loose);
  }

  /// The closed image with the next batch of edits, unless there are none.
  std::optional<traced_image> edit(recorder<Backend, Policy>& closer, const indexed_graph& index,
                                   const ancestry& base) {
    if (!constants_) return std::nullopt;
    const Backend& backend = closer.backend();
    use_lists uses{backend, closer.primitives(), index.graph};
    const auto values_of = [&](const auto& analysis) {
      return find_values<Policy>(backend, index.graph, uses.view(), constants().values, analysis);
    };
    const constant_folding folding{meanings_};
    const class_values<constant> folded = values_of(folding);
    require_no_conflict(backend, {folding, index.graph, constants().values, folded.values.data()});
    std::optional<traced_image> edited =
        apply_edits(closer, *constants_, index, base, folding, folded, reason::fold);
    if constexpr (has_analysis) {
      if (edited) return edited;
      known_ = values_of(analysis_);
      if constexpr (modifies<Analysis>)
        return apply_edits(closer, *constants_, index, base, analysis_, known_, reason::analysis);
    }
    return edited;
  }

  /// Of the image in which `edit` last found nothing to do.
  [[nodiscard]] span<const value> values() const { return known_.values; }

 private:
  buffer<operator_meanings> meanings_;
  Analysis analysis_;
  std::optional<resident_constants<Backend>> constants_;
  class_values<value> known_;
};

}  // namespace vyre::egraph::detail
