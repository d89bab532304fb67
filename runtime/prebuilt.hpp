// The way from an `any_backend` to the kernels that were compiled for the backend inside it. Each
// part has an interface `Calls`, and implements it once as `calls_on<Calls, Backend>`.
#pragma once

#include <memory>
#include <string>

#include <vyre/core/error.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {

template <class Calls, class Backend>
class calls_on;

/// Null unless `backend` holds a `Backend`.
template <class Calls, class Backend>
std::unique_ptr<Calls> calls_if(const any_backend& backend) {
  const Backend* held = backend.target<Backend>();
  return held != nullptr ? std::make_unique<calls_on<Calls, Backend>>(*held) : nullptr;
}

// `calls_if` for one backend. A part's file in cpu/ instantiates the first, and its file in cuda/
// the second, or else no_gpu.cpp does.
template <class Calls>
std::unique_ptr<Calls> calls_if_cpu(const any_backend& backend);
template <class Calls>
std::unique_ptr<Calls> calls_if_gpu(const any_backend& backend);

template <class Calls>
std::unique_ptr<Calls> calls_for(const any_backend& backend) {
  if (auto calls = calls_if_cpu<Calls>(backend)) return calls;
  if (auto calls = calls_if_gpu<Calls>(backend)) return calls;
  throw error{errc::unsupported, "any_backend",
              "vyre::runtime has no kernels for the " + std::string{backend.name} + " backend",
              "pass that backend itself, or take one from open_backend"};
}

}  // namespace vyre::detail
