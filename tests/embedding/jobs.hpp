// Small jobs that between them make the main calls of every part, for tests that run them all under
// some condition. The parts' own tests show that the answers are right on a plain backend.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>

namespace vyre::test {

/// All that a job found, as numbers on the host.
struct answer {
  std::vector<std::uint64_t> numbers;

  template <class... Number>
  void add(Number... each) {
    (numbers.push_back(static_cast<std::uint64_t>(each)), ...);
  }

  template <class Backend, class Array>
  void add_array(const Backend& backend, const Array& on_device) {
    for (const auto each : to_host(backend, on_device)) add(each);
  }

  friend bool operator==(const answer&, const answer&) = default;
};

/// The object in `kept`, which is made if it is not there yet. A job makes its objects this way, so
/// that their construction is part of it, and a second run meets them as the first left them.
template <class T, class... Arguments>
T& once(std::optional<T>& kept, Arguments&&... arguments) {
  return kept ? *kept : kept.emplace(std::forward<Arguments>(arguments)...);
}

template <class Backend>
struct job {
  const char* name;
  std::function<answer()> (*start)(const Backend& backend);
};

/// `Job` is an aggregate that begins with its backend.
template <template <class> class Job, class Backend>
std::function<answer()> start(const Backend& backend) {
  return
      [state = std::shared_ptr<Job<Backend>>{new Job<Backend>{backend}}] { return state->run(); };
}

}  // namespace vyre::test
