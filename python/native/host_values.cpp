// Python's own values as elements: buffers in place, and lists of strings as a copy.
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <vyre/core/error.hpp>

#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

element_type type_of(const Py_buffer& buffer, std::string_view place) {
  const std::string_view whole = buffer.format != nullptr ? buffer.format : "B";
  const bool has_prefix = whole.find_first_of(buffer.itemsize == 1 ? "@=<>!1" : "@=<") == 0;
  const std::string_view format = whole.substr(has_prefix ? 1 : 0);
  const auto is_one_of = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format[0]) != std::string_view::npos;
  };
  const int code = is_one_of("bhilqn") ? 0 : is_one_of("BHILQNcs") ? 1 : is_one_of("?") ? 6 : -1;
  for (const type_names& each : all_types) {
    if (each.dlpack == code && bytes_of(each.type) == buffer.itemsize) return each.type;
  }
  refuse_type(place, is_one_of("efd") ? "float" + std::to_string(8 * buffer.itemsize)
                                      : '\'' + std::string{whole} + '\'');
}

void release_buffer(Py_buffer* buffer) {
  const nb::gil_scoped_acquire held;
  PyBuffer_Release(buffer);
  delete buffer;
}

std::optional<elements> from_buffer(nb::handle value, std::string_view place) {
  if (PyObject_CheckBuffer(value.ptr()) == 0) return std::nullopt;
  const std::shared_ptr<Py_buffer> buffer{new Py_buffer{}, release_buffer};
  if (PyObject_GetBuffer(value.ptr(), buffer.get(), PyBUF_RECORDS_RO) != 0) {
    const nb::python_error refusal;
    // A GPU's array may offer a buffer, and then refuse it.
    if (nb::hasattr(value, "__dlpack__")) return std::nullopt;
    throw error{errc::invalid_argument, place, nb::str(refusal.value()).c_str(),
                "pass bytes that can be read"};
  }
  const element_type type = type_of(*buffer, place);
  if (buffer->ndim != 1) refuse_dimensions(place, buffer->ndim);
  return elements::foreign(std::make_shared<storage>(buffer, std::nullopt), buffer->buf,
                           static_cast<std::uint64_t>(buffer->len / buffer->itemsize), type,
                           buffer->strides != nullptr ? buffer->strides[0] : buffer->itemsize,
                           place);
}

/// pandas has three ways to say so.
bool is_null(nb::handle value) {
  return value.is_none() || (PyFloat_Check(value.ptr()) && std::isnan(nb::cast<double>(value))) ||
         std::string_view{Py_TYPE(value.ptr())->tp_name} == "NAType";
}

void append_record(nb::handle value, std::size_t index, std::vector<char>& bytes) {
  const auto append = [&](const void* data, Py_ssize_t size) {
    bytes.insert(bytes.end(), static_cast<const char*>(data),
                 static_cast<const char*>(data) + size);
  };
  PyObject* const own = value.ptr();
  if (PyBytes_Check(own)) return append(PyBytes_AS_STRING(own), PyBytes_GET_SIZE(own));
  if (PyByteArray_Check(own)) return append(PyByteArray_AS_STRING(own), PyByteArray_GET_SIZE(own));
  const bool is_text = PyUnicode_Check(own);
  if (is_text && PyUnicode_IS_ASCII(own))
    return append(PyUnicode_DATA(own), PyUnicode_GET_LENGTH(own));
  // A copy of its own, since a str would keep its UTF-8 for life.
  if (const nb::object encoded = nb::steal(is_text ? PyUnicode_AsUTF8String(own) : nullptr))
    return append_record(encoded, index, bytes);
  PyErr_Clear();
  throw error{errc::invalid_argument, "record " + std::to_string(index),
              is_text ? "it has a lone surrogate"
                      : std::string{"it is of type "} + nb::inst_name(value).c_str(),
              is_text ? "encode it as bytes first" : "pass str, bytes or None"}
      .at_item(index);
}

/// The bytes, offsets and validity, and whether all are `str`.
std::tuple<elements, elements, std::optional<elements>, bool> from_strings(const nb::list& values) {
  std::vector<char> bytes;
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint8_t> validity;
  bool has_nulls = false;
  bool is_text = true;
  for (const nb::handle value : values) {
    const bool is_valid = !is_null(value);
    if (is_valid) append_record(value, validity.size(), bytes);
    has_nulls = has_nulls || !is_valid;
    is_text = is_text && (!is_valid || PyUnicode_Check(value.ptr()));
    offsets.push_back(bytes.size());
    validity.push_back(is_valid ? 1 : 0);
  }
  std::optional<elements> valid;
  if (has_nulls) valid = elements::on_host(std::move(validity), element_type::boolean);
  return {elements::on_host(std::move(bytes), element_type::uint8),
          elements::on_host(std::move(offsets), element_type::int64), valid, is_text};
}

}  // namespace

void bind_host_values(nb::module_& module) {
  module.def("from_buffer", from_buffer, nb::arg().none(), nb::arg());
  module.def("from_strings", from_strings);
  module.def("from_floats", [](std::vector<double> values) {
    return elements::on_host(std::move(values), element_type::float64);
  });
}

}  // namespace vyre::python
