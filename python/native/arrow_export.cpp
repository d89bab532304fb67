// Results as Arrow's PyCapsules. The package describes an array as a tree of nodes.
#include <cerrno>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arrow_layouts.hpp"
#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

struct arrow_node {
  std::string format;
  std::string name;
  std::int64_t length;
  std::vector<std::optional<elements>> buffers;  ///< The validity is first.
  std::vector<arrow_node> children;
};

/// A consumer may move a child out, so each has one of its own.
template <class Struct>
struct exported {
  arrow_node node;
  std::vector<const void*> buffers{};
  std::vector<arrow::owner<Struct>> owners{};
  std::vector<Struct*> children{};
};

template <class Struct>
void fill(Struct& out, const arrow_node& node) {
  constexpr bool is_schema = std::is_same_v<Struct, arrow::schema>;
  auto held = std::make_unique<exported<Struct>>(
      exported<Struct>{{node.format, node.name, node.length, {}, {}}});
  for (const arrow_node& child : node.children) {
    fill(*held->owners.emplace_back(new Struct{}), child);
    held->children.push_back(held->owners.back().get());
  }
  out = {};
  if constexpr (is_schema) {
    out.format = held->node.format.c_str();
    out.name = held->node.name.c_str();
    out.flags = Struct::nullable;
  } else {
    held->node.buffers = node.buffers;
    for (const std::optional<elements>& each : node.buffers)
      held->buffers.push_back(each ? each->view.data : nullptr);
    out.length = node.length;
    out.null_count = held->buffers[0] != nullptr ? -1 : 0;
    out.buffer_count = std::ssize(held->buffers);
    out.buffers = held->buffers.data();
  }
  out.child_count = std::ssize(held->children);
  out.children = held->children.data();
  out.context = held.release();
  out.release = [](Struct* done) {
    delete static_cast<exported<Struct>*>(done->context);
    done->release = nullptr;
  };
}

template <class Struct, class Fill>
nb::capsule capsule_with(const Fill& fill_struct) {
  arrow::owner<Struct> made{new Struct{}};
  fill_struct(*made);
  return {made.release(), Struct::capsule_name,
          [](void* dropped) noexcept { arrow::releaser{}(static_cast<Struct*>(dropped)); }};
}

template <class Struct>
nb::capsule capsule_of(const arrow_node& node) {
  return capsule_with<Struct>([&](Struct& out) { fill(out, node); });
}

/// The interface does not tell on which streams it is used.
void share_with_all_streams(const arrow_node& node) {
  for (const std::optional<elements>& each : node.buffers) {
    if (each) each->memory->wait_for_other_streams_before_freeing();
  }
  for (const arrow_node& child : node.children) share_with_all_streams(child);
}

nb::capsule device_array_of(const arrow_node& node, std::optional<int> gpu) {
  share_with_all_streams(node);
  return capsule_with<arrow::device_array>([&](arrow::device_array& out) {
    fill<arrow::array>(out, node);
    out.device_id = gpu.value_or(-1);
    out.device = gpu ? device_kind::gpu : device_kind::cpu;
  });
}

struct stream_of_one {
  arrow_node node;
  bool has_ended = false;

  template <class Struct>
  static int get(arrow::stream* stream, Struct* out) noexcept try {
    auto& own = *static_cast<stream_of_one*>(stream->context);
    *out = {};
    if (std::is_same_v<Struct, arrow::schema> || !std::exchange(own.has_ended, true))
      fill(*out, own.node);
    return 0;
  } catch (const std::bad_alloc&) {
    return ENOMEM;
  }
};

nb::capsule stream_of(const arrow_node& node) {
  return capsule_with<arrow::stream>([&](arrow::stream& out) {
    out = {stream_of_one::get<arrow::schema>, stream_of_one::get<arrow::array>,
           [](arrow::stream* /*failed*/) -> const char* { return nullptr; },
           [](arrow::stream* done) {
             delete static_cast<stream_of_one*>(done->context);
             done->release = nullptr;
           },
           new stream_of_one{node}};
  });
}

}  // namespace

void bind_arrow_export(nb::module_& module) {
  nb::class_<arrow_node>(module, "ArrowNode")
      .def(nb::init<std::string, std::string, std::int64_t, std::vector<std::optional<elements>>,
                    std::vector<arrow_node>>())
      .def("schema", capsule_of<arrow::schema>)
      .def("array", capsule_of<arrow::array>)
      .def("device_array", device_array_of)
      .def("stream", stream_of);
  module.def("arrow_format", [](const elements& values) {
    return std::string(1, names_of(values.view.type).arrow);
  });
}

}  // namespace vyre::python
