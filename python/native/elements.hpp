// An array of numbers, on the host or on a GPU, that keeps its memory alive.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/runtime/detail/elements.hpp>

namespace vyre::python {

using vyre::detail::bytes_of;
using vyre::detail::element_type;
using vyre::detail::element_view;

/// How each protocol calls a type.
struct type_names {
  element_type type;
  std::string_view python;
  char arrow;
  std::uint8_t dlpack;
};

inline constexpr std::array<type_names, 11> all_types{{{element_type::bit, "bit", 'b', 0xFF},
                                                       {element_type::boolean, "bool", 0, 6},
                                                       {element_type::int8, "int8", 'c', 0},
                                                       {element_type::uint8, "uint8", 'C', 1},
                                                       {element_type::int16, "int16", 's', 0},
                                                       {element_type::uint16, "uint16", 'S', 1},
                                                       {element_type::int32, "int32", 'i', 0},
                                                       {element_type::uint32, "uint32", 'I', 1},
                                                       {element_type::int64, "int64", 'l', 0},
                                                       {element_type::uint64, "uint64", 'L', 1},
                                                       {element_type::float64, "float64", 'g', 2}}};

constexpr const type_names& names_of(element_type type) {
  return all_types[static_cast<std::size_t>(type)];
}

/// The device types that DLPack and Arrow share.
enum class device_kind : std::int32_t { none, cpu, gpu, pinned, managed = 13 };

/// The GPU that holds such memory, or nothing for the host. Throws at `place` for other devices.
[[nodiscard]] std::optional<int> gpu_holding(device_kind kind, std::int64_t id,
                                             std::string_view place);

[[nodiscard]] std::string device_name(std::optional<int> gpu);

/// Throws at `place` for memory on another GPU than the backend's.
void require_device(const any_backend& backend, std::optional<int> gpu, std::string_view place);

class storage {
 public:
  const std::optional<int> gpu;

  /// `backend` is given for memory that came from it.
  storage(std::shared_ptr<const void> owner, std::optional<int> place,
          std::optional<any_backend> backend = std::nullopt)
      : gpu{place}, owner_{std::move(owner)}, backend_{std::move(backend)} {}
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;
  ~storage();

  /// Its pool would hand it out again while another stream still reads it.
  void wait_for_other_streams_before_freeing() { is_on_other_streams_ = true; }

 private:
  std::shared_ptr<const void> owner_;
  std::optional<any_backend> backend_;
  std::atomic<bool> is_on_other_streams_ = false;
};

struct elements {
  std::shared_ptr<storage> memory;
  element_view view;

  /// Throws at `place` if they are not aligned, or run backwards.
  static elements foreign(std::shared_ptr<storage> memory, const void* data, std::uint64_t size,
                          element_type type, std::int64_t stride, std::string_view place);

  template <class T>
  static elements on_host(std::vector<T> values, element_type type) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    return of_array(std::make_shared<storage>(owner, std::nullopt), *owner, type);
  }

  /// For an array of structs it is the first member of each.
  template <class T>
  static elements own(const any_backend& backend, buffer<T> values, element_type type) {
    const auto owner = std::make_shared<const buffer<T>>(std::move(values));
    return own_part(backend, owner, owner->view(), type);
  }

  /// An array in the backend's memory, which `owner` keeps.
  template <class T>
  static elements own_part(const any_backend& backend, std::shared_ptr<const void> owner,
                           span<T> values, element_type type) {
    return of_array(storage_on(backend, std::move(owner)), values, type);
  }

  /// Another member of the same structs.
  [[nodiscard]] elements member(std::size_t offset, element_type type) const {
    return {memory, {view.size == 0 ? nullptr : view.data + offset, view.size, type, view.stride}};
  }

  [[nodiscard]] elements slice(std::uint64_t first, std::uint64_t end) const;

  [[nodiscard]] bool is_contiguous() const {
    return view.size <= 1 || view.stride == bytes_of(view.type);
  }

  /// From the first element to the end of the last.
  [[nodiscard]] span<const std::byte> bytes() const;

  /// The package has checked their type, layout and device.
  template <class T>
  [[nodiscard]] span<const T> as() const {
    return {reinterpret_cast<const T*>(view.data), view.size};
  }

 private:
  static std::shared_ptr<storage> storage_on(const any_backend& backend,
                                             std::shared_ptr<const void> owner);

  template <class Array>
  static elements of_array(std::shared_ptr<storage> memory, const Array& array, element_type type) {
    return {std::move(memory),
            {reinterpret_cast<const std::byte*>(array.data()), array.size(), type,
             sizeof(*array.data())}};
  }
};

/// A table's columns, in order.
using columns = std::vector<std::pair<std::string_view, elements>>;

/// A copy of a host array in the backend's memory.
template <class Range>
elements upload(const any_backend& backend, const Range& values, element_type type) {
  return elements::own(backend, to_device(backend, values), type);
}

[[noreturn]] void refuse_type(std::string_view place, std::string_view type);
[[noreturn]] void refuse_dimensions(std::string_view place, int dimensions);

}  // namespace vyre::python
