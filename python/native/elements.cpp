#include "elements.hpp"

#include <bit>

#include <vyre/core/error.hpp>
#include <vyre/runtime/detail/gpu_sharing.hpp>

#include "bindings.hpp"

namespace vyre::python {

std::optional<int> gpu_holding(device_kind kind, std::int64_t id, std::string_view place) {
  if (kind == device_kind::cpu || kind == device_kind::pinned) return std::nullopt;
  if (kind == device_kind::gpu || kind == device_kind::managed) return static_cast<int>(id);
  throw error{errc::unreachable_memory, place,
              "it is on a device of DLPack's type " + std::to_string(static_cast<int>(kind)),
              "move it to the CPU or to a CUDA device"};
}

std::string device_name(std::optional<int> gpu) {
  return gpu ? "cuda:" + std::to_string(*gpu) : "cpu";
}

void require_device(const any_backend& backend, std::optional<int> gpu, std::string_view place) {
  const std::optional<int> own = vyre::detail::gpu_ordinal(backend);
  if (!gpu || gpu == own) return;
  throw error{errc::unreachable_memory, place,
              "it is on " + device_name(gpu) + ", and the call runs on " + device_name(own),
              "move it there, or give device=\"" + device_name(gpu) + '"'};
}

storage::~storage() {
  if (!is_on_other_streams_ || !backend_ || !gpu) return;
  std::optional<without_gil> released;  // A consumer may let go of it on any thread.
  if (Py_IsInitialized() != 0 && PyGILState_Check() != 0) released.emplace();
  try {
    vyre::detail::wait_for_every_stream(*backend_);
  } catch (const error&) {
    return;  // A device that has failed runs nothing that could read it.
  }
}

std::shared_ptr<storage> elements::storage_on(const any_backend& backend,
                                              std::shared_ptr<const void> owner) {
  return std::make_shared<storage>(std::move(owner), vyre::detail::gpu_ordinal(backend), backend);
}

elements elements::foreign(std::shared_ptr<storage> memory, const void* data, std::uint64_t size,
                           element_type type, std::int64_t stride, std::string_view place) {
  if (size <= 1) stride = bytes_of(type);
  if (stride < 0) {
    throw error{errc::invalid_argument, place, "it is strided, and runs backwards",
                "pass a contiguous copy"};
  }
  if (size != 0 && (reinterpret_cast<std::uintptr_t>(data) | stride) % bytes_of(type) != 0) {
    throw error{errc::invalid_argument, place, "its elements are not aligned to their size",
                "pass a copy"};
  }
  return {std::move(memory),
          {static_cast<const std::byte*>(data), size, type, static_cast<std::uint64_t>(stride)}};
}

elements elements::slice(std::uint64_t first, std::uint64_t end) const {
  if (first > end || end > view.size) throw nb::index_error("the slice is out of range");
  elements part = *this;
  part.view.size = end - first;
  const bool has_bits = view.type == element_type::bit;
  part.view.data += has_bits ? (view.first_bit + first) / 8 : first * view.stride;
  part.view.first_bit = has_bits ? (view.first_bit + first) % 8 : 0;
  return part;
}

span<const std::byte> elements::bytes() const {
  if (view.size == 0) return {};
  return {view.data, view.type == element_type::bit
                         ? (view.first_bit + view.size + 7) / 8
                         : (view.size - 1) * view.stride + bytes_of(view.type)};
}

void refuse_type(std::string_view place, std::string_view type) {
  throw error{errc::invalid_argument, place, "its dtype is " + std::string{type},
              "pass text as uint8, and offsets or ids as int32 or int64"};
}

void refuse_dimensions(std::string_view place, int dimensions) {
  throw error{errc::invalid_argument, place, "it has " + std::to_string(dimensions) + " dimensions",
              "pass one with a single dimension"};
}

namespace {

const element_view& host_view(const elements& own) {
  if (own.memory->gpu) throw nb::value_error("the elements are on a GPU");
  return own.view;
}

nb::object value_at(const elements& own, std::uint64_t index) {
  const element_view& view = host_view(own);
  if (index >= view.size) throw nb::index_error();
  const std::int64_t value = view[index];
  if (view.type <= element_type::boolean) return nb::bool_(value != 0);
  if (view.type == element_type::float64) return nb::float_(std::bit_cast<double>(value));
  if (view.type == element_type::uint64) return nb::int_(static_cast<std::uint64_t>(value));
  return nb::int_(value);
}

/// Of offsets that are cut into pieces before any kernel has checked them.
std::optional<std::uint64_t> first_out_of_order(const elements& own, std::int64_t most) {
  const element_view& view = host_view(own);
  const without_gil released;
  std::int64_t least = 0;
  for (std::uint64_t index = 0; index < view.size; least = view[index++]) {
    if (view[index] < least || view[index] > most) return index;
  }
  return std::nullopt;
}

}  // namespace

void bind_elements(nb::module_& module) {
  nb::class_<elements>(module, "Elements")
      .def("__len__", [](const elements& own) { return own.view.size; })
      .def("__getitem__", value_at)
      .def_prop_ro("dtype", [](const elements& own) { return names_of(own.view.type).python; })
      .def_prop_ro("gpu", [](const elements& own) { return own.memory->gpu; })
      .def_prop_ro("is_contiguous", &elements::is_contiguous)
      .def("first_out_of_order", first_out_of_order)
      .def("slice", &elements::slice)
      .def("tobytes",
           [](const elements& own) { return nb::bytes{host_view(own).data, own.bytes().size()}; });
}

}  // namespace vyre::python
