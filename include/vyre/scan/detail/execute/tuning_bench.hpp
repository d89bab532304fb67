// What tuning needs of a backend: one scanner at a time, and a clock. The decisions are in src/.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/execute/executor.hpp>
#include <vyre/scan/text_span.hpp>
#include <vyre/scan/tune.hpp>

namespace vyre::scan::detail {

class tuning_bench {
 public:
  const program rules;
  const backend_traits traits;
  vyre::detail::kernel_footprint footprint{};  ///< Of the launches since `load`.

  /// Replaces the scanner.
  virtual const plan_facts& load(const options& choices) = 0;
  virtual std::uint64_t count(text_span text) = 0;
  /// The seconds that `find_all` takes. Adds its list to `digest`, unless that is null.
  virtual double time(text_span text, stable_hash* digest) = 0;
  /// `bytes` of copies of `text`.
  virtual buffer<char> repeat(text_span text, std::uint64_t bytes) = 0;

 protected:
  tuning_bench(const program& compiled, const backend_traits& device)
      : rules{compiled}, traits{device} {}
  ~tuning_bench() = default;
};

[[nodiscard]] tuning_report tune(tuning_bench&& bench, const options& current, text_span sample);

template <class Scanner, class Backend>
class device_bench final : public tuning_bench {
 public:
  device_bench(const Backend& backend, const program& compiled)
      : tuning_bench{compiled, backend.traits()}, backend_{backend} {}

  const plan_facts& load(const options& choices) override {
    footprint = {};
    scanner_.emplace(backend_, rules, choices).executor().report_launches_to(&footprint);
    return scanner_->executor().facts;
  }

  std::uint64_t count(text_span text) override { return scanner_->count(text); }

  double time(text_span text, stable_hash* digest) override {
    const auto start = std::chrono::steady_clock::now();
    const buffer<match> list = scanner_->find_all(text);
    backend_.synchronize();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    constexpr std::size_t piece_matches = std::size_t{1} << 16U;
    for (std::size_t first = 0; digest != nullptr && first < list.size(); first += piece_matches) {
      const span<const match> piece =
          list.view().subspan(first, min(piece_matches, list.size() - first));
      for (const match& found : to_host(backend_, piece)) digest->add({found.end, found.id});
    }
    return taken.count();
  }

  buffer<char> repeat(text_span text, std::uint64_t bytes) override {
    scanner_.reset();
    buffer<char> copies{backend_, bytes};
    span<const char> filled{static_cast<const char*>(text.data()), text.size()};
    for (std::size_t size = 0; size < bytes; filled = copies.view().first(size)) {
      const std::size_t more = min(filled.size(), bytes - size);
      backend_.copy_on_device(filled.first(more), copies.view().subspan(size, more));
      size += more;
    }
    return copies;
  }

 private:
  Backend backend_;
  std::optional<Scanner> scanner_;
};

}  // namespace vyre::scan::detail
