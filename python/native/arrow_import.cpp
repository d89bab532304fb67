// Arrow's arrays of strings or numbers as elements, in place. Only string views are copied.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/runtime/detail/gpu_sharing.hpp>

#include "arrow_layouts.hpp"
#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

/// Its values, its offsets if those are the bytes of strings, its validity, and whether they are
/// text.
using chunk = std::tuple<elements, std::optional<elements>, std::optional<elements>, bool>;

template <class Struct>
arrow::owner<Struct> take_from(nb::handle capsule) {
  auto* const given =
      static_cast<Struct*>(PyCapsule_GetPointer(capsule.ptr(), Struct::capsule_name));
  if (given == nullptr) throw nb::python_error{};
  if (given->release == nullptr) throw nb::value_error("the Arrow capsule has been used");
  arrow::owner<Struct> taken{new Struct{*given}};
  given->release = nullptr;
  return taken;
}

class chunk_reader {
 public:
  chunk_reader(const any_backend& backend, const std::shared_ptr<const arrow::array>& array,
               std::optional<int> gpu, std::string_view place)
      : backend_{backend},
        array_{*array},
        memory_{std::make_shared<storage>(array, gpu)},
        length_{static_cast<std::uint64_t>(array->length)},
        place_{place} {}

  [[nodiscard]] chunk read(const arrow::schema& type) const {
    const std::string_view format = type.dictionary != nullptr ? "dictionary" : type.format;
    if (format == "u" || format == "z") return strings(element_type::int32, format == "u");
    if (format == "U" || format == "Z") return strings(element_type::int64, format == "U");
    if ((format == "vu" || format == "vz") && !memory_->gpu) return views(format == "vu");
    if (format == "n") return nulls(length_);
    const auto* const known = std::ranges::find(all_types, format[0], &type_names::arrow);
    if (format.size() == 1 && known != all_types.end())
      return {buffer_at(1, known->type, length_), std::nullopt, validity(), false};
    throw error{
        errc::invalid_argument, place_,
        format == "+s" ? "it is a table" : "its Arrow type is '" + std::string{format} + '\'',
        format == "+s" ? "pass one of its columns" : "cast it to strings, or for ids to int64"};
  }

 private:
  [[nodiscard]] elements buffer_at(int number, element_type type, std::uint64_t size) const {
    if (size == 0) return {memory_, {nullptr, 0, type, bytes_of(type)}};
    const auto first = static_cast<std::uint64_t>(array_.offset);
    return elements::foreign(memory_, array_.buffers[number], first + size, type, bytes_of(type),
                             place_)
        .slice(first, first + size);
  }

  [[nodiscard]] std::optional<elements> validity() const {
    if (array_.null_count == 0 || length_ == 0 || array_.buffers[0] == nullptr) return std::nullopt;
    return buffer_at(0, element_type::bit, length_);
  }

  static chunk nulls(std::uint64_t count) {
    return {elements::on_host(std::vector<char>{}, element_type::uint8),
            elements::on_host(std::vector<std::int64_t>(count + 1), element_type::int64),
            elements::on_host(std::vector<char>(count), element_type::boolean), true};
  }

  [[nodiscard]] chunk strings(element_type offset_type, bool is_text) const {
    if (length_ == 0) return {std::get<0>(nulls(0)), std::get<1>(nulls(0)), std::nullopt, is_text};
    const elements offsets = buffer_at(1, offset_type, length_ + 1);
    // Only the last offset tells the size of the bytes.
    elements last = offsets.slice(length_, length_ + 1);
    std::vector<std::byte> copy;
    if (memory_->gpu) last.view.data = (copy = to_host(backend_, last.bytes())).data();
    const auto size = static_cast<std::uint64_t>(std::max<std::int64_t>(last.view[0], 0));
    return {elements::foreign(memory_, array_.buffers[2], size, element_type::uint8, 1, place_),
            offsets, validity(), is_text};
  }

  [[nodiscard]] chunk views(bool is_text) const {
    struct string_view {
      std::uint32_t size;
      char prefix[4];
      std::uint32_t buffer;  ///< This and the next hold the rest of a string of up to 12 bytes.
      std::uint32_t offset;
    };
    const std::optional<elements> valid = validity();
    std::vector<char> bytes;
    std::vector<std::uint64_t> offsets{0};
    for (std::uint64_t index = 0; index < length_; ++index) {
      const char* const stored = static_cast<const char*>(array_.buffers[1]) +
                                 (array_.offset + index) * sizeof(string_view);
      string_view own{};
      if (!valid || valid->view[index] != 0) std::memcpy(&own, stored, sizeof own);
      const char* const text =
          own.size <= 12 ? stored + sizeof own.size
                         : static_cast<const char*>(array_.buffers[2 + own.buffer]) + own.offset;
      bytes.insert(bytes.end(), text, text + own.size);
      offsets.push_back(bytes.size());
    }
    return {elements::on_host(std::move(bytes), element_type::uint8),
            elements::on_host(std::move(offsets), element_type::int64), valid, is_text};
  }

  const any_backend& backend_;
  const arrow::array& array_;
  std::shared_ptr<storage> memory_;
  std::uint64_t length_;
  std::string_view place_;
};

chunk from_arrow_array(const any_backend& backend, nb::handle type, nb::handle capsule,
                       std::string_view place) {
  const auto schema = take_from<arrow::schema>(type);
  if (PyCapsule_IsValid(capsule.ptr(), arrow::device_array::capsule_name) == 0)
    return chunk_reader{backend, take_from<arrow::array>(capsule), std::nullopt, place}.read(
        *schema);
  const std::shared_ptr<arrow::device_array> array = take_from<arrow::device_array>(capsule);
  const std::optional<int> gpu = gpu_holding(array->device, array->device_id, place);
  require_device(backend, gpu, place);
  if (array->event != nullptr) {
    const without_gil released;
    vyre::detail::wait_for_every_stream(backend);
  }
  return chunk_reader{backend, array, gpu, place}.read(*schema);
}

/// Without arrays it gives an empty chunk, which tells the type.
std::vector<chunk> from_arrow_stream(const any_backend& backend, nb::handle capsule,
                                     std::string_view place) {
  const auto stream = take_from<arrow::stream>(capsule);
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* const cause = stream->get_last_error(stream.get());
    throw error{errc::io, place, cause != nullptr ? cause : std::strerror(status),
                "check the source of the Arrow stream"};
  };
  const arrow::owner<arrow::schema> schema{new arrow::schema{}};
  check(stream->get_schema(stream.get(), schema.get()));
  std::vector<chunk> chunks;
  for (bool has_ended = false; !has_ended;) {
    const std::shared_ptr<arrow::array> array = arrow::owner<arrow::array>{new arrow::array{}};
    check(stream->get_next(stream.get(), array.get()));
    has_ended = array->release == nullptr;
    if (has_ended) *array = {};
    if (array->length != 0 || (has_ended && chunks.empty()))
      chunks.push_back(chunk_reader{backend, array, std::nullopt, place}.read(*schema));
  }
  return chunks;
}

}  // namespace

void bind_arrow_import(nb::module_& module) {
  module.def("from_arrow_array", from_arrow_array);
  module.def("from_arrow_stream", from_arrow_stream);
}

}  // namespace vyre::python
