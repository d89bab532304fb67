// What the files of the extension module share. python/vyre/_native.pyi documents its calls.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <cstdint>
#include <string>
#include <string_view>

#include "threads.hpp"

namespace vyre::python {

namespace nb = nanobind;

void bind_device(nb::module_& module);
void bind_elements(nb::module_& module);
void bind_host_values(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_arrow_export(nb::module_& module);
void bind_arrow_import(nb::module_& module);
void bind_scanner(nb::module_& module);
void bind_files(nb::module_& module);
void bind_graph(nb::module_& module);
void bind_datalog(nb::module_& module);
void bind_egraph(nb::module_& module);
void bind_induce(nb::module_& module);

/// Names and messages may quote files that are not UTF-8.
inline nb::str text_of(std::string_view bytes, const char* errors = "surrogateescape") {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), errors));
}

template <class Names>
nb::list names_in(const Names& names) {
  nb::list all;
  for (std::uint32_t id = 0; id < names.size(); ++id) all.append(text_of(names[id]));
  return all;
}

inline std::string string_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

}  // namespace vyre::python
