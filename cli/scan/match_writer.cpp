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
#include "spool.hpp"

namespace vyre::cli {
namespace {

std::string path_column(std::string_view path) {
  return path.empty() ? "" : printable(path) + '\t';
}

/// A cursor follows the matches through the text, and prints a line when it passes its newline.
class lines_writer final : public match_writer {
 public:
  lines_writer(output& out, std::string_view path, std::uint64_t first_number)
      : out_{&out},
        path_{printable(path)},
        number_{first_number},
        line_{std::string{path}, "a very long line"} {}

  void write(const scanned_part& part) override {
    ahead_ = part.text;
    for (const scan::match& match : part.matches) {
      // An empty match at offset 0 has no last byte, and goes to the first line.
      advance_to(std::max<std::uint64_t>(match.end, 1) - 1);
      const auto place = std::lower_bound(ids_.begin(), ids_.end(), match.id);
      if (place == ids_.end() || *place != match.id) ids_.insert(place, match.id);
    }
    // A later match may have its last byte in the last two.
    advance_to(std::max<std::uint64_t>(cursor_ + unsettled_.size() + ahead_.size(), 2) - 2);
    unsettled_ += ahead_;
    ahead_ = {};
    if (const std::size_t end = unsettled_.find('\n'); part.paused && end != std::string::npos) {
      print_line(std::string_view{unsettled_}.substr(0, end));
      printed_ = ids_;
    }
  }

  void finish() override {
    advance_to(cursor_ + unsettled_.size());
    print_line({});
  }

 private:
  void advance_to(std::uint64_t offset) {
    if (offset <= cursor_) return;
    const std::string_view old = std::string_view{unsettled_}.substr(0, offset - cursor_);
    const std::string_view fresh = ahead_.substr(0, offset - cursor_ - old.size());
    pass(old);
    pass(fresh);
    unsettled_.erase(0, old.size());
    ahead_.remove_prefix(fresh.size());
    cursor_ = offset;
  }

  // Of the lines that these bytes end, only the first can have a match.
  void pass(std::string_view bytes) {
    if (const std::size_t first = bytes.find('\n'); first != std::string_view::npos) {
      print_line(bytes.substr(0, first));
      ids_.clear();
      printed_.clear();
      line_.clear();
      number_ += static_cast<std::uint64_t>(std::count(bytes.begin() + first, bytes.end(), '\n'));
      bytes.remove_prefix(bytes.rfind('\n') + 1);
    }
    line_.append(bytes);
  }

  /// `rest` is the line from the cursor on.
  void print_line(std::string_view rest) {
    std::string_view recent = line_.recent();
    std::string_view& last = rest.empty() ? recent : rest;
    if (out_->is_terminal() && last.ends_with('\r')) last.remove_suffix(1);
    const auto print = [this](std::string_view text) {
      out_->is_terminal() ? out_->print(printable(text, "\t")) : out_->print(text);
    };
    for (const std::uint32_t id : ids_) {
      if (std::binary_search(printed_.begin(), printed_.end(), id)) continue;
      out_->print(path_, ':', number_, ':', id, ':');
      line_.for_each_earlier_part(print);
      print(recent);
      print(rest);
      out_->print('\n');
    }
  }

  output* out_;
  std::string path_;
  std::uint64_t number_;
  std::uint64_t cursor_ = 0;
  spool line_;                          // Up to the cursor.
  std::string unsettled_;               // After the cursor, of earlier parts.
  std::string_view ahead_;              // After those, of this part.
  std::vector<std::uint32_t> ids_;      // Those seen in this line, ascending.
  std::vector<std::uint32_t> printed_;  // Those of them that a pause brought out early.
};

class ends_writer final : public match_writer {
 public:
  ends_writer(output& out, std::string_view path) : out_{&out}, prefix_{path_column(path)} {}

  void write(const scanned_part& part) override {
    for (const scan::match& match : part.matches)
      out_->print(prefix_, match.end, '\t', match.id, '\n');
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

  void write(const scanned_part& part) override {
    for (const scan::match& match : part.matches) {
      out_->print(prefix_, match.id, R"(,"end":)", match.end, "}\n");
    }
  }

 private:
  output* out_;
  std::string prefix_;
};

}  // namespace

std::unique_ptr<match_writer> make_lines_writer(output& out, std::string_view path,
                                                std::uint64_t first_number) {
  return std::make_unique<lines_writer>(out, path, first_number);
}

std::unique_ptr<match_writer> make_ends_writer(output& out, std::string_view path) {
  return std::make_unique<ends_writer>(out, path);
}

std::unique_ptr<match_writer> make_jsonl_writer(output& out, std::string_view path) {
  return std::make_unique<jsonl_writer>(out, path);
}

void write_spans(output& out, std::string_view path, std::span<const scan::match_span> spans) {
  const std::string prefix = path_column(path);
  for (const scan::match_span& each : spans) {
    out.print(prefix, each.start, '\t', each.end, '\t', each.id, '\n');
  }
}

}  // namespace vyre::cli
