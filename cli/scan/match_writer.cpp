#include "scan/match_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include <vyre/io/detail/encoding.hpp>

#include "printable.hpp"

namespace vyre::cli {
namespace {

class lines_writer final : public match_writer {
 public:
  lines_writer(output& out, std::string_view path, std::string_view text)
      : out_{&out}, path_{printable(path)}, text_{text}, line_end_{end_of_line(0)} {}

  void write(std::span<const scan::match> matches) override {
    for (const scan::match& match : matches) {
      // An empty match at offset 0 has no last byte, and goes to the first line.
      if (match.end > line_end_ + 1) {
        finish();
        move_to(match.end - 1);
      }
      const auto place = std::lower_bound(ids_.begin(), ids_.end(), match.id);
      if (place == ids_.end() || *place != match.id) ids_.insert(place, match.id);
    }
  }

  void finish() override {
    if (ids_.empty()) return;
    std::string_view line = text_.substr(line_start_, line_end_ - line_start_);
    std::string shown;
    if (out_->is_terminal()) {
      if (line.ends_with('\r')) line.remove_suffix(1);
      shown = printable(line, "\t");
      line = shown;
    }
    for (const std::uint32_t id : ids_) out_->print(path_, ':', number_, ':', id, ':', line, '\n');
    ids_.clear();
  }

 private:
  [[nodiscard]] std::size_t end_of_line(std::size_t start) const {
    return std::min(text_.find('\n', start), text_.size());
  }

  void move_to(std::size_t offset) {
    for (; line_end_ < offset; ++number_) {
      line_start_ = line_end_ + 1;
      line_end_ = end_of_line(line_start_);
    }
  }

  output* out_;
  std::string path_;
  std::string_view text_;
  std::uint64_t number_ = 1;
  std::size_t line_start_ = 0;
  std::size_t line_end_;            // At the line's newline, which belongs to it.
  std::vector<std::uint32_t> ids_;  // Those seen in this line, ascending.
};

class ends_writer final : public match_writer {
 public:
  ends_writer(output& out, std::string_view path)
      : out_{&out}, prefix_{path.empty() ? "" : printable(path) + '\t'} {}

  void write(std::span<const scan::match> matches) override {
    for (const scan::match& match : matches) out_->print(prefix_, match.end, '\t', match.id, '\n');
  }

 private:
  output* out_;
  std::string prefix_;
};

class jsonl_writer final : public match_writer {
 public:
  jsonl_writer(output& out, std::string_view path) : out_{&out} {
    using json = nlohmann::json;
    prefix_ = R"({"path":)" + json(path).dump(-1, ' ', false, json::error_handler_t::replace);
    // JSON has no way to write such a name, and the replacement characters lose its bytes.
    if (!io::detail::is_utf8(path)) {
      const std::vector<unsigned char> bytes(path.begin(), path.end());
      prefix_ += fmt::format(R"(,"path_hex":"{:02x}")", fmt::join(bytes, ""));
    }
    prefix_ += R"(,"id":)";
  }

  void write(std::span<const scan::match> matches) override {
    for (const scan::match& match : matches) {
      out_->print(prefix_, match.id, R"(,"end":)", match.end, "}\n");
    }
  }

 private:
  output* out_;
  std::string prefix_;
};

}  // namespace

std::unique_ptr<match_writer> make_lines_writer(output& out, std::string_view path,
                                                std::string_view text) {
  return std::make_unique<lines_writer>(out, path, text);
}

std::unique_ptr<match_writer> make_ends_writer(output& out, std::string_view path) {
  return std::make_unique<ends_writer>(out, path);
}

std::unique_ptr<match_writer> make_jsonl_writer(output& out, std::string_view path) {
  return std::make_unique<jsonl_writer>(out, path);
}

}  // namespace vyre::cli
