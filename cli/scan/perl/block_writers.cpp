#include "scan/perl/block_writers.hpp"

#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>

#include "json_text.hpp"
#include "printable.hpp"

namespace vyre::cli {
namespace {

/// Prints the same `prefix` for each match, and then calls `PrintRest(setting, block, match)`.
template <auto PrintRest>
class row_writer final : public block_writer {
 public:
  row_writer(const block_writer_setting& setting, std::string prefix)
      : setting_{setting}, prefix_{std::move(prefix)} {}

  void write(const matched_block& block) override {
    for (std::size_t match = 0; match < block.spans.size(); ++match) {
      setting_.out->print(prefix_);
      PrintRest(setting_, block, match);
    }
    count_ += block.spans.size();
  }

  std::uint64_t finish() override { return count_; }

 private:
  block_writer_setting setting_;
  std::string prefix_;
  std::uint64_t count_ = 0;
};

void print_offsets(const block_writer_setting& setting, const matched_block& block,
                   std::size_t match) {
  output& out = *setting.out;
  const auto print_span = [&](const auto& span) {
    out.print(block.origin.offset + span.start, '\t', block.origin.offset + span.end);
  };
  print_span(block.spans[match]);
  out.print('\t');
  setting.labels->print(out, setting.id_of(block.spans[match]));
  for (const scan::group_span group : block.groups_of(match)) {
    out.print('\t');
    group.took_part() ? print_span(group) : out.print("-\t-");
  }
  out.print('\n');
}

void print_json_groups(const block_writer_setting& setting, const matched_block& block,
                       std::size_t match) {
  output& out = *setting.out;
  const std::uint64_t offset = block.origin.offset;
  const scan::match_span& found = block.spans[match];
  setting.labels->print_json(out, setting.id_of(found));
  out.print(R"(,"start":)", offset + found.start, R"(,"end":)", offset + found.end, ',',
            json_text_field("text", block.text_of(match)), R"(,"groups":{)");
  std::string_view separator;
  auto group = block.groups_of(match).begin();
  for (const std::string& name : setting.matcher->group_names(found.id)) {
    const scan::group_span taken = *group++;
    if (name.empty()) continue;
    out.print(std::exchange(separator, ","));
    taken.took_part() ? out.print(json_text_field(name, block.between(taken.start, taken.end)))
                      : out.print('"', name, R"(":null)");
  }
  out.print("}}\n");
}

class block_counter final : public block_writer {
 public:
  explicit block_counter(std::span<std::uint64_t> by_rule) : by_rule_{by_rule} {}

  void write(const matched_block& block) override {
    for (std::uint32_t rule = 0; rule < block.counts.size(); ++rule) {
      if (block.counts[rule] != 0) counts_[rule] += block.counts[rule];
    }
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
    for (std::size_t match = 0; match < block.spans.size() && block.is_replaced(); ++match) {
      print(block.between(done, block.spans[match].start));
      print(block.text_of(match));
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
  return std::make_unique<row_writer<print_offsets>>(setting, setting.path_column());
}

std::unique_ptr<block_writer> make_jsonl_groups_writer(const block_writer_setting& setting) {
  return std::make_unique<row_writer<print_json_groups>>(setting, setting.json_head());
}

std::unique_ptr<block_writer> make_block_counter(std::span<std::uint64_t> by_rule) {
  return std::make_unique<block_counter>(by_rule);
}

std::unique_ptr<block_writer> make_passthru_writer(output& out) {
  return std::make_unique<passthru_writer>(out);
}

}  // namespace vyre::cli
