// The include graph by the plainest means, sharing nothing with the pipeline: each file is read on
// its own, a character at a time, and names are looked up in a map.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vyre::test {

/// From a file's name to its text.
using file_map = std::map<std::string, std::string>;

class naive_preprocessor {
 public:
  explicit naive_preprocessor(std::string_view file) {
    if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
    while (!file.empty()) {
      const std::size_t splice = file.starts_with("\\\n") ? 2 : file.starts_with("\\\r\n") ? 3 : 0;
      if (splice == 0) text_ += file.front();
      file.remove_prefix(std::max<std::size_t>(splice, 1));
    }
  }

  /// Each name with its opening delimiter.
  std::vector<std::string> includes() {
    std::vector<std::string> names;
    std::vector<std::string_view> line;
    while (skip_space()) {
      if (line.size() == 2 && line[0] == "#" && line[1] == "include" && (sees("\"") || sees("<"))) {
        const std::size_t end = text_.find_first_of(sees("<") ? ">\n" : "\"\n", at_ + 1);
        if (end != std::string::npos && text_[end] != '\n')
          names.push_back(text_.substr(at_, end - at_));
      }
      const std::size_t start = at_;
      skip_token();
      line.push_back(std::string_view{text_}.substr(start, at_ - start));
      if (line.back() == "\n") line.clear();
    }
    return names;
  }

 private:
  [[nodiscard]] bool sees(std::string_view next) const {
    return text_.compare(at_, next.size(), next) == 0;
  }
  [[nodiscard]] int peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? static_cast<unsigned char>(text_[at_ + ahead]) : 0;
  }
  static bool is_word(int c) { return std::isalnum(c) != 0 || c == '_'; }

  void skip_past(std::string_view closing, std::size_t opening_size) {
    const std::size_t found = text_.find(closing, at_ + opening_size);
    at_ = found == std::string::npos ? text_.size() : found + closing.size();
  }

  /// Returns whether a token follows.
  bool skip_space() {
    while (at_ < text_.size()) {
      if (sees("/*")) {
        skip_past("*/", 2);
      } else if (sees("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (std::isspace(peek()) != 0 && !sees("\n")) {
        ++at_;
      } else {
        return true;
      }
    }
    return false;
  }

  void skip_token() {
    for (const std::string_view raw : {"R\"(", "uR\"(", "UR\"(", "LR\"(", "u8R\"("}) {
      if (sees(raw)) return skip_past(")\"", raw.size());
    }
    const int first = peek();
    ++at_;
    if (first == '"' || first == '\'') {
      while (peek() != 0 && peek() != '\n' && peek() != first)
        at_ += peek() == '\\' && peek(1) != '\n' && peek(1) != 0 ? 2 : 1;
      if (peek() == first) ++at_;
    } else if (std::isdigit(first) != 0 || (first == '.' && std::isdigit(peek()) != 0)) {
      while (is_word(peek()) || peek() == '.' || (peek() == '\'' && is_word(peek(1)))) {
        const bool is_exponent = std::tolower(peek()) == 'e' || std::tolower(peek()) == 'p';
        at_ += peek() == '\'' || (is_exponent && (peek(1) == '+' || peek(1) == '-')) ? 2 : 1;
      }
    } else if (is_word(first)) {
      while (is_word(peek())) ++at_;
    }
  }

  std::string text_;
  std::size_t at_ = 0;
};

struct naive_includes {
  /// For each file, what each of its directives names, or "" if that is not in the tree.
  std::map<std::string, std::vector<std::string>> included;

  naive_includes(const file_map& files, const std::vector<std::string>& roots) {
    for (const auto& [name, text] : files) {
      std::vector<std::string>& targets = included[name];
      for (const std::string& spelled : naive_preprocessor{text}.includes()) {
        std::vector<std::filesystem::path> folders(roots.begin(), roots.end());
        if (spelled[0] == '"')
          folders.insert(folders.begin(), std::filesystem::path{name}.parent_path());
        std::string& target = targets.emplace_back();
        for (const std::filesystem::path& folder : folders) {
          const std::string place =
              (folder / spelled.substr(1)).lexically_normal().generic_string();
          if (target.empty() && files.contains(place)) target = place;
        }
      }
    }
  }

  /// For each file that reaches `header`, the first of its includes that is nearer to it.
  [[nodiscard]] std::map<std::string, std::string> reached_by_change(
      const std::string& header) const {
    std::map<std::string, std::vector<std::string>> includers;
    for (const auto& [name, targets] : included) {
      for (const std::string& target : targets) includers[target].push_back(name);
    }
    std::map<std::string, int> depths{{header, 0}};
    std::map<std::string, std::string> through;
    for (std::deque<std::string> queue{header}; !queue.empty(); queue.pop_front()) {
      const int depth = depths[queue.front()];
      for (const std::string& name : includers[queue.front()]) {
        if (!depths.emplace(name, depth + 1).second) continue;
        queue.push_back(name);
        through[name] = *std::ranges::find_if(included.at(name), [&](const std::string& target) {
          return depths.contains(target) && depths[target] == depth;
        });
      }
    }
    return through;
  }
};

}  // namespace vyre::test
