// A scanner of any backend and policy behind one interface. Instantiating a scanner is slow, so a
// test program does it in one file.
#pragma once

#include <algorithm>
#include <any>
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
#include "support/effort.hpp"

namespace vyre::test {

enum class tuning : std::uint8_t {
  standard,
  /// Rows of 16 bytes, small blocks and the other lane word, so that small inputs reach every path.
  tiny,
};

struct plan_choice {
  scan::engine engine;
  scan::filter filter = scan::filter::off;
};

/// Each engine by itself, and the filter.
inline constexpr std::array<plan_choice, 7> every_plan{{{scan::engine::automatic, scan::filter::on},
                                                        {scan::engine::automatic},
                                                        {scan::engine::table},
                                                        {scan::engine::bit_parallel},
                                                        {scan::engine::thread_word},
                                                        {scan::engine::warp_word},
                                                        {scan::engine::multi_warp_word}}};

inline std::string describe(plan_choice choice) {
  return std::string{scan::name(choice.engine)} +
         (choice.filter == scan::filter::on ? ", filtered" : "");
}

class any_stream {
 public:
  virtual ~any_stream() = default;

  virtual buffer<scan::match> feed(scan::text_span piece) = 0;
  virtual buffer<scan::match> feed(scan::detail::piece_with_headroom piece) = 0;
  virtual buffer<scan::match> finish() = 0;
  virtual std::uint64_t feed_count(scan::text_span piece, span<std::uint64_t> by_id) = 0;
  virtual std::uint64_t feed_count(scan::detail::piece_with_headroom piece,
                                   span<std::uint64_t> by_id) = 0;
  virtual std::uint64_t finish_count(span<std::uint64_t> by_id) = 0;
  virtual void reset() = 0;
  [[nodiscard]] virtual std::uint64_t bytes_fed() const = 0;
};

class any_record_scanner {
 public:
  virtual ~any_record_scanner() = default;

  virtual buffer<scan::record_match> find_all(const scan::column& records) = 0;
  virtual buffer<std::uint64_t> count_by_id(const scan::column& records) = 0;
  virtual buffer<std::int64_t> first_rules(const scan::column& records) = 0;
};

class any_scanner {
 public:
  virtual ~any_scanner() = default;

  virtual buffer<scan::match> find_all(scan::text_span text) = 0;
  virtual std::uint64_t count(scan::text_span text) = 0;
  virtual buffer<std::uint64_t> count_by_id(scan::text_span text) = 0;
  virtual void reserve(std::uint64_t text_bytes) = 0;
  virtual void find_all_async(scan::text_span text, span<scan::match> list,
                              scan::scan_status* status) = 0;
  [[nodiscard]] virtual std::span<const scan::group_summary> plan() const = 0;
  [[nodiscard]] virtual std::uint64_t scratch_bytes() const = 0;
  virtual std::unique_ptr<any_stream> open_stream() = 0;
  /// Null for some backends and policies, to keep the build short.
  virtual std::unique_ptr<any_record_scanner> open_records() = 0;
};

/// `backend` holds one of the program's backends, or the one-lane CPU backend.
std::unique_ptr<any_scanner> make_scanner(const std::any& backend, const scan::program& rules,
                                          scan::options choices = {},
                                          tuning policy = tuning::standard);

/// The same, or null if a rule is too large for the forced engine.
inline std::unique_ptr<any_scanner> make_scanner_if_it_fits(const std::any& backend,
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
