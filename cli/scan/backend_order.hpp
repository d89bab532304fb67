// The backends of one `vyre scan`, each opened once and when it is first needed. The scanner and
// the matcher share them, and so their memory limit.
#pragma once

#include <functional>
#include <future>
#include <memory>

#include <vyre/runtime/any_backend.hpp>

namespace vyre::cli {

struct backend_order {
  std::shared_future<any_backend> first;
  std::shared_future<any_backend> second{};  ///< Valid if a GPU may take over from the CPU.

  /// For a `takeover`: what calls `make(backend)` with the second, unless that is no GPU.
  template <class Worker, class Make>
  [[nodiscard]] std::function<std::unique_ptr<Worker>()> on_second(const Make& make) const {
    if (!second.valid()) return nullptr;
    return [best = second, make] { return best.get().is_host ? nullptr : make(best.get()); };
  }
};

}  // namespace vyre::cli
