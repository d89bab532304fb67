// The module's entry, and the way from `vyre::error` to `vyre.Error`.
#include <cstddef>
#include <exception>

#include <vyre/core/error.hpp>

#include "bindings.hpp"

namespace vyre::python {
namespace {

nb::object exception_for(const error& failure) {
  nb::list refusals;
  for (const error& each : failure.refusals()) refusals.append(exception_for(each));
  const nb::module_ errors = nb::module_::import_("vyre._error");
  return errors.attr("Error")(text_of(failure.what(), "backslashreplace"),
                              errors.attr("CODES")[static_cast<std::size_t>(failure.code()) - 1],
                              text_of(failure.place(), "backslashreplace"), failure.item(),
                              refusals);
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const error& failure) {
    const nb::object raised = exception_for(failure);
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);  // Another library may hold a result until the process ends.
  nb::register_exception_translator(translate);
  module.attr("version") = VYRE_VERSION;
  for (const auto bind : {bind_elements, bind_device, bind_host_values, bind_dlpack,
                          bind_arrow_export, bind_arrow_import, bind_scanner, bind_files,
                          bind_graph, bind_datalog, bind_egraph, bind_induce})
    bind(module);
}

}  // namespace vyre::python
