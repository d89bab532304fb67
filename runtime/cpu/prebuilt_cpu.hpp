// What each part's file in this folder instantiates.
#pragma once

#include <memory>

#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_reference.hpp>

#include "prebuilt.hpp"

template <class Calls>
std::unique_ptr<Calls> vyre::detail::calls_if_cpu(const any_backend& backend) {
  return calls_if<Calls, cpu_backend>(backend);
}
