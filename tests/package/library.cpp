// A shared library that uses vyre. The build gives it a LIBRARY_NUMBER and a LIBRARY_ENTRY.
#include "package/library.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/graph/stepper.hpp>
#ifndef __CUDACC__
#include <vyre/scan.hpp>
#endif

namespace vyre::test {

template <std::uint32_t Number>
struct add_number {
  std::uint32_t* words;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (ctx.thread() == 0) words[ctx.block()] += Number;
  }
};

namespace {

library_backend make_backend() {
  return {};
}

buffer<std::uint32_t> step(const library_backend& backend, span<const std::uint32_t> frontier) {
  const auto offsets = to_device(backend, std::vector<std::uint32_t>{0, 1, 2, 3});
  const auto targets = to_device(backend, std::vector<std::uint32_t>{1, 2, 0});
  return graph::stepper{backend, graph::graph_view<>{{offsets, targets, {}}, {}}}.step(frontier);
}

// A GPU grants that much shared memory only to a kernel that has been prepared for it.
void add_own_number(const library_backend& backend, span<std::uint32_t> words) {
  backend.launch({.blocks = words.size(), .shared_bytes = backend.traits().max_shared_bytes},
                 add_number<LIBRARY_NUMBER>{words.data()});
}

void overflow(const library_backend& backend) {
  const buffer<double> all{backend, SIZE_MAX};
}

std::optional<errc> code_thrown_by(void (*call)(const library_backend&),
                                   const library_backend& backend) {
  try {
    call(backend);
  } catch (const error& failure) {
    return failure.code();
  }
  return std::nullopt;
}

#ifdef __CUDACC__
constexpr std::nullptr_t count_on_cpu = nullptr;
#else
std::uint64_t count_on_cpu(const char* pattern, std::string_view text) {
  return scan::scanner{cpu_backend{}, scan::compile({{1, pattern}})}.count(text);
}
#endif

constexpr library calls{make_backend, step, add_own_number, overflow, code_thrown_by, count_on_cpu};

}  // namespace
}  // namespace vyre::test

extern "C" [[gnu::visibility("default")]] const vyre::test::library* LIBRARY_ENTRY() {
  return &vyre::test::calls;
}
