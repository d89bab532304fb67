// Scanners whose backend and policy are chosen at run time, and what their tests share.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/scan.hpp>

#include "regex/match_list.hpp"
#include "scan/tuned_backend.hpp"

namespace vyre::test {

struct plan_choice {
  scan::engine engine;
  scan::filter filter = scan::filter::off;
};

/// Each engine by itself, and the filter.
inline constexpr std::array<plan_choice, 8> every_plan{{{scan::engine::automatic, scan::filter::on},
                                                        {scan::engine::automatic},
                                                        {scan::engine::table},
                                                        {scan::engine::bit_parallel},
                                                        {scan::engine::thread_word},
                                                        {scan::engine::warp_word},
                                                        {scan::engine::multi_warp_word},
                                                        {scan::engine::lazy_dfa}}};

inline std::string describe(plan_choice choice) {
  return std::string{scan::name(choice.engine)} +
         (choice.filter == scan::filter::on ? ", filtered" : "");
}

using any_scanner = scan::scanner<tuned_backend>;
using any_stream = scan::stream<tuned_backend>;
using any_record_scanner = scan::record_scanner<tuned_backend>;

inline std::unique_ptr<any_stream> open_stream(any_scanner& owner) {
  return std::make_unique<any_stream>(owner);
}

/// Null for some backends and policies, to keep the build short.
inline std::unique_ptr<any_record_scanner> open_records(any_scanner& owner) {
  return owner.backend().scans_records ? std::make_unique<any_record_scanner>(owner) : nullptr;
}

template <class Backend>
std::unique_ptr<any_scanner> make_scanner(const Backend& backend, const scan::program& rules,
                                          scan::options choices = {},
                                          tuning policy = tuning::standard) {
  return std::make_unique<any_scanner>(tuned_backend{backend, policy}, rules, choices);
}

/// The same, or null if a rule is too large for the forced engine.
template <class Backend>
std::unique_ptr<any_scanner> make_scanner_if_it_fits(const Backend& backend,
                                                     const scan::program& rules,
                                                     scan::options choices, tuning policy) {
  try {
    return make_scanner(backend, rules, choices, policy);
  } catch (const error& refusal) {
    const bool may_refuse = choices.engine == scan::engine::table ||
                            choices.engine == scan::engine::thread_word ||
                            choices.engine == scan::engine::warp_word;
    if (!may_refuse || refusal.code() != errc::limit_exceeded) throw;
    return nullptr;
  }
}

template <class Backend>
match_list pairs_of(const Backend& backend, span<const scan::match> list) {
  match_list pairs;
  for (const scan::match& found : to_host(backend, list)) pairs.emplace_back(found.end, found.id);
  return pairs;
}

/// In the order of `program.ids()`.
inline std::vector<std::uint64_t> counts_by_id(const scan::program& program,
                                               const match_list& matches) {
  std::vector<std::uint64_t> counts;
  for (const std::uint32_t id : program.ids()) {
    counts.push_back(static_cast<std::uint64_t>(std::count_if(
        matches.begin(), matches.end(), [&](const auto& match) { return match.second == id; })));
  }
  return counts;
}

/// A text that begins `skew` bytes into its allocation and ends with it, so that a sanitizer sees
/// any read past its end.
class device_text {
 public:
  template <class Backend>
  device_text(const Backend& backend, std::string_view text, std::size_t skew = 0)
      : bytes_{to_device(backend, std::string(skew, 'a').append(text))}, skew_{skew} {}

  [[nodiscard]] char* data() { return bytes_.data() + skew_; }
  [[nodiscard]] const char* data() const { return bytes_.data() + skew_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size() - skew_; }

 private:
  buffer<char> bytes_;
  std::size_t skew_;
};

template <class Backend>
match_list matches_in(const Backend& backend, any_scanner& scanner, std::string_view text,
                      std::size_t skew = 0) {
  const device_text on_device{backend, text, skew};
  return pairs_of(backend, scanner.find_all(on_device).view());
}

}  // namespace vyre::test
