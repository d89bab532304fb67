// Atomics that order nothing, for values that are only relied on after the next barrier.
#pragma once

#include <type_traits>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail::relaxed {

template <class Context, class T>
VYRE_HOST_DEVICE T load(Context& ctx, const T* address) {
  return ctx.atomic_load(address, memory_order::relaxed, memory_scope::device);
}

template <class Context, class T>
VYRE_HOST_DEVICE void store(Context& ctx, T* address, std::type_identity_t<T> value) {
  ctx.atomic_store(address, value, memory_order::relaxed, memory_scope::device);
}

template <class Context, class T>
VYRE_HOST_DEVICE T add(Context& ctx, T* address, std::type_identity_t<T> value) {
  return ctx.atomic_add(address, value, memory_order::relaxed, memory_scope::device);
}

template <class Context, class T>
VYRE_HOST_DEVICE T set_bits(Context& ctx, T* address, std::type_identity_t<T> bits) {
  return ctx.atomic_or(address, bits, memory_order::relaxed, memory_scope::device);
}

template <class Context, class T>
VYRE_HOST_DEVICE T lower(Context& ctx, T* address, std::type_identity_t<T> value) {
  return ctx.atomic_min(address, value, memory_order::relaxed, memory_scope::device);
}

template <class Context, class T>
VYRE_HOST_DEVICE T raise(Context& ctx, T* address, std::type_identity_t<T> value) {
  return ctx.atomic_max(address, value, memory_order::relaxed, memory_scope::device);
}

/// A warp collective: adds the lanes' values with at most one atomic.
template <class Context, class T, class Value>
VYRE_HOST_DEVICE void add_from_warp(Context& ctx, T* address, Value value) {
  const Value sum = ctx.reduce_add(value);
  if (ctx.lane() == 0 && sum != 0) add(ctx, address, sum);
}

}  // namespace vyre::detail::relaxed
