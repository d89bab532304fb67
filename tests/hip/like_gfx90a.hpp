// The backend of these tests: HIP's, or a CPU with the lanes and the shared memory of a gfx90a.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <type_traits>
#include <vector>

#include <vyre/backends/cpu/options.hpp>
#include <vyre/core/buffer.hpp>

#include "support/backends.hpp"

namespace vyre::test {

template <class Backend>
class EveryCall : public backend_test<Backend> {
 protected:
  void SetUp() override {
    backend_test<Backend>::SetUp();
    if constexpr (std::is_same_v<typename Backend::options, cpu_options>) {
      smaller_.emplace(cpu_options{.max_shared_bytes = (64U << 10U) - sizeof(vector16)});
    }
  }

  [[nodiscard]] const Backend& device() const { return smaller_ ? *smaller_ : this->backend(); }

  [[nodiscard]] buffer<std::uint32_t> words(std::initializer_list<std::uint32_t> values) const {
    return to_device(device(), std::vector(values));
  }

 private:
  std::optional<Backend> smaller_;
};
TYPED_TEST_SUITE(EveryCall, backends, backend_names);

}  // namespace vyre::test
