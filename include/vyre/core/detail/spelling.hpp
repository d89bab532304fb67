// How messages speak of names: quoted, and with the known names that are spelled nearly alike.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/lean_vector.hpp>

namespace vyre::detail {

/// `text` in single quotes, cut short if it is long, with control bytes spelled out.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::size_t kept = longest;
  while (kept < text.size() && kept + 3 > longest && !starts_character(text[kept])) --kept;
  std::string result{"'"};
  append_printable(text.substr(0, kept), result);
  return result.append(text.size() > kept ? "...'" : "'");
}

/// Whether `a` becomes `b`, case aside, by `edits` insertions, deletions, replacements or swaps of
/// neighbours. The time is exponential in `edits`, and linear in the names.
constexpr bool within_edits(std::string_view a, std::string_view b, std::size_t edits) {
  if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
  while (!a.empty() && !b.empty() && ascii_lower(a[0]) == ascii_lower(b[0])) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return true;
  if (edits-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && ascii_lower(a[0]) == ascii_lower(b[1]) &&
                       ascii_lower(a[1]) == ascii_lower(b[0]);
  return within_edits(a.substr(1), b.substr(1), edits) || within_edits(a.substr(1), b, edits) ||
         within_edits(a, b.substr(1), edits) ||
         (swapped && within_edits(a.substr(2), b.substr(2), edits));
}

/// Is shown every known name in turn, and keeps the few that an unknown one may stand for: those
/// fewest edits away, or failing that those which contain it. The names must outlive it.
class close_spellings {
 public:
  explicit close_spellings(std::string_view unknown)
      : unknown_{unknown}, most_edits_{unknown.size() < 5 ? 1U : 2U}, best_{most_edits_ + 1} {}

  void consider(std::string_view known) {
    if (first_.size() < listed) first_.push_back(known);
    ++considered_;
    const bool full = closest_.size() == suggested;
    if (full && best_ == 0) return;
    std::size_t distance = best_ - (full ? 1 : 0);
    if (!is_within(known, distance)) return;
    while (distance != 0 && is_within(known, distance - 1)) --distance;
    if (distance < best_) closest_.clear();
    best_ = distance;
    closest_.push_back(known);
  }

  /// The remedy of an error. Where no name is close, it shows the first ones.
  [[nodiscard]] std::string remedy() const {
    if (!closest_.empty()) return "check the spelling; the closest " + verb() + joined(closest_);
    if (first_.empty()) return "define it first, as there are none";
    const std::size_t others = considered_ - first_.size();
    return "use one of " + joined(first_) +
           (others == 0 ? "" : " and " + std::to_string(others) + " more");
  }

 private:
  static constexpr std::size_t suggested = 3;
  static constexpr std::size_t listed = 8;

  /// Containing the unknown name counts as one edit more than the most.
  [[nodiscard]] bool is_within(std::string_view known, std::size_t distance) const {
    if (distance <= most_edits_) return within_edits(unknown_, known, distance);
    return within_edits(unknown_, known, most_edits_) ||
           (unknown_.size() >= 3 && known.find(unknown_) != std::string_view::npos);
  }

  [[nodiscard]] std::string verb() const { return closest_.size() == 1 ? "is " : "are "; }

  static std::string joined(const lean_vector<std::string_view>& names) {
    std::string text;
    for (const std::string_view name : names) text += (text.empty() ? "" : ", ") + in_quotes(name);
    return text;
  }

  std::string_view unknown_;
  std::size_t most_edits_;
  std::size_t best_;
  std::size_t considered_ = 0;
  lean_vector<std::string_view> closest_;
  lean_vector<std::string_view> first_;
};

}  // namespace vyre::detail
