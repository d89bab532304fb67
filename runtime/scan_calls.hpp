// The scanner's classes take an `any_backend` as they take any other. These are their executors.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <vyre/parallel/for_each_index.hpp>
#include <vyre/runtime/detail/newlines.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

class scan_calls {
 public:
  virtual ~scan_calls() = default;

  [[nodiscard]] virtual std::unique_ptr<scan::detail::executor_base> make(
      scan::detail::executor_kind kind, const scan::program& rules,
      const scan::options& choices) const = 0;
  virtual void count_newlines(const char* text, span<std::uint32_t> counts) const = 0;
};

template <class Backend>
class calls_on<scan_calls, Backend> final : public scan_calls {
 public:
  explicit calls_on(Backend backend) : backend_{std::move(backend)} {}

  [[nodiscard]] std::unique_ptr<scan::detail::executor_base> make(
      scan::detail::executor_kind kind, const scan::program& rules,
      const scan::options& choices) const override {
    return scan::detail::make_prebuilt(kind, backend_, rules, choices);
  }

  void count_newlines(const char* text, span<std::uint32_t> counts) const override {
    backend_.launch(striding_grid(backend_, counts.size() * Backend::lanes),
                    count_newlines_by_tile{text, counts});
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
