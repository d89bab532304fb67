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
#include <mutex>
#include <string>
#include <string_view>

#include <vyre/runtime/any_backend.hpp>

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
void bind_egraph(nb::module_& module);
void bind_induce(nb::module_& module);

/// Runs `work` without the GIL, and waits for the device even if it throws. So a result is complete
/// for every stream, and an input may be freed at once.
template <class Work>
auto run_on(const any_backend& backend, const Work& work) {
  const nb::gil_scoped_release released;
  try {
    auto result = work();
    backend.synchronize();
    return result;
  } catch (...) {
    backend.synchronize();
    throw;
  }
}

/// The same for an object that serves one thread at a time.
template <class Work>
auto run_on(const any_backend& backend, std::mutex& turn, const Work& work) {
  return run_on(backend, [&] {
    const std::lock_guard lock{turn};
    return work();
  });
}

/// Throws what a signal's handler raises, such as KeyboardInterrupt.
inline void check_signals() {
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error{};
}

/// Names and messages may quote files that are not UTF-8.
inline nb::str text_of(std::string_view bytes, const char* errors = "surrogateescape") {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), errors));
}

inline std::string string_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

}  // namespace vyre::python
