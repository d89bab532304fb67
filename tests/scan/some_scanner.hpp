// `any_scanner` over one backend and policy.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include <vyre/backends/cpu_reference.hpp>

#include "scan/any_scanner.hpp"

namespace vyre::test {

template <class Backend>
struct tiny_policy {
  using word = std::conditional_t<Backend::lanes == 32, std::uint64_t, std::uint32_t>;
  static constexpr unsigned lane_positions = 8 * sizeof(word);
  static constexpr unsigned multi_warp_warps = 2;
  static constexpr unsigned row_bytes = 16;
  static constexpr unsigned max_block_threads = 2 * Backend::lanes;
  static constexpr unsigned filter_grace_steps = 8;
};

// Records double a scanner's kernels, so a backend with many of those gets them for one policy.
template <class Backend, class Policy>
constexpr bool scans_records() {
  constexpr bool tiny = std::is_same_v<Policy, tiny_policy<Backend>>;
  if (is_simulated<Backend>) return tiny;
  return Backend::lanes == 1 || !tiny;
}

template <class Backend, class Policy>
class some_stream final : public any_stream {
 public:
  explicit some_stream(scan::scanner<Backend, Policy>& owner) : stream_{owner} {}

  buffer<scan::match> feed(scan::text_span piece) override { return stream_.feed(piece); }
  buffer<scan::match> feed(scan::detail::piece_with_headroom piece) override {
    return stream_.feed(piece);
  }
  buffer<scan::match> finish() override { return stream_.finish(); }
  std::uint64_t feed_count(scan::text_span piece, span<std::uint64_t> by_id) override {
    return stream_.feed_count(piece, by_id);
  }
  std::uint64_t feed_count(scan::detail::piece_with_headroom piece,
                           span<std::uint64_t> by_id) override {
    return stream_.feed_count(piece, by_id);
  }
  std::uint64_t finish_count(span<std::uint64_t> by_id) override {
    return stream_.finish_count(by_id);
  }
  void reset() override { stream_.reset(); }
  [[nodiscard]] std::uint64_t bytes_fed() const override { return stream_.bytes_fed(); }

 private:
  scan::stream<Backend, Policy> stream_;
};

template <class Backend, class Policy>
class some_record_scanner final : public any_record_scanner {
 public:
  explicit some_record_scanner(scan::scanner<Backend, Policy>& owner) : scanner_{owner} {}

  buffer<scan::record_match> find_all(const scan::column& records) override {
    return scanner_.find_all(records);
  }
  buffer<std::uint64_t> count_by_id(const scan::column& records) override {
    return scanner_.count_by_id(records);
  }
  buffer<std::int64_t> first_rules(const scan::column& records) override {
    return scanner_.first_rules(records);
  }

 private:
  scan::record_scanner<Backend, Policy> scanner_;
};

template <class Backend, class Policy>
class some_scanner final : public any_scanner {
 public:
  some_scanner(const Backend& backend, const scan::program& rules, scan::options choices)
      : scanner_{backend, rules, choices} {}

  buffer<scan::match> find_all(scan::text_span text) override { return scanner_.find_all(text); }
  std::uint64_t count(scan::text_span text) override { return scanner_.count(text); }
  buffer<std::uint64_t> count_by_id(scan::text_span text) override {
    return scanner_.count_by_id(text);
  }
  void reserve(std::uint64_t text_bytes) override { scanner_.reserve({text_bytes}); }
  void find_all_async(scan::text_span text, span<scan::match> list,
                      scan::scan_status* status) override {
    scanner_.find_all_async(text, list, status);
  }
  [[nodiscard]] std::span<const scan::group_summary> plan() const override {
    return scanner_.plan();
  }
  [[nodiscard]] std::uint64_t scratch_bytes() const override { return scanner_.scratch_bytes(); }
  std::unique_ptr<any_stream> open_stream() override {
    return std::make_unique<some_stream<Backend, Policy>>(scanner_);
  }
  std::unique_ptr<any_record_scanner> open_records() override {
    if constexpr (scans_records<Backend, Policy>()) {
      return std::make_unique<some_record_scanner<Backend, Policy>>(scanner_);
    } else {
      return nullptr;
    }
  }

 private:
  scan::scanner<Backend, Policy> scanner_;
};

template <class Backend>
std::unique_ptr<any_scanner> make_scanner_on(const Backend& backend, const scan::program& rules,
                                             scan::options choices, tuning policy) {
  // At 64 lanes one policy has to do, to keep the build short.
  if constexpr (Backend::lanes != 64) {
    if (policy == tuning::standard) {
      return std::make_unique<some_scanner<Backend, scan::default_policy<Backend>>>(backend, rules,
                                                                                    choices);
    }
  }
  return std::make_unique<some_scanner<Backend, tiny_policy<Backend>>>(backend, rules, choices);
}

// Every program has the reference, so cpu_scanners.cpp compiles it for them all.
extern template std::unique_ptr<any_scanner> make_scanner_on(const cpu_backend&,
                                                             const scan::program&, scan::options,
                                                             tuning);

}  // namespace vyre::test
