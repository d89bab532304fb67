// A backend whose type is known only at run time. It can do all that launches no kernel, so a file
// that a host compiler builds can hold and copy a GPU's buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/core/basic_backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/runtime/detail/erased_backend.hpp>

namespace vyre {

/// A `backend_handle` that shares the stream, the budget and the telemetry of the backend that it
/// was made from. Each member does what that backend's does.
class any_backend {
  using totals = vyre::telemetry;
  using copy_kind = detail::erased_backend::copy_kind;

  template <class T>
  using source = std::type_identity_t<span<const T>>;
  template <class T>
  using destination = span<std::remove_const_t<T>>;

 public:
  class copy_queue {
   public:
    explicit copy_queue(const any_backend& backend) : queue_{backend.erased_->make_queue()} {}

    template <class T>
    void copy_to_device_async(source<T> from, span<T> to) {
      if (detail::nothing_to_copy(from.size(), to.size())) return;
      queue_->copy(bytes_of(from), bytes_of(to));
    }

    void wait() { queue_->wait(); }

   private:
    std::unique_ptr<detail::erased_queue> queue_;
  };

  // The first test keeps the copy of this class, or of one that is made from it, from asking
  // whether that is a backend, which asks for a copy.
  template <class Backend>
    requires(requires { Backend::lanes; } && backend<Backend>)
  any_backend(const Backend& backend)
      : name{Backend::name},
        is_host{Backend::is_host},
        erased_{std::make_shared<detail::backend_model<Backend>>(backend)} {}

  // Copies only: a handle that had been moved from would be null.
  any_backend(const any_backend&) = default;
  any_backend& operator=(const any_backend&) = default;
  ~any_backend() = default;

  /// The backend inside if it is a `Backend`, and otherwise null. It lives as long as any copy of
  /// this handle.
  template <backend Backend>
  [[nodiscard]] const Backend* target() const noexcept {
    const auto* model = dynamic_cast<const detail::backend_model<Backend>*>(erased_.get());
    return model != nullptr ? &model->held() : nullptr;
  }

  [[nodiscard]] const backend_traits& traits() const noexcept { return erased_->traits; }
  void synchronize() const { erased_->synchronize(); }

  template <class T>
  void fill_bytes(span<T> memory, std::uint8_t byte) const {
    erased_->fill(bytes_of(memory), byte);
  }

  template <class T>
  void copy_to_device(source<T> from, span<T> to) const {
    copy(copy_kind::to_device, from, to);
  }

  template <class T>
  void copy_to_device_async(source<T> from, span<T> to) const {
    copy(copy_kind::to_device_async, from, to);
  }

  template <class T>
  void copy_to_host(span<T> from, destination<T> to) const {
    copy(copy_kind::to_host, from, to);
  }

  template <class T>
  void copy_to_host_async(span<T> from, destination<T> to) const {
    copy(copy_kind::to_host_async, from, to);
  }

  template <class T>
  void copy_on_device(source<T> from, span<T> to) const {
    copy(copy_kind::on_device, from, to);
  }

  [[nodiscard]] bool reads_in_place(const void* host) const {
    return erased_->reads_in_place(host);
  }

  void require_reachable(const void* data, std::size_t bytes, std::string_view what) const {
    erased_->require_reachable(data, bytes, what);
  }

  void require_on_host(const void* data, std::size_t bytes, std::string_view what) const {
    erased_->require_on_host(data, bytes, what);
  }

  [[nodiscard]] std::shared_ptr<memory_resource> resource() const { return account()->resource(); }
  [[nodiscard]] std::uint64_t budget() const noexcept { return account()->budget(); }
  [[nodiscard]] std::uint64_t bytes_in_use() const noexcept { return account()->in_use(); }
  [[nodiscard]] std::uint64_t peak_bytes() const noexcept { return account()->peak(); }
  void reset_peak_bytes() const noexcept { account()->reset_peak(); }

  [[nodiscard]] totals telemetry() const { return erased_->counts(); }
  void count_plan(bool hit) const { erased_->count_plan(hit); }

  void count_exchange(std::size_t bytes_to_device, std::size_t bytes_to_host) const {
    erased_->count_exchange(bytes_to_device, bytes_to_host);
  }

  trace_range trace(const char* label) const { return erased_->trace(label); }

  [[nodiscard]] const std::shared_ptr<detail::memory_account>& account() const noexcept {
    return erased_->account;
  }

  [[nodiscard]] const std::shared_ptr<detail::memory_account>& pinned_account() const noexcept {
    return erased_->pinned_account;
  }

  // Data, so that `backend.name` reads them here as it reads a concrete backend's constants.
  std::string_view name;
  bool is_host;

 private:
  template <class T,
            class Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>>
  static span<Byte> bytes_of(span<T> memory) {
    return {reinterpret_cast<Byte*>(memory.data()), memory.size_bytes()};
  }

  template <class From, class To>
  void copy(copy_kind kind, span<From> from, span<To> to) const {
    if (detail::nothing_to_copy(from.size(), to.size())) return;
    erased_->copy(kind, bytes_of(from), bytes_of(to));
  }

  std::shared_ptr<const detail::erased_backend> erased_;
};

static_assert(backend_handle<any_backend>);

template <>
inline constexpr bool is_prebuilt<any_backend> = true;

}  // namespace vyre
