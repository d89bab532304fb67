#include "scan/line_writers.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "printable.hpp"
#include "scan/line_walker.hpp"
#include "spool.hpp"

namespace vyre::cli {
namespace {

/// Removes the first of some whole lines, and returns it less its newline.
std::string_view take_line(std::string_view& lines) {
  const std::size_t newline = lines.find('\n');
  return std::exchange(lines, lines.substr(newline + 1)).substr(0, newline);
}

class line_counter final : public line_walker {
 public:
  explicit line_counter(const line_selection& selection) : selection_{selection} {}

  // A line need not end to be selected, and in binary data it may not for long.
  [[nodiscard]] bool has_enough() const override {
    return count_ + (selection_.invert || ids().empty() ? 0 : 1) >= selection_.most;
  }

 private:
  void pass_lines(std::string_view lines, const newline_index& newlines) override {
    if (selection_.invert) count_ += newlines.count(lines);
  }
  void begin_line(std::string_view /*bytes*/) override {}
  void end_line(std::string_view /*rest*/) override {
    count_ += ids().empty() == selection_.invert ? 1 : 0;
  }
  [[nodiscard]] std::uint64_t selected() const override {
    return std::min(count_, selection_.most);
  }

  line_selection selection_;
  std::uint64_t count_ = 0;
};

/// Selects lines and numbers them. Its rows are `PATH LINE ID`, with no text.
class line_selector : public line_walker {
 public:
  line_selector(const writer_setting& setting, const line_selection& selection)
      : setting_{setting},
        selection_{selection},
        path_{printable(setting.path)},
        number_{setting.origin.line} {}

  [[nodiscard]] bool has_enough() const override { return count_ == selection_.most; }

 protected:
  void pass_lines(std::string_view lines, const newline_index& newlines) override {
    while (!lines.empty() && selects_line()) end_line(take_line(lines));
    number_ += newlines.count(lines);
  }

  void begin_line(std::string_view /*bytes*/) override {}

  void end_line(std::string_view rest) override {
    if (selects_line()) {
      print_selected(rest);
      ++count_;
    }
    printed_.clear();
    ++number_;
  }

  [[nodiscard]] std::uint64_t selected() const final { return count_; }

  [[nodiscard]] bool selects_line() const {
    return ids().empty() == selection_.invert && count_ < selection_.most;
  }

  virtual void print_row(const std::uint32_t* id, std::string_view /*rest*/) {
    print_head(id, '\t');
    setting_.out->print('\n');
  }

  /// A row for each id that has none yet. An inverted selection has one row, with no id.
  void print_selected(std::string_view rest) {
    if (selection_.invert) print_row(nullptr, rest);
    for (const std::uint32_t& id : ids()) {
      if (!std::ranges::binary_search(printed_, id)) print_row(&id, rest);
    }
  }

  void print_head(const std::uint32_t* id, char separator) const {
    setting_.out->print(path_, separator, number_, separator);
    id == nullptr ? setting_.out->print('-') : setting_.labels->print(*setting_.out, *id);
  }

  [[nodiscard]] output& out() const { return *setting_.out; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const line_selection& selection() const { return selection_; }
  [[nodiscard]] std::uint64_t number() const { return number_; }
  void skip_lines(std::uint64_t count) { number_ += count; }

 public:
  /// At a pause, a line whose newline is still waiting shows the ids that it has so far.
  void write(const scanned_part& part) final {
    line_walker::write(part);
    const std::size_t newline = part.waiting.find('\n');
    if (newline == std::string_view::npos || selection_.invert || !selects_line()) return;
    print_selected(part.waiting.substr(0, newline));
    printed_.assign(ids().begin(), ids().end());
  }

 private:
  writer_setting setting_;
  line_selection selection_;
  std::string path_;
  std::uint64_t number_;  // Of the current line.
  std::uint64_t count_ = 0;
  std::vector<std::uint32_t> printed_;  // Those of the line's ids that a pause brought out early.
};

/// Adds the text of the selected lines, and the lines around them.
class line_printer final : public line_selector {
 public:
  line_printer(const writer_setting& setting, const line_selection& selection, bool& follows_group,
               const line_edits* edits)
      : line_selector{setting, selection},
        follows_group_{&follows_group},
        edits_{edits},
        head_{new_spool()} {}

  [[nodiscard]] bool has_enough() const override {
    return line_selector::has_enough() && after_ == 0;
  }

 private:
  [[nodiscard]] spool new_spool() const { return {path(), "a very long line"}; }

  void pass_lines(std::string_view lines, const newline_index& newlines) override {
    while (!lines.empty() && (selects_line() || after_ != 0 || is_joined(number())))
      end_line(take_line(lines));
    std::size_t skipped = lines.size();
    std::uint64_t line = edits_ == nullptr ? 0 : number() + newlines.count(lines);
    for (std::uint64_t kept = 0; kept < selection().before.value_or(0) && skipped != 0;) {
      skipped = lines.substr(0, skipped - 1).rfind('\n') + 1;
      if (!is_joined(--line)) ++kept;
    }
    skip_lines(newlines.count(lines.substr(0, skipped)));
    for (lines.remove_prefix(skipped); !lines.empty();) end_line(take_line(lines));
  }

  void begin_line(std::string_view bytes) override { head_.append(bytes); }

  [[nodiscard]] bool is_joined(std::uint64_t line) const {
    return edits_ != nullptr && edits_->contains(line) && !edits_->at(line);
  }

  void end_line(std::string_view rest) override {
    if (edits_ != nullptr && edits_->contains(number())) {
      head_.clear();
      const std::optional<std::string>& edit = edits_->at(number());
      if (!edit) return pass_joined_line();
      rest = *edit;
    }
    if (selects_line()) {
      after_ = selection().after.value_or(0);
    } else if (after_ != 0) {
      print_context(number(), head_, rest);
      --after_;
    } else if (selection().before.value_or(0) != 0) {
      if (before_.size() == *selection().before) before_.pop_front();
      before_.emplace_back(number(), std::exchange(head_, new_spool())).second.append(rest);
    }
    line_selector::end_line(rest);
    head_.clear();
  }

  /// It leaves no gap.
  void pass_joined_line() {
    if (last_printed_ != 0 && last_printed_ + 1 == number()) ++last_printed_;
    skip_lines(1);
  }

  void print_row(const std::uint32_t* id, std::string_view rest) override {
    if (selection().has_context()) print_before();
    print_head(id, ':');
    out().print(':');
    print_text(head_, rest);
    last_printed_ = number();
  }

  void print_before() {
    const std::uint64_t first = before_.empty() ? number() : before_.front().first;
    const bool leaves_gap = last_printed_ == 0 || first > last_printed_ + 1;
    if (std::exchange(*follows_group_, true) && leaves_gap) out().print("--\n");
    for (auto& [line, text] : before_) print_context(line, text, {});
    before_.clear();
  }

  void print_context(std::uint64_t line, spool& head, std::string_view rest) {
    out().print(path(), '-', line, '-');
    print_text(head, rest);
    last_printed_ = line;
  }

  void print_text(spool& head, std::string_view rest) const {
    if (!out().is_terminal()) {
      head.for_each_earlier_part([this](std::string_view text) { out().print(text); });
      return out().print(head.recent(), rest, '\n');
    }
    head.for_each_earlier_part(
        [this](std::string_view text) { out().print(printable(text, "\t")); });
    std::string text = std::string{head.recent()}.append(rest);
    if (text.ends_with('\r')) text.pop_back();
    out().print(printable(text, "\t"), '\n');
  }

  bool* follows_group_;
  const line_edits* edits_;
  spool head_;  // Of the current line, as far as earlier parts had it.
  /// The lines just before it, with their numbers, as far as they may become context.
  std::deque<std::pair<std::uint64_t, spool>> before_;
  std::uint64_t after_ = 0;  // The lines of context that are still due.
  std::uint64_t last_printed_ = 0;
};

}  // namespace

std::unique_ptr<match_writer> make_line_printer(const writer_setting& setting,
                                                const line_selection& selection,
                                                bool& follows_group, const line_edits* edits) {
  return std::make_unique<line_printer>(setting, selection, follows_group, edits);
}

std::unique_ptr<match_writer> make_line_rules_writer(const writer_setting& setting,
                                                     const line_selection& selection) {
  return std::make_unique<line_selector>(setting, selection);
}

std::unique_ptr<match_writer> make_line_counter(const line_selection& selection) {
  return std::make_unique<line_counter>(selection);
}

}  // namespace vyre::cli
