// Hyperscan in block mode as an oracle. Include it only where the build has found Hyperscan.
#pragma once

#include <hs/hs.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/scan/program.hpp>

#include "match_list.hpp"

namespace vyre::test {

/// A compiled database, for scanning several texts with the same rules.
class hyperscan_oracle {
 public:
  explicit hyperscan_oracle(std::span<const scan::rule> rules) {
    std::vector<const char*> patterns;
    std::vector<unsigned> flags;
    std::vector<unsigned> ids;
    for (const scan::rule& each : rules) {
      patterns.push_back(each.pattern.c_str());
      flags.push_back(flag_bits(each.flags));
      ids.push_back(each.id);
      if (each.flags.find('H') != std::string::npos) single_match_ids_.insert(each.id);
    }
    hs_database_t* database = nullptr;
    hs_compile_error_t* refusal = nullptr;
    if (hs_compile_multi(patterns.data(), flags.data(), ids.data(),
                         static_cast<unsigned>(ids.size()), HS_MODE_BLOCK, nullptr, &database,
                         &refusal) != HS_SUCCESS) {
      refusal_ = refusal->message;
      hs_free_compile_error(refusal);
      return;
    }
    database_.reset(database);
    hs_scratch_t* scratch = nullptr;
    check(hs_alloc_scratch(database, &scratch));
    scratch_.reset(scratch);
  }

  /// Hyperscan's message if it refused the rules, else empty.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  /// The matches, or nothing if Hyperscan refused the rules. With flag 8 the text must be valid.
  [[nodiscard]] std::optional<match_list> matches(std::string_view text) {
    if (!database_) return std::nullopt;
    match_list found;
    const auto record = [](unsigned id, auto /*start*/, auto end, unsigned /*flags*/, void* list) {
      static_cast<match_list*>(list)->emplace_back(end, id);
      return 0;
    };
    check(hs_scan(database_.get(), text.empty() ? "" : text.data(),
                  static_cast<unsigned>(text.size()), 0, scratch_.get(), record, &found));
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    std::set<std::uint32_t> seen;
    std::erase_if(found, [&](const auto& match) {
      return single_match_ids_.contains(match.second) && !seen.insert(match.second).second;
    });
    return found;
  }

 private:
  /// Flag H is applied afterwards, since Hyperscan does not promise that its one match is the
  /// first.
  static unsigned flag_bits(std::string_view letters) {
    unsigned bits = 0;
    for (const char letter : letters) {
      if (letter == 'i') bits |= HS_FLAG_CASELESS;
      if (letter == 's') bits |= HS_FLAG_DOTALL;
      if (letter == 'm') bits |= HS_FLAG_MULTILINE;
      if (letter == '8') bits |= HS_FLAG_UTF8;
      if (letter == 'V') bits |= HS_FLAG_ALLOWEMPTY;
    }
    return bits;
  }

  static void check(hs_error_t status) {
    if (status != HS_SUCCESS) throw std::runtime_error{"Hyperscan error " + std::to_string(status)};
  }

  std::unique_ptr<hs_database_t, decltype(&hs_free_database)> database_{nullptr, hs_free_database};
  std::unique_ptr<hs_scratch_t, decltype(&hs_free_scratch)> scratch_{nullptr, hs_free_scratch};
  std::set<std::uint32_t> single_match_ids_;
  std::string refusal_;
};

inline std::optional<match_list> hyperscan_matches(std::span<const scan::rule> rules,
                                                   std::string_view text) {
  return hyperscan_oracle{rules}.matches(text);
}

}  // namespace vyre::test
