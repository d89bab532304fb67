// Owns device copies of the host's tables, whatever their types.
#pragma once

#include <cstddef>

#include <vyre/core/buffer.hpp>
#include <vyre/core/lean_vector.hpp>

namespace vyre::scan::detail {

class table_store {
 public:
  template <class Backend, class T>
  const T* keep(const Backend& backend, const vyre::detail::lean_vector<T>& table) {
    return reinterpret_cast<const T*>(keep_bytes(backend, table.data(), table.size() * sizeof(T)));
  }

 private:
  template <class Backend>
  const std::byte* keep_bytes(const Backend& backend, const void* table, std::size_t bytes) {
    tables_.push_back(
        to_device(backend, span<const std::byte>{static_cast<const std::byte*>(table), bytes}));
    return tables_.back().data();
  }

  vyre::detail::lean_vector<buffer<std::byte>> tables_;
};

}  // namespace vyre::scan::detail
