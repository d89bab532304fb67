#include <vyre/io/rule_list.hpp>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include <vyre/io/detail/encoding.hpp>

#include "io/rules/rules_file.hpp"

namespace vyre::io {
namespace {

std::string regex_for_literal(std::string_view text) {
  constexpr std::string_view special = "\\^$.|?*+()[]{}";
  std::string regex;
  for (const char byte : text) {
    if (special.find(byte) != std::string_view::npos) regex += '\\';
    regex += byte;
  }
  return regex;
}

/// Whether `pattern` has an escape from `\x80` to `\xff`, or one in octal. `\x{80}` is a character.
bool has_byte_escape(std::string_view pattern) {
  const auto is_high = [](std::string_view digits, std::size_t count, int base) {
    unsigned value = 0;
    digits = digits.substr(0, count);
    std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    return value >= 0x80 && value <= 0xFF;
  };
  for (std::size_t at = pattern.find('\\'); at != std::string_view::npos;
       at = pattern.find('\\', at + 2)) {
    const std::string_view rest = pattern.substr(at + 1);
    if (rest.starts_with('x') ? is_high(rest.substr(1), 2, 16) : is_high(rest, 3, 8)) return true;
    if (rest.starts_with('Q')) at = std::min(pattern.find("\\E", at), pattern.size());
  }
  return false;
}

}  // namespace

void rule_list::add_pattern(std::string_view pattern, std::string origin) {
  add_plain(pattern, std::move(origin));
  keep_names_apart();
}

void rule_list::add_file(std::string contents, std::string_view name) {
  const detail::rules_file file{std::move(contents), name, options_};
  const std::span<const detail::typed_line> lines = file.lines();
  // Before any line is parsed, so that a file far past the limit costs little more than its size.
  const std::size_t room = regex::limits::rules - std::min(rules_.size(), regex::limits::rules);
  if (lines.size() > room) {
    throw error{errc::limit_exceeded, file.origin(lines[room]),
                "there are more than " + std::to_string(regex::limits::rules) + " rules",
                "split them into several files, and scan with each in turn"};
  }
  // This reads every line, so nothing after it can fail.
  for (std::string& message : file.warnings()) warnings_.push_back(std::move(message));
  for (const detail::typed_line& line : lines) {
    if (!file.is_delimited()) {
      add_plain(line.text, file.origin(line));
      continue;
    }
    auto [parts, number, origin] = file.read_delimited(line);
    add({.id = number,
         .pattern = std::string{parts.regex},
         .flags = std::string{*parts.flags},
         .name = std::string{parts.is_named() ? parts.label : ""},
         .dialect = options_.bytes && !detail::is_utf8(parts.regex) ? scan::dialect::hyperscan
                                                                    : scan::dialect::rules_file,
         .by_line = options_.delimited_by_line},
        parts.label.empty() ? label::none
        : parts.is_named()  ? label::name
                            : label::number,
        std::move(origin));
  }
  keep_names_apart();
}

std::vector<std::string> rule_list::warnings() const {
  std::vector<bool> is_counted(counted_);
  for (const note& each : notes_) {
    if (each.written == label::none) is_counted[each.number] = true;
  }
  const auto shared = std::ranges::find_if(notes_, [&](const note& each) {
    return each.written == label::number && each.number < counted_ && is_counted[each.number];
  });
  std::vector<std::string> all = warnings_;
  if (shared != notes_.end()) {
    all.push_back(detail::warning(
        shared->origin, "rules without a number count from 0, so one of them shares this rule's id",
        "to tell their matches apart, number the rules from " + std::to_string(counted_)));
  }
  return all;
}

void rule_list::add_plain(std::string_view pattern, std::string origin) {
  const bool on_bytes = options_.bytes || (!options_.fixed_strings && has_byte_escape(pattern));
  add({.id = 0,
       .pattern = std::string{pattern},
       .flags = on_bytes ? "mV" : "m8V",
       .dialect = scan::dialect::ripgrep,
       .by_line = options_.plain_by_line},
      label::none, std::move(origin));
}

void rule_list::add(scan::rule rule, label written, std::string origin) {
  if (options_.fixed_strings) {
    rule.pattern = regex_for_literal(rule.pattern);
    std::erase(rule.flags, 'x');
  }
  if (options_.caseless) rule.flags += 'i';
  rule.extent = options_.extent;
  if (written != label::number) rule.id = counted_++;
  if (written == label::name) rule.id = numbers_by_name_.emplace(rule.name, rule.id).first->second;
  has_numbers_ = has_numbers_ || written == label::number;
  notes_.push_back({std::move(origin), written, rule.id});
  rules_.push_back(std::move(rule));
}

// A name's count may be another rule's number, and their matches must not merge.
void rule_list::keep_names_apart() {
  if (!has_numbers_ || numbers_by_name_.empty()) return;
  const auto key_of = [](const note& each) {
    return std::pair{each.number, each.written == label::name};
  };
  std::vector<std::pair<std::uint32_t, bool>> keys;
  std::ranges::transform(notes_, std::back_inserter(keys), key_of);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    const note& own = notes_[index];
    rules_[index].id =
        static_cast<std::uint32_t>(std::ranges::lower_bound(keys, key_of(own)) - keys.begin());
    if (own.written != label::name) rules_[index].name = std::to_string(own.number);
  }
}

}  // namespace vyre::io
