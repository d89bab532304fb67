// How messages speak of names: quoted, and with the known names that are spelled nearly alike.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/characters.hpp>

namespace vyre::detail {

/// `text` in single quotes, cut short if it is long, with control bytes spelled out.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// Is shown every known name in turn, and keeps the few that an unknown one may stand for: those
/// fewest edits away, or failing that those which contain it. The names must outlive it.
class close_spellings {
 public:
  explicit close_spellings(std::string_view unknown)
      : unknown_{unknown}, most_edits_{unknown.size() < 5 ? 1U : 2U}, best_{most_edits_ + 1} {}

  void consider(std::string_view known);

  /// The remedy of an error. Where no name is close, it shows the first ones.
  [[nodiscard]] std::string remedy() const;

 private:
  std::string_view unknown_;
  std::size_t most_edits_;
  std::size_t best_;
  std::size_t considered_ = 0;
  std::vector<std::string_view> closest_;
  std::vector<std::string_view> first_;
};

}  // namespace vyre::detail
