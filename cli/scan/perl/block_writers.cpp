#include "scan/perl/block_writers.hpp"

#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>

#include "json_text.hpp"
#include "printable.hpp"

namespace vyre::cli {
namespace {

/// Prints a line for each match, which starts with the same `prefix`.
class row_writer : public block_writer {
 public:
  row_writer(const block_writer_setting& setting, std::string prefix)
      : setting_{setting}, prefix_{std::move(prefix)} {}

  void write(const matched_block& block) final {
    for (std::size_t match = 0; match < block.spans.size(); ++match) {
      setting().out->print(prefix_);
      print_rest(*setting().out, block, match);
    }
    count_ += block.spans.size();
  }

  std::uint64_t finish() final { return count_; }

 protected:
  virtual void print_rest(output& out, const matched_block& block, std::size_t match) const = 0;

  [[nodiscard]] const block_writer_setting& setting() const { return setting_; }

 private:
  block_writer_setting setting_;
  std::string prefix_;
  std::uint64_t count_ = 0;
};

class matches_writer final : public row_writer {
 public:
  using row_writer::row_writer;

 private:
  void print_rest(output& out, const matched_block& block, std::size_t match) const override {
    const std::uint64_t offset = block.origin.offset;
    const scan::match_span& found = block.spans[match];
    out.print(offset + found.start, '\t', offset + found.end, '\t');
    setting().labels->print(out, setting().id_of(found));
    for (const scan::group_span group : block.groups_of(match)) {
      group.took_part() ? out.print('\t', offset + group.start, '\t', offset + group.end)
                        : out.print("\t-\t-");
    }
    out.print('\n');
  }
};

class jsonl_groups_writer final : public row_writer {
 public:
  using row_writer::row_writer;

 private:
  void print_rest(output& out, const matched_block& block, std::size_t match) const override {
    const std::uint64_t offset = block.origin.offset;
    const scan::match_span& found = block.spans[match];
    setting().labels->print_json(out, setting().id_of(found));
    out.print(R"(,"start":)", offset + found.start, R"(,"end":)", offset + found.end, ',',
              json_text_field("text", block.text_of(match)), R"(,"groups":{)");
    std::string_view separator;
    auto group = block.groups_of(match).begin();
    for (const std::string& name : setting().matcher->group_names(found.id)) {
      const scan::group_span taken = *group++;
      if (name.empty()) continue;
      out.print(std::exchange(separator, ","));
      taken.took_part() ? out.print(json_text_field(name, block.between(taken.start, taken.end)))
                        : out.print('"', name, R"(":null)");
    }
    out.print("}}\n");
  }
};

class block_counter final : public block_writer {
 public:
  explicit block_counter(std::span<std::uint64_t> by_rule) : by_rule_{by_rule} {}

  void write(const matched_block& block) override {
    counts_[0] += block.unlisted;
    for (const scan::match_span& found : block.spans) ++counts_[found.id];
  }

  std::uint64_t finish() override {
    for (const auto& [rule, count] : counts_) by_rule_[rule] += count;
    return 0;  // They count when they are printed.
  }

 private:
  std::span<std::uint64_t> by_rule_;
  std::unordered_map<std::uint32_t, std::uint64_t> counts_;
};

class passthru_writer final : public block_writer {
 public:
  explicit passthru_writer(output& out) : out_{&out} {}

  void write(const matched_block& block) override {
    std::uint64_t done = 0;
    for (std::size_t match = 0; match < block.spans.size() && !block.replacements.empty();
         ++match) {
      print(block.between(done, block.spans[match].start));
      print(block.replacements[match]);
      done = block.spans[match].end;
    }
    print(block.text.substr(done));
    count_ += block.spans.size();
  }

  std::uint64_t finish() override { return count_; }

 private:
  void print(std::string_view text) const {
    if (!out_->is_terminal()) return out_->print(text);
    for (std::size_t crlf = 0; crlf != std::string_view::npos; text.remove_prefix(crlf + 1)) {
      crlf = text.find("\r\n");
      out_->print(printable(text.substr(0, crlf), "\t\n"));
    }
  }

  output* out_;
  std::uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<block_writer> make_matches_writer(const block_writer_setting& setting) {
  return std::make_unique<matches_writer>(setting, setting.path_column());
}

std::unique_ptr<block_writer> make_jsonl_groups_writer(const block_writer_setting& setting) {
  return std::make_unique<jsonl_groups_writer>(setting, setting.json_head());
}

std::unique_ptr<block_writer> make_block_counter(std::span<std::uint64_t> by_rule) {
  return std::make_unique<block_counter>(by_rule);
}

std::unique_ptr<block_writer> make_passthru_writer(output& out) {
  return std::make_unique<passthru_writer>(out);
}

}  // namespace vyre::cli
