// PCRE2's global search, with none of its shortcuts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string_view>

#include <pcre2.h>

#include "matches/found.hpp"

namespace vyre::test {

class pcre2_oracle {
 public:
  /// With `every_way` it gives each end that backtracking could reach, once for a subject.
  enum class search : std::uint8_t { global, every_way };

  explicit pcre2_oracle(const scan::rule& rule, search kind = search::global)
      : id_{rule.id},
        utf8_{rule.flags.find('8') != std::string::npos},
        code_{compile(rule, kind), pcre2_code_free} {}

  [[nodiscard]] bool compiles() const { return code_ != nullptr; }

  /// `first` is added to each offset. Returns false if PCRE2 gives up.
  bool add_matches(std::string_view text, std::uint32_t record, std::size_t first,
                   perl_matches& out) const {
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data{
        pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free};
    const std::size_t* found = pcre2_get_ovector_pointer(data.get());
    const std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> context{
        pcre2_match_context_create(nullptr), pcre2_match_context_free};
    std::set<std::size_t> ends;
    pcre2_set_callout(context.get(), note_end, &ends);
    pcre2_set_match_limit(context.get(), 300'000);
    std::uint32_t options = 0;
    for (std::size_t from = 0; from <= text.size();) {
      // With the check, it hides the text that a nested lookbehind needs.
      const int set =
          pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from,
                      options | PCRE2_NO_UTF_CHECK, data.get(), context.get());
      for (const std::size_t end : ends) out.push_back({record, first, first + end, id_});
      if (set == PCRE2_ERROR_NOMATCH && options != 0) {
        do ++from;
        while (utf8_ && from < text.size() && (text[from] & 0xC0) == 0x80);
        options = 0;
        continue;
      }
      if (set < 0) return set == PCRE2_ERROR_NOMATCH;
      out.push_back({record, first + found[0], first + found[1], id_});
      for (std::uint32_t slot = 2; slot < 2 * pcre2_get_ovector_count(data.get()); ++slot) {
        const bool is_set =
            slot < 2 * static_cast<std::uint32_t>(set) && found[slot] != PCRE2_UNSET;
        out.back().groups.push_back(is_set ? static_cast<std::int64_t>(first + found[slot]) : -1);
      }
      from = found[1];
      options = found[0] == found[1] ? PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED : 0;
    }
    return true;
  }

 private:
  static int note_end(pcre2_callout_block* place, void* ends) {
    static_cast<std::set<std::size_t>*>(ends)->insert(place->current_position);
    return 1;  // Backtrack.
  }

  static pcre2_code* compile(scan::rule rule, search kind) {
    if (kind == search::every_way) rule.pattern = "(?:" + rule.pattern + ")(?C)";
    std::uint32_t options =
        PCRE2_NO_START_OPTIMIZE | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_DOTSTAR_ANCHOR;
    for (const auto& [letter, option] : {std::pair{'i', PCRE2_CASELESS},
                                         {'s', PCRE2_DOTALL},
                                         {'m', PCRE2_MULTILINE},
                                         {'8', PCRE2_UTF},
                                         {'W', PCRE2_UCP}}) {
      if (rule.flags.find(letter) != std::string::npos) options |= option;
    }
    int fault = 0;
    std::size_t place = 0;
    return pcre2_compile(reinterpret_cast<PCRE2_SPTR>(rule.pattern.data()), rule.pattern.size(),
                         options, &fault, &place, nullptr);
  }

  std::uint32_t id_;
  bool utf8_;
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code_;
};

}  // namespace vyre::test
