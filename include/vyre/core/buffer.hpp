// The owner of device memory. Its type names no backend, so neither do the results and resident
// tables that are built from it.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/memory_resource.hpp>
#include <vyre/core/span.hpp>

namespace vyre {

/// Asks for a buffer in pinned host memory.
struct pinned_host_t {};
inline constexpr pinned_host_t pinned_host;

/// Uninitialised elements from a backend's memory resource, aligned to `allocation_alignment` and
/// freed in stream order. A buffer may outlive its backend, but not the backend's stream.
template <class T>
class buffer {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= allocation_alignment);

 public:
  using value_type = T;

  buffer() noexcept = default;

  /// Throws errc::overflow, errc::out_of_budget or errc::out_of_memory. Does not synchronise.
  template <backend_handle Backend>
  buffer(const Backend& backend, std::size_t count) : buffer{backend.account(), count} {}

  /// Host memory that the device copies from at the bus's full rate, and that kernels can address.
  /// It is outside the resource and the budget, and slow to make and to free. No work on it may be
  /// under way when it is freed.
  template <backend_handle Backend>
  buffer(const Backend& backend, std::size_t count, pinned_host_t /*where*/)
      : buffer{backend.pinned_account(), count} {}

  buffer(buffer&& other) noexcept { swap(other); }

  buffer& operator=(buffer&& other) noexcept {
    buffer{std::move(other)}.swap(*this);
    return *this;
  }

  ~buffer() {
    if (account_ != nullptr) account_->deallocate(data_, size_ * sizeof(T));
  }

  [[nodiscard]] T* data() noexcept { return data_; }
  [[nodiscard]] const T* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] span<T> view() noexcept { return {data_, size_}; }
  [[nodiscard]] span<const T> view() const noexcept { return {data_, size_}; }

 private:
  buffer(const std::shared_ptr<detail::memory_account>& account, std::size_t count) : size_{count} {
    if (count == 0) return;
    account_ = account;
    data_ = static_cast<T*>(account_->allocate(detail::checked_mul(count, sizeof(T), "buffer")));
  }

  void swap(buffer& other) noexcept {
    account_.swap(other.account_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  std::shared_ptr<detail::memory_account> account_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A device copy of a contiguous host range, which the caller may destroy on return.
template <backend_handle Backend, class Range,
          class T = std::remove_cv_t<detail::element_of<const Range>>>
[[nodiscard]] buffer<T> to_device(const Backend& backend, const Range& host) {
  buffer<T> device{backend, std::size(host)};
  backend.copy_to_device(host, device.view());
  return device;
}

/// A host copy of a span or buffer in device memory. Synchronises once, unless it is empty.
template <backend_handle Backend, class Range,
          class T = std::remove_cv_t<detail::element_of<const Range>>>
[[nodiscard]] std::vector<T> to_host(const Backend& backend, const Range& device) {
  std::vector<T> host(std::size(device));
  backend.copy_to_host(span<const T>{device}, host);
  return host;
}

namespace detail {

/// The first `count` elements of a scratch buffer, which is replaced if it is too small. The old
/// one goes first, so that the two never weigh on the budget together.
template <backend_handle Backend, class T>
span<T> grow(const Backend& backend, buffer<T>& scratch, std::size_t count) {
  if (scratch.size() < count) {
    scratch = {};
    scratch = buffer<T>{backend, count};
  }
  return scratch.view().first(count);
}

/// Replaces `array` by one of `size` elements that begins with its first `used`.
template <backend_handle Backend, class T>
void enlarge(const Backend& backend, buffer<T>& array, std::size_t used, std::size_t size) {
  buffer<T> larger{backend, size};
  backend.copy_on_device(array.view().first(used), larger.view().first(used));
  array = std::move(larger);
}

}  // namespace detail
}  // namespace vyre
