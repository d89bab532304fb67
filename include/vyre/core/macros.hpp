// The annotations that let one kernel source compile for every backend. This is the only header
// outside backends/ that knows which compiler is reading it.
#pragma once

/// Marks a kernel's call operator and everything it calls: for host and device, and inlined on a
/// GPU.
#if defined(__NVCC__)
#define VYRE_HOST_DEVICE __host__ __device__ __forceinline__
#elif defined(__CUDA__) || defined(__HIP__)
#define VYRE_HOST_DEVICE __attribute__((host, device, always_inline)) inline
#else
#define VYRE_HOST_DEVICE inline
#endif

/// The same for a function off the hot path that has several callers. A GPU needs it inlined, to
/// keep its arguments in registers; on a CPU the copies would only lengthen the build.
#if defined(__NVCC__) || defined(__CUDA__) || defined(__HIP__)
#define VYRE_HOST_DEVICE_RARE VYRE_HOST_DEVICE
#else
#define VYRE_HOST_DEVICE_RARE [[gnu::noinline]] inline
#endif

/// The same for the body of a hot loop that is too large for a CPU's compiler to inline unasked.
#if defined(__NVCC__) || defined(__CUDA__) || defined(__HIP__)
#define VYRE_HOST_DEVICE_HOT VYRE_HOST_DEVICE
#else
#define VYRE_HOST_DEVICE_HOT [[gnu::always_inline]] inline
#endif

/// The same for a function that runs long and has many callers, so that a GPU has one copy too.
#if defined(__NVCC__) || defined(__CUDA__) || defined(__HIP__)
#define VYRE_HOST_DEVICE_OUTLINED __attribute__((host, device, noinline)) inline
#else
#define VYRE_HOST_DEVICE_OUTLINED [[gnu::noinline]] inline
#endif

/// Placed before a loop: VYRE_UNROLL asks that it be unrolled, VYRE_ROLLED that it be left alone.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define VYRE_UNROLL _Pragma("unroll")
#define VYRE_ROLLED _Pragma("unroll 1")
#else
// Host compilers unroll short constant loops unasked, and GCC's pragma draws a warning that cannot
// be silenced when the loop's condition branches, as `a && b` and sanitizer checks do.
#define VYRE_UNROLL
#define VYRE_ROLLED
#endif

/// For a loop of fixed length that a CPU depends on, at any level of optimisation.
#if defined(__NVCC__) || defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define VYRE_HOST_UNROLL
#else
#define VYRE_HOST_UNROLL _Pragma("GCC unroll 16")
#endif

/// Between these two, a VYRE_HOST_DEVICE function may call host functions. They enclose the context
/// of a backend that runs on the host, so that no kernel needs an annotation to be used with it.
#if defined(__NVCC__)
#define VYRE_BEGIN_HOST_CALLS \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 20011, 20013, 20014, 20015")
#define VYRE_END_HOST_CALLS _Pragma("nv_diagnostic pop")
#else
#define VYRE_BEGIN_HOST_CALLS
#define VYRE_END_HOST_CALLS
#endif
