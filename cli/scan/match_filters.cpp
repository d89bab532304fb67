#include "scan/match_filters.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <vyre/core/detail/characters.hpp>

namespace vyre::cli {
namespace {

/// For a match that `choice.concerns(id)`, it calls `choice.pass(text)` with the text up to its
/// end, and then asks `choice.keeps(match)`.
template <class Choice>
class match_filter final : public match_writer {
 public:
  match_filter(Choice choice, std::unique_ptr<match_writer> next)
      : choice_{std::move(choice)}, next_{std::move(next)} {}

  void write(const scanned_part& part) override {
    matches_.clear();
    spans_.clear();
    std::string_view text = part.text;
    for (std::size_t index = 0; index < part.matches.size(); ++index) {
      const scan::match& found = part.matches[index];
      if (choice_.concerns(found.id)) {
        pass(text, found.end - offset_);
        if (!choice_.keeps(found)) continue;
      }
      matches_.push_back(found);
      if (!part.spans.empty()) spans_.push_back(part.spans[index]);
    }
    pass(text, text.size());
    next_->write({part.text, matches_, spans_});
  }

  std::uint64_t finish() override { return next_->finish(); }

 private:
  void pass(std::string_view& text, std::size_t bytes) {
    choice_.pass(text.substr(0, bytes));
    text.remove_prefix(bytes);
    offset_ += bytes;
  }

  Choice choice_;
  std::unique_ptr<match_writer> next_;
  std::uint64_t offset_ = 0;
  std::vector<scan::match> matches_;
  std::vector<scan::match_span> spans_;
};

struct first_in_line {
  std::span<const std::uint32_t> ids;
  std::set<std::uint32_t> seen{};  // In this line.

  [[nodiscard]] bool concerns(std::uint32_t id) const {
    return std::ranges::binary_search(ids, id);
  }

  void pass(std::string_view text) {
    if (!seen.empty() && text.find('\n') != std::string_view::npos) seen.clear();
  }

  bool keeps(const scan::match& found) { return seen.insert(found.id).second; }
};

struct apart_from_the_last {
  std::span<const scan::detail::match_length> lengths;
  std::uint64_t characters = 0;
  std::unordered_map<std::uint32_t, std::uint64_t> last_ends{};  // In each id's own units.

  [[nodiscard]] bool concerns(std::uint32_t id) const {
    return id < lengths.size() && lengths[id].may_overlap;
  }

  void pass(std::string_view text) {
    characters += std::ranges::count_if(text, vyre::detail::starts_character);
  }

  bool keeps(const scan::match& found) {
    const scan::detail::match_length length = lengths[found.id];
    const std::uint64_t end = length.utf8 ? characters : found.end;
    std::uint64_t& last_end = last_ends[found.id];
    if (end - last_end < length.units) return false;
    last_end = end;
    return true;
  }
};

}  // namespace

std::unique_ptr<match_writer> keep_first_in_line(std::span<const std::uint32_t> ids,
                                                 std::unique_ptr<match_writer> next) {
  return std::make_unique<match_filter<first_in_line>>(first_in_line{ids}, std::move(next));
}

std::unique_ptr<match_writer> keep_apart(std::span<const scan::detail::match_length> lengths,
                                         std::unique_ptr<match_writer> next) {
  return std::make_unique<match_filter<apart_from_the_last>>(apart_from_the_last{lengths},
                                                             std::move(next));
}

}  // namespace vyre::cli
