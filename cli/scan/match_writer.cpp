#include "scan/match_writer.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <unordered_map>

#include "json_text.hpp"
#include "printable.hpp"

namespace vyre::cli {
namespace {

class offsets_writer final : public match_writer {
 public:
  explicit offsets_writer(const writer_setting& setting)
      : setting_{setting}, prefix_{setting.path_column()} {}

  void write(const scanned_part& part) override {
    output& out = *setting_.out;
    const std::uint64_t offset = setting_.origin.offset;
    const auto print_end = [&](const auto& found) {
      out.print(offset + found.end, '\t');
      setting_.labels->print(out, found.id);
      out.print('\n');
      ++count_;
    };
    for (const scan::match_span& found : part.spans) {
      out.print(prefix_, offset + found.start, '\t');
      print_end(found);
    }
    if (!part.spans.empty()) return;
    for (const scan::match& found : part.matches) {
      out.print(prefix_);
      print_end(found);
    }
  }

  std::uint64_t finish() override { return count_; }

 private:
  writer_setting setting_;
  std::string prefix_;
  std::uint64_t count_ = 0;
};

class jsonl_writer final : public match_writer {
 public:
  explicit jsonl_writer(const writer_setting& setting)
      : setting_{setting}, prefix_{setting.json_head()} {}

  void write(const scanned_part& part) override {
    output& out = *setting_.out;
    for (const scan::match& found : part.matches) {
      out.print(prefix_);
      setting_.labels->print_json(out, found.id);
      out.print(R"(,"end":)", setting_.origin.offset + found.end, "}\n");
    }
    count_ += part.matches.size();
  }

  std::uint64_t finish() override { return count_; }

 private:
  writer_setting setting_;
  std::string prefix_;
  std::uint64_t count_ = 0;
};

class rules_writer final : public match_writer {
 public:
  explicit rules_writer(const writer_setting& setting) : setting_{setting} {}

  void write(const scanned_part& part) override {
    for (const scan::match& found : part.matches) ids_.insert(found.id);
  }

  std::uint64_t finish() override {
    const std::string path = printable(setting_.path);
    for (const std::uint32_t id : ids_) {
      setting_.out->print(path, '\t');
      setting_.labels->print(*setting_.out, id);
      setting_.out->print('\n');
    }
    return ids_.size();
  }

 private:
  writer_setting setting_;
  std::set<std::uint32_t> ids_;
};

class match_counter final : public match_writer {
 public:
  match_counter(std::span<const std::uint32_t> ids, std::span<std::uint64_t> by_id)
      : ids_{ids}, by_id_{by_id} {}

  void write(const scanned_part& part) override {
    for (const scan::match& found : part.matches) ++counts_[found.id];
  }

  std::uint64_t finish() override {
    for (const auto& [id, count] : counts_) {
      by_id_[static_cast<std::size_t>(std::ranges::lower_bound(ids_, id) - ids_.begin())] += count;
    }
    return 0;  // They count when they are printed.
  }

 private:
  std::span<const std::uint32_t> ids_;
  std::span<std::uint64_t> by_id_;
  std::unordered_map<std::uint32_t, std::uint64_t> counts_;
};

}  // namespace

std::string writer_setting::path_column() const {
  return path.empty() ? "" : printable(path) + '\t';
}

std::string writer_setting::json_head() const {
  return '{' + json_text_field("path", path) + R"(,"id":)";
}

std::unique_ptr<match_writer> make_offsets_writer(const writer_setting& setting) {
  return std::make_unique<offsets_writer>(setting);
}

std::unique_ptr<match_writer> make_jsonl_writer(const writer_setting& setting) {
  return std::make_unique<jsonl_writer>(setting);
}

std::unique_ptr<match_writer> make_rules_writer(const writer_setting& setting) {
  return std::make_unique<rules_writer>(setting);
}

std::unique_ptr<match_writer> make_match_counter(std::span<const std::uint32_t> ids,
                                                 std::span<std::uint64_t> by_id) {
  return std::make_unique<match_counter>(ids, by_id);
}

}  // namespace vyre::cli
