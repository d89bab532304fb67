// vyre as a contender: `find_all`, from text on the device to a sorted list on the device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include <vyre/scan.hpp>

#include "scan/contenders.hpp"

namespace vyre::bench {

template <class Backend>
class on_backend final : public contender {
 public:
  on_backend(std::span<const scan::rule> rules, scan::engine engine)
      : scanner_{backend_, scan::compile(rules), {.engine = engine}} {}

  void load(std::string text) override { text_ = to_device(backend_, text); }

  void scan() override {
    const buffer<scan::match> list = scanner_.find_all(text_);
    backend_.synchronize();
  }

  void visit(const match_visitor& visitor) override {
    constexpr std::size_t piece = std::size_t{1} << 20;
    const buffer<scan::match> list = scanner_.find_all(text_);
    std::pair<std::uint64_t, std::uint32_t> previous;
    for (std::size_t first = 0; first < list.size(); first += piece) {
      const auto some =
          to_host(backend_, list.view().subspan(first, std::min(piece, list.size() - first)));
      for (std::size_t index = 0; index < some.size(); ++index) {
        const std::pair current{some[index].end, some[index].id};
        if (first + index > 0 && current <= previous)
          throw std::runtime_error{"the list is not sorted"};
        visitor(current.first, current.second);
        previous = current;
      }
    }
  }

  [[nodiscard]] std::string label() const override {
    return std::to_string(scanner_.plan().size()) + " groups, " +
           std::to_string(scanner_.scratch_bytes() >> 20U) + " MiB of scratch";
  }

 private:
  Backend backend_;
  scan::scanner<Backend> scanner_;
  buffer<char> text_;
};

}  // namespace vyre::bench
