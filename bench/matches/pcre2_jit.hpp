// The peer of the matcher: PCRE2's JIT, with a global search for each rule.
#pragma once

#include <pcre2.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/scan/rule.hpp>

namespace vyre::bench {

/// No rule may match the empty string. Several threads may search at once.
class pcre2_jit {
 public:
  explicit pcre2_jit(std::span<const scan::rule> rules) : rules_{rules.begin(), rules.end()} {
    for (const scan::rule& rule : rules) codes_.emplace_back(compile(rule), pcre2_code_free);
  }

  /// Calls `visit(id, first, offsets)` with the ends of the match and its groups, which count from
  /// the offset `first`.
  template <class Visit>
  void search(std::string_view text, Visit visit) const {
    for (std::size_t index = 0; index < rules_.size(); ++index) {
      const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data{
          pcre2_match_data_create_from_pattern(codes_[index].get(), nullptr),
          pcre2_match_data_free};
      const std::span found{pcre2_get_ovector_pointer(data.get()),
                            std::size_t{2} * pcre2_get_ovector_count(data.get())};
      for (std::size_t first = 0, end = 0; first < text.size(); first = end + 1) {
        end = rules_[index].by_line ? std::min(text.find('\n', first), text.size()) : text.size();
        std::string_view subject = text.substr(first, end - first);
        if (end != text.size() && subject.ends_with('\r')) subject.remove_suffix(1);
        for (std::size_t from = 0; match(*codes_[index], subject, from, *data); from = found[1])
          visit(rules_[index].id, first, found);
      }
    }
  }

 private:
  static pcre2_code* compile(const scan::rule& rule) {
    std::uint32_t options = 0;
    for (const char letter : rule.flags) {
      options |= letter == 'i'   ? PCRE2_CASELESS
                 : letter == 's' ? PCRE2_DOTALL
                 : letter == 'm' ? PCRE2_MULTILINE
                 : letter == '8' ? PCRE2_UTF
                 : letter == 'W' ? PCRE2_UCP
                                 : 0;
    }
    int fault = 0;
    std::size_t place = 0;
    pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(rule.pattern.data()),
                                     rule.pattern.size(), options, &fault, &place, nullptr);
    if (code != nullptr && pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0) return code;
    pcre2_code_free(code);
    throw std::runtime_error{"PCRE2's JIT refuses rule " + std::to_string(rule.id)};
  }

  // A failure counts as no match, which the digests then show.
  static bool match(const pcre2_code& code, std::string_view subject, std::size_t from,
                    pcre2_match_data& data) {
    return pcre2_jit_match(&code, reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(),
                           from, 0, &data, nullptr) > 0;
  }

  std::vector<scan::rule> rules_;
  std::vector<std::shared_ptr<pcre2_code>> codes_;
};

}  // namespace vyre::bench
