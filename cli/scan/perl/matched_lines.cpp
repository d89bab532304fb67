#include "scan/perl/matched_lines.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/runtime/detail/newlines.hpp>

#include "printable.hpp"
#include "scan/line_writers.hpp"

namespace vyre::cli {
namespace {

struct match_place {
  std::uint64_t first_line;
  std::uint64_t last_line;
  /// An empty match has the byte after it for both, or else the text's last.
  std::size_t first_byte;
  std::size_t last_byte;
};

/// For the matches of a block in their order, so that its newlines are counted once.
class match_locator {
 public:
  explicit match_locator(const text_block& block) : text_{block.text}, line_{block.origin.line} {}

  match_place operator()(const scan::match_span& match) {
    const std::size_t first = std::min(match.start, std::max<std::size_t>(text_.size(), 1) - 1);
    const std::size_t last = match.start == match.end ? first : match.end - 1;
    line_ += newlines(offset_, first);
    offset_ = first;
    return {line_, line_ + newlines(first, last), first, last};
  }

 private:
  [[nodiscard]] std::uint64_t newlines(std::size_t from, std::size_t to) const {
    return vyre::detail::count_newlines(text_.substr(from, to - from));
  }

  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint64_t line_;
};

class only_matching_writer final : public block_writer {
 public:
  only_matching_writer(const block_writer_setting& setting, std::uint64_t most)
      : setting_{setting}, path_{printable(setting.path)}, lines_left_{most} {}

  void write(const matched_block& block) override {
    output& out = *setting_.out;
    const std::uint64_t last_selected = select_lines(block);
    match_locator locate{block};
    for (std::size_t match = 0; match < block.spans.size(); ++match) {
      const scan::match_span& found = block.spans[match];
      const std::uint64_t line = locate(found).last_line;
      if (line > last_selected) continue;
      ++count_;  // As in grep, an empty match selects its line though it is not printed.
      if (found.start == found.end) continue;
      out.print(path_, ':', line, ':');
      setting_.labels->print(out, setting_.id_of(found));
      const std::string_view text = block.text_of(match);
      out.is_terminal() ? out.print(':', printable(text, "\t"), '\n') : out.print(':', text, '\n');
    }
  }

  [[nodiscard]] bool has_enough() const override { return lines_left_ == 0; }
  std::uint64_t finish() override { return count_; }

 private:
  /// Returns the last that -m allows. A match of many lines may come before those of earlier ones.
  std::uint64_t select_lines(const matched_block& block) {
    if (lines_left_ == unlimited) return unlimited;
    std::vector<std::uint64_t> lines;
    lines.reserve(block.spans.size());
    match_locator locate{block};
    for (const scan::match_span& found : block.spans) lines.push_back(locate(found).last_line);
    std::ranges::sort(lines);
    const auto distinct =
        static_cast<std::uint64_t>(std::ranges::unique(lines).begin() - lines.begin());
    const std::uint64_t selected = std::min(distinct, lines_left_);
    lines_left_ -= selected;
    return selected == 0 ? 0 : lines[selected - 1];
  }

  block_writer_setting setting_;
  std::string path_;
  std::uint64_t lines_left_;
  std::uint64_t count_ = 0;
};

/// The line printer gets the input's own text, so that a template's newlines change no numbers.
class replaced_lines_writer final : public block_writer {
 public:
  replaced_lines_writer(const block_writer_setting& setting, const line_selection& selection,
                        bool& follows_group)
      : setting_{setting}, lines_{make_line_printer(setting, selection, follows_group, &edits_)} {}

  void write(const matched_block& block) override {
    edits_.clear();
    ends_.clear();
    const std::string_view text = block.text;
    std::size_t line_end = 0;
    std::size_t done = 0;
    const auto copy_up_to = [&](std::size_t end) {
      end = std::min(end, line_end);
      if (end > done) edit_ += block.between(std::exchange(done, end), end);
    };
    match_locator locate{block};
    for (std::size_t match = 0; match < block.spans.size(); ++match) {
      const scan::match_span& found = block.spans[match];
      const match_place place = locate(found);
      if (place.first_line != line_) {
        copy_up_to(found.start);
        end_edit();
        done = std::max(done, text.substr(0, place.first_byte).rfind('\n') + 1);
      }
      if (std::exchange(line_, place.last_line) != place.last_line)
        line_end = std::min(text.find('\n', place.last_byte), text.size());
      for (std::uint64_t line = place.first_line; line < line_; ++line) edits_.try_emplace(line);
      copy_up_to(found.start);
      edit_ += block.text_of(match);
      done = found.end;
      last_end_ = passed_ + std::min(place.last_byte + 1, text.size());
      ids_.push_back(setting_.id_of(found));
    }
    copy_up_to(text.size());
    end_edit();
    lines_->write({text, ends_});
    passed_ += text.size();
  }

  [[nodiscard]] bool has_enough() const override { return lines_->has_enough(); }
  std::uint64_t finish() override { return lines_->finish(); }

 private:
  /// The lines that a match joins become its last, which takes over their other matches too.
  void end_edit() {
    if (line_ != 0) edits_[std::exchange(line_, 0)] = std::exchange(edit_, {});
    for (const std::uint32_t id : ids_) ends_.push_back({last_end_, id});
    ids_.clear();
  }

  block_writer_setting setting_;
  line_edits edits_;
  std::unique_ptr<match_writer> lines_;
  std::vector<scan::match> ends_;
  std::uint64_t passed_ = 0;  // The bytes that the printer has had.

  // The line that is being edited.
  std::uint64_t line_ = 0;
  std::string edit_;
  std::vector<std::uint32_t> ids_;
  std::uint64_t last_end_ = 0;
};

}  // namespace

std::unique_ptr<block_writer> make_only_matching_writer(const block_writer_setting& setting,
                                                        std::uint64_t most) {
  return std::make_unique<only_matching_writer>(setting, most);
}

std::unique_ptr<block_writer> make_replaced_lines_writer(const block_writer_setting& setting,
                                                         const line_selection& selection,
                                                         bool& follows_group) {
  return std::make_unique<replaced_lines_writer>(setting, selection, follows_group);
}

}  // namespace vyre::cli
