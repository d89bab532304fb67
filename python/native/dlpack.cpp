// Elements from and to DLPack's tensors. The structs have the layouts of its version 1.3.
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <vyre/core/error.hpp>

#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

struct tensor {
  std::byte* data;
  device_kind device;
  std::int32_t device_id;
  std::int32_t dimensions;
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;
  std::int64_t* shape;
  std::int64_t* strides;  ///< In elements. It may be null if they are contiguous.
  std::uint64_t byte_offset;
};

struct unversioned_tensor {
  static constexpr const char* name = "dltensor";
  static constexpr const char* used_name = "used_dltensor";

  tensor contents;
  void* context;
  void (*release)(unversioned_tensor*);
};

struct versioned_tensor {
  static constexpr const char* name = "dltensor_versioned";
  static constexpr const char* used_name = "used_dltensor_versioned";
  static constexpr std::uint64_t is_copy = 2;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context;
  void (*release)(versioned_tensor*);
  std::uint64_t flags;
  tensor contents;
};

/// What a tensor's class may offer in C, to spare a call its Python methods.
struct exchange_table {
  static constexpr const char* name = "dlpack_exchange_api";

  std::uint32_t major;
  std::uint32_t minor;
  const void* earlier;
  const void* allocate;
  int (*take_unordered)(void* object, versioned_tensor** out);
  const void* give;
  const void* borrow;
  int (*current_stream)(device_kind device, std::int32_t device_id, void** out);
};

element_type type_of(const tensor& given, std::string_view place) {
  for (const type_names& each : all_types) {
    if (each.dlpack == given.code && 8 * bytes_of(each.type) == given.bits && given.lanes == 1)
      return each.type;
  }
  refuse_type(place, given.code == 2 ? "float" + std::to_string(given.bits)
                                     : "DLPack's code " + std::to_string(given.code));
}

template <class Managed>
elements adopt(Managed* managed, std::string_view place) {
  const std::shared_ptr<Managed> owner{managed, [](Managed* done) {
                                         if (done->release != nullptr) done->release(done);
                                       }};
  if constexpr (std::is_same_v<Managed, versioned_tensor>) {
    if (managed->major != 1) {
      throw error{errc::unsupported, place, "it has DLPack " + std::to_string(managed->major),
                  "convert it with a library that gives version 1"};
    }
  }
  const tensor& given = managed->contents;
  const std::optional<int> gpu = gpu_holding(given.device, given.device_id, place);
  const element_type type = type_of(given, place);
  if (given.dimensions != 1) refuse_dimensions(place, given.dimensions);
  return elements::foreign(std::make_shared<storage>(owner, gpu), given.data + given.byte_offset,
                           static_cast<std::uint64_t>(given.shape[0]), type,
                           (given.strides != nullptr ? given.strides[0] : 1) * bytes_of(type),
                           place);
}

template <class Managed>
elements from_capsule(nb::handle capsule, std::string_view place) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::name));
  if (managed == nullptr) throw nb::python_error{};
  PyCapsule_SetName(capsule.ptr(), Managed::used_name);
  return adopt(managed, place);
}

elements from_dlpack(nb::handle capsule, std::string_view place) {
  return PyCapsule_IsValid(capsule.ptr(), versioned_tensor::name) != 0
             ? from_capsule<versioned_tensor>(capsule, place)
             : from_capsule<unversioned_tensor>(capsule, place);
}

/// Nothing unless the producer works on the default stream, as vyre does.
std::optional<elements> from_exchange_table(nb::handle value, nb::handle capsule,
                                            std::string_view place) {
  if (PyCapsule_IsValid(capsule.ptr(), exchange_table::name) == 0) return std::nullopt;
  const auto& table = *static_cast<const exchange_table*>(
      PyCapsule_GetPointer(capsule.ptr(), exchange_table::name));
  if (table.major != 1) return std::nullopt;
  versioned_tensor* managed = nullptr;
  if (table.take_unordered(value.ptr(), &managed) != 0) throw nb::python_error{};
  elements taken = adopt(managed, place);
  void* stream = nullptr;
  if (taken.memory->gpu && table.current_stream(device_kind::gpu, *taken.memory->gpu, &stream) != 0)
    throw nb::python_error{};
  return stream == nullptr ? std::optional{std::move(taken)} : std::nullopt;
}

template <class Managed>
nb::object to_capsule(const elements& given, bool is_copy) {
  struct holder {
    Managed managed;
    elements kept;
    std::int64_t size;
    std::int64_t stride;
  };
  const element_view& view = given.view;
  const std::optional<int> gpu = given.memory->gpu;
  auto held = std::make_unique<holder>(holder{{}, given, static_cast<std::int64_t>(view.size), 1});
  held->managed.contents = {const_cast<std::byte*>(view.data),
                            gpu ? device_kind::gpu : device_kind::cpu,
                            gpu.value_or(0),
                            1,
                            names_of(view.type).dlpack,
                            static_cast<std::uint8_t>(8 * bytes_of(view.type)),
                            1,
                            &held->size,
                            &held->stride,
                            0};
  held->managed.context = held.get();
  held->managed.release = [](Managed* done) { delete static_cast<holder*>(done->context); };
  if constexpr (std::is_same_v<Managed, versioned_tensor>)
    held->managed.flags = is_copy ? Managed::is_copy : 0;
  PyObject* const capsule = PyCapsule_New(&held->managed, Managed::name, [](PyObject* dropped) {
    if (PyCapsule_IsValid(dropped, Managed::name) == 0) return;  // A consumer has taken it.
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(dropped, Managed::name));
    unused->release(unused);
  });
  if (capsule == nullptr) throw nb::python_error{};
  static_cast<void>(held.release());  // NOLINT(bugprone-unused-return-value)
  return nb::steal(capsule);
}

nb::object to_dlpack(const elements& given, bool is_versioned, bool is_copy,
                     bool is_for_another_stream) {
  if (is_for_another_stream) given.memory->wait_for_other_streams_before_freeing();
  return is_versioned ? to_capsule<versioned_tensor>(given, is_copy)
                      : to_capsule<unversioned_tensor>(given, is_copy);
}

}  // namespace

void bind_dlpack(nb::module_& module) {
  module.def("from_dlpack", from_dlpack);
  module.def("from_exchange_table", from_exchange_table);
  module.def("to_dlpack", to_dlpack);
}

}  // namespace vyre::python
