#include <vyre/core/detail/spelling.hpp>

namespace vyre::detail {
namespace {

/// Whether `a` becomes `b`, case aside, by `edits` insertions, deletions, replacements or swaps of
/// neighbours. The time is exponential in `edits`, and linear in the names.
bool within_edits(std::string_view a, std::string_view b, std::size_t edits) {
  if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
  while (!a.empty() && !b.empty() && ascii_lower(a[0]) == ascii_lower(b[0])) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return true;
  if (edits-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && ascii_lower(a[0]) == ascii_lower(b[1]) &&
                       ascii_lower(a[1]) == ascii_lower(b[0]);
  return within_edits(a.substr(1), b.substr(1), edits) || within_edits(a.substr(1), b, edits) ||
         within_edits(a, b.substr(1), edits) ||
         (swapped && within_edits(a.substr(2), b.substr(2), edits));
}

std::string quoted_list(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) text += (text.empty() ? "" : ", ") + in_quotes(name);
  return text;
}

}  // namespace

void append_hex_escape(char byte, std::string& out) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto code = static_cast<unsigned char>(byte);
  out += {'\\', 'x', digits[code / 16], digits[code % 16]};
}

void append_printable(std::string_view text, std::string& out, std::string_view kept) {
  while (!text.empty()) {
    std::string_view rest = text;
    std::uint32_t code = take_code_point(rest);
    if (code == not_utf8) {
      code = static_cast<unsigned char>(text[0]);
      rest = text.substr(1);
    }
    const bool escapes =
        (code < ' ' || (code >= 0x7F && code < 0xA0)) && kept.find(text[0]) == std::string::npos;
    for (; text.size() > rest.size(); text.remove_prefix(1)) {
      if (escapes) {
        append_hex_escape(text[0], out);
      } else {
        out += text[0];
      }
    }
  }
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::size_t kept = longest;
  while (kept < text.size() && kept + 3 > longest && !starts_character(text[kept])) --kept;
  std::string result{"'"};
  append_printable(text.substr(0, kept), result);
  return result.append(text.size() > kept ? "...'" : "'");
}

void close_spellings::consider(std::string_view known) {
  constexpr std::size_t suggested = 3;
  constexpr std::size_t listed = 8;
  // Containing the unknown name counts as one edit more than the most.
  const auto is_within = [&](std::size_t distance) {
    if (distance <= most_edits_) return within_edits(unknown_, known, distance);
    return within_edits(unknown_, known, most_edits_) ||
           (unknown_.size() >= 3 && known.find(unknown_) != std::string_view::npos);
  };
  if (first_.size() < listed) first_.push_back(known);
  ++considered_;
  const bool full = closest_.size() == suggested;
  if (full && best_ == 0) return;
  std::size_t distance = best_ - (full ? 1 : 0);
  if (!is_within(distance)) return;
  while (distance != 0 && is_within(distance - 1)) --distance;
  if (distance < best_) closest_.clear();
  best_ = distance;
  closest_.push_back(known);
}

std::string close_spellings::remedy() const {
  if (closest_.size() == 1) return "check the spelling; the closest is " + quoted_list(closest_);
  if (!closest_.empty()) return "check the spelling; the closest are " + quoted_list(closest_);
  if (first_.empty()) return "define it first, as there are none";
  const std::size_t others = considered_ - first_.size();
  return "use one of " + quoted_list(first_) +
         (others == 0 ? "" : " and " + std::to_string(others) + " more");
}

}  // namespace vyre::detail
