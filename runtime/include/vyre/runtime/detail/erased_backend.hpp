// What `any_backend` points to: a backend's calls as virtual functions over bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <vyre/core/backend.hpp>

namespace vyre::detail {

/// The base of an interface, whose objects are only ever held by pointer.
class interface {
 public:
  interface() = default;
  interface(const interface&) = delete;
  interface& operator=(const interface&) = delete;
  virtual ~interface() = default;
};

class erased_queue : public interface {
 public:
  virtual void copy(span<const std::byte> from, span<std::byte> to) = 0;
  virtual void wait() = 0;
};

class erased_backend : public interface {
 public:
  enum class copy_kind : std::uint8_t {
    to_device,
    to_device_async,
    to_host,
    to_host_async,
    on_device
  };

  virtual void synchronize() const = 0;
  virtual void fill(span<std::byte> memory, std::uint8_t byte) const = 0;
  virtual void copy(copy_kind kind, span<const std::byte> from, span<std::byte> to) const = 0;
  [[nodiscard]] virtual std::unique_ptr<erased_queue> make_queue() const = 0;
  [[nodiscard]] virtual bool reads_in_place(const void* host) const = 0;
  virtual void require_reachable(const void* data, std::size_t bytes,
                                 std::string_view what) const = 0;
  virtual void require_on_host(const void* data, std::size_t bytes,
                               std::string_view what) const = 0;
  [[nodiscard]] virtual telemetry counts() const = 0;
  virtual void count_plan(bool hit) const = 0;
  virtual void count_exchange(std::size_t bytes_to_device, std::size_t bytes_to_host) const = 0;
  virtual trace_range trace(const char* label) const = 0;

  // These never change in a backend's life.
  backend_traits traits;
  std::shared_ptr<memory_account> account;
  std::shared_ptr<memory_account> pinned_account;
};

template <class Backend>
class queue_model final : public erased_queue {
 public:
  explicit queue_model(const Backend& backend) : queue_{backend} {}

  void copy(span<const std::byte> from, span<std::byte> to) override {
    queue_.copy_to_device_async(from, to);
  }
  void wait() override { queue_.wait(); }

 private:
  typename Backend::copy_queue queue_;
};

template <class Backend>
class backend_model final : public erased_backend {
 public:
  explicit backend_model(const Backend& backend) : backend_{backend} {
    traits = backend.traits();
    account = backend.account();
    pinned_account = backend.pinned_account();
  }

  [[nodiscard]] const Backend& held() const noexcept { return backend_; }

  void synchronize() const override { backend_.synchronize(); }

  void fill(span<std::byte> memory, std::uint8_t byte) const override {
    backend_.fill_bytes(memory, byte);
  }

  void copy(copy_kind kind, span<const std::byte> from, span<std::byte> to) const override {
    switch (kind) {
      case copy_kind::to_device:
        return backend_.copy_to_device(from, to);
      case copy_kind::to_device_async:
        return backend_.copy_to_device_async(from, to);
      case copy_kind::to_host:
        return backend_.copy_to_host(from, to);
      case copy_kind::to_host_async:
        return backend_.copy_to_host_async(from, to);
      case copy_kind::on_device:
        return backend_.copy_on_device(from, to);
    }
  }

  [[nodiscard]] std::unique_ptr<erased_queue> make_queue() const override {
    return std::make_unique<queue_model<Backend>>(backend_);
  }

  [[nodiscard]] bool reads_in_place(const void* host) const override {
    return backend_.reads_in_place(host);
  }

  void require_reachable(const void* data, std::size_t bytes,
                         std::string_view what) const override {
    backend_.require_reachable(data, bytes, what);
  }

  void require_on_host(const void* data, std::size_t bytes, std::string_view what) const override {
    backend_.require_on_host(data, bytes, what);
  }

  [[nodiscard]] telemetry counts() const override { return backend_.telemetry(); }
  void count_plan(bool hit) const override { backend_.count_plan(hit); }

  void count_exchange(std::size_t bytes_to_device, std::size_t bytes_to_host) const override {
    backend_.count_exchange(bytes_to_device, bytes_to_host);
  }

  trace_range trace(const char* label) const override { return backend_.trace(label); }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
