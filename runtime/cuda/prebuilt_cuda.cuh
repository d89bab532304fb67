// What each part's file in this folder instantiates. They share the sorts and sums of bulk.cu.
#pragma once

#include <memory>

#include <vyre/backends/cuda/bulk_library.cuh>

#include "prebuilt.hpp"

template <class Calls>
std::unique_ptr<Calls> vyre::detail::calls_if_gpu(const any_backend& backend) {
  return calls_if<Calls, cuda_backend>(backend);
}
