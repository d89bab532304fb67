// The structs of Arrow's C interfaces. Whoever holds one calls its `release`, unless that is null.
#pragma once

#include <cstdint>
#include <memory>

#include "elements.hpp"

namespace vyre::python::arrow {

struct schema {
  static constexpr const char* capsule_name = "arrow_schema";
  static constexpr std::int64_t nullable = 2;

  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t child_count;
  schema** children;
  schema* dictionary;
  void (*release)(schema*);
  void* context;
};

struct array {
  static constexpr const char* capsule_name = "arrow_array";

  std::int64_t length;
  std::int64_t null_count;  ///< -1 if they have not been counted.
  std::int64_t offset;
  std::int64_t buffer_count;
  std::int64_t child_count;
  const void** buffers;
  array** children;
  array* dictionary;
  void (*release)(array*);
  void* context;
};

struct device_array : array {
  static constexpr const char* capsule_name = "arrow_device_array";

  std::int64_t device_id;
  device_kind device;
  void* event;  ///< To wait for, or null.
  std::int64_t reserved[3];
};

struct stream {
  static constexpr const char* capsule_name = "arrow_array_stream";

  int (*get_schema)(stream*, schema*);
  int (*get_next)(stream*, array*);  ///< After the last, it gives one that is released.
  const char* (*get_last_error)(stream*);
  void (*release)(stream*);
  void* context;
};

struct releaser {
  template <class Struct>
  void operator()(Struct* held) const {
    if (held->release != nullptr) held->release(held);
    delete held;
  }
};

template <class Struct>
using owner = std::unique_ptr<Struct, releaser>;

}  // namespace vyre::python::arrow
