// `any_scanner` over one backend: it brings the text to the device and the matches back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan.hpp>

#include "scan/any_scanner.hpp"

namespace vyre::cli {

/// Where the kernels read the text.
enum class text_home : std::uint8_t { host, device };

template <class Backend, text_home Home>
class backend_scanner final : public any_scanner {
 public:
  backend_scanner(const Backend& backend, const scan::program& rules, const scan::options& choices)
      : backend_{backend}, scanner_{backend, rules, choices} {}

  void find_all(std::string_view text, const match_sink& take) override {
    buffer<char> room{backend_, text.size()};
    const buffer<scan::match> list = scanner_.find_all(place(text, room));
    for (span<const scan::match> left = list.view(); !left.empty();) {
      piece_.resize(std::min(left.size(), piece_matches));
      backend_.copy_to_host(left.first(piece_.size()), piece_);
      take(piece_);
      left = left.subspan(piece_.size());
    }
  }

  std::vector<std::uint64_t> count_by_id(std::string_view text) override {
    buffer<char> room{backend_, text.size()};
    return to_host(backend_, scanner_.count_by_id(place(text, room)));
  }

  [[nodiscard]] std::span<const scan::group_summary> plan() const override {
    return scanner_.plan();
  }

  [[nodiscard]] backend_report report() const override { return report_on(backend_); }

 private:
  /// A mebibyte, which is still in the host's cache when it is formatted.
  static constexpr std::size_t piece_matches = std::size_t{1} << 16U;

  /// A text that stays on the host leaves `room` untouched, and so without pages. It is still what
  /// counts the text against the memory limit.
  scan::text_span place(std::string_view text, buffer<char>& room) const {
    if (Home == text_home::host) return text;
    backend_.copy_to_device(text, room.view());
    return room;
  }

  Backend backend_;
  scan::scanner<Backend> scanner_;
  std::vector<scan::match> piece_;
};

}  // namespace vyre::cli
