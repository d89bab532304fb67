// A backend, with the calls that move elements to it, from it, and into another shape.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/runtime/detail/gpu_sharing.hpp>
#include <vyre/runtime/open_backend.hpp>

#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

using vyre::detail::selection;

/// The values, rows, mask and addend of a `selection`.
using part = std::tuple<elements, std::optional<elements>, std::optional<elements>, std::int64_t>;

selection selection_of(const part& given) {
  const auto& [values, rows, mask, addend] = given;
  if (rows && rows->view.size == 0) return {};
  return {values.view, rows ? rows->view : element_view{}, mask ? mask->view : element_view{},
          addend};
}

elements join(const any_backend& backend, const std::vector<part>& parts, std::string_view name) {
  const auto* const type = std::ranges::find(all_types, name, &type_names::python);
  if (type == all_types.end() || (type->type == element_type::bit && parts.size() != 1))
    throw nb::value_error("no such type, or several parts of bits");
  std::uint64_t size = 0;
  for (const part& each : parts) size += selection_of(each).size();
  const unsigned width = bytes_of(type->type);
  return run_on(backend, [&] {
    buffer<std::byte> joined{backend,
                             type->type == element_type::bit ? (size + 7) / 8 : size * width};
    std::byte* next = joined.data();
    for (const part& each : parts) {
      vyre::detail::convert(backend, selection_of(each), type->type, next);
      if (type->type != element_type::bit) next += selection_of(each).size() * width;
    }
    elements all = elements::own(backend, std::move(joined), type->type);
    all.view.size = size;
    all.view.stride = width;
    return all;
  });
}

/// `copy` holds the bytes of `source`.
elements in_place_of(const elements& source, elements copy) {
  const std::byte* const data = copy.view.data;
  copy.view = source.view;
  copy.view.data = data;
  return copy;
}

elements bring(const any_backend& backend, const elements& given, std::string_view place) {
  require_device(backend, given.memory->gpu, place);
  if (backend.is_host || given.memory->gpu) return given;
  return run_on(backend, [&] {
    return in_place_of(given, upload(backend, given.bytes(), element_type::uint8));
  });
}

elements fetch(const any_backend& backend, const elements& given) {
  if (!given.memory->gpu) return given;
  require_device(backend, given.memory->gpu, "the array");
  return run_on(backend, [&] {
    return in_place_of(given,
                       elements::on_host(to_host(backend, given.bytes()), element_type::uint8));
  });
}

std::vector<std::pair<const char*, std::uint64_t>> counts_of(const any_backend& backend) {
  const telemetry counts = backend.telemetry();
  return {{"launches", counts.launches},
          {"synchronisations", counts.synchronisations},
          {"allocations", counts.allocations},
          {"transfers_to_device", counts.transfers_to_device},
          {"bytes_to_device", counts.bytes_to_device},
          {"transfers_to_host", counts.transfers_to_host},
          {"bytes_to_host", counts.bytes_to_host},
          {"copies_on_device", counts.copies_on_device},
          {"bytes_in_use", backend.bytes_in_use()},
          {"peak_bytes", backend.peak_bytes()}};
}

any_backend open(std::string_view kind, std::optional<int> gpu, unsigned threads,
                 std::optional<std::uint64_t> budget) {
  const without_gil released;
  const backend_choice choice = kind == "auto"  ? backend_choice::automatic
                                : kind == "cpu" ? backend_choice::cpu
                                                : backend_choice::cuda;
  return open_backend({.choice = choice, .device = gpu, .threads = threads, .budget = budget});
}

}  // namespace

void bind_device(nb::module_& module) {
  module.def("open_backend", open);
  module.def("has_cuda", has_gpu_kernels);
  nb::class_<any_backend>(module, "Backend")
      .def_prop_ro("gpu", vyre::detail::gpu_ordinal)
      .def_prop_ro(
          "name",
          [](const any_backend& own) { return device_name(vyre::detail::gpu_ordinal(own)); })
      .def_prop_ro("multiprocessors",
                   [](const any_backend& own) { return own.traits().multiprocessors; })
      .def("telemetry", counts_of)
      .def("require_device",
           [](const any_backend& own, int kind, std::int64_t id, std::string_view place) {
             const std::optional<int> gpu = gpu_holding(device_kind{kind}, id, place);
             require_device(own, gpu, place);
             return gpu;
           })
      .def("bring", bring)
      .def("fetch", fetch)
      .def("join", join)
      .def("find_nonzero",
           [](const any_backend& own, const part& given) {
             return run_on(own, [&] {
               return elements::own(own, vyre::detail::find_nonzero(own, selection_of(given)),
                                    element_type::int64);
             });
           })
      .def("find_range", [](const any_backend& own, const elements& values, std::uint64_t end) {
        const auto found =
            run_on(own, [&] { return vyre::detail::find_range(own, values.view, end); });
        return std::pair{found.end, found.first_outside};
      });
}

}  // namespace vyre::python
