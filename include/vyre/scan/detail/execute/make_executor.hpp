// A public class of the scanner is thin. Its kernels and their launches are behind an abstract
// *executor*, so a file that uses a prebuilt backend with the default policy compiles none of them.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan::detail {

/// `ends` and `perl_ends` are the scanner's, `codes` the transcoder's, and `matches` the matcher's.
enum class executor_kind : std::uint8_t {
  ends,
  records,
  starts,
  tokens,
  codes,
  matches,
  perl_ends
};

class executor_base {
 public:
  executor_base() = default;
  executor_base(const executor_base&) = delete;
  executor_base& operator=(const executor_base&) = delete;
  virtual ~executor_base() = default;
};

/// The base of an abstract executor, which `Device<Backend, Policy>` implements.
template <executor_kind Kind, template <class, class> class Device>
struct abstract_executor : executor_base {
  static constexpr executor_kind kind = Kind;
  template <class Backend, class Policy>
  using on = Device<Backend, Policy>;
};

/// The calling file compiles its kernels.
template <class Executor, class Backend, class Policy = default_policy<Backend>>
std::unique_ptr<Executor> compile_executor(const Backend& backend, const program& rules,
                                           const options& choices) {
  return std::make_unique<typename Executor::template on<Backend, Policy>>(backend, rules, choices);
}

/// Defined in runtime/prebuilt.hpp, for each backend that `is_prebuilt`.
template <class Backend>
std::unique_ptr<executor_base> make_prebuilt(executor_kind kind, const Backend& backend,
                                             const program& rules, const options& choices);

template <class Executor, class Backend, class Policy = default_policy<Backend>>
std::unique_ptr<Executor> make_executor(const Backend& backend, const program& rules,
                                        const options& choices = {}) {
  if constexpr (is_prebuilt<Backend> && std::is_same_v<Policy, default_policy<Backend>>) {
    return std::unique_ptr<Executor>{
        static_cast<Executor*>(make_prebuilt(Executor::kind, backend, rules, choices).release())};
  } else {
    return compile_executor<Executor, Backend, Policy>(backend, rules, choices);
  }
}

}  // namespace vyre::scan::detail
