// Lets the caller's own steps fail as vyre's do: on every rank or on none.
#pragma once

#include <mpi.h>
#include <exception>
#include <type_traits>

#include <vyre/mpi/detail/job_scope.hpp>

namespace vyre::mpi {

/// Calls `work()` on each rank, and returns its result once all have one. If it throws on any rank,
/// every rank throws the same `vyre::error`, with the message of the lowest that failed. On this
/// communicator `work` may make vyre's collective calls, but none of its own.
template <class Work>
std::invoke_result_t<Work&> together(MPI_Comm communicator, Work&& work) {
  using result_type = std::invoke_result_t<Work&>;
  const detail::job_scope scope{communicator};
  const auto leave = [&](const std::exception_ptr& own) {
    if (const auto failure = scope.leave(own)) throw detail::shared_error{*failure};
  };
  const auto attempt = [&]() -> result_type {
    try {
      return work();
    } catch (const detail::shared_error& failure) {
      if (!failure.is_of_mpi()) leave(std::current_exception());
      throw;
    } catch (...) {
      leave(std::current_exception());
      throw;
    }
  };
  if constexpr (std::is_void_v<result_type>) {
    attempt();
    leave(nullptr);
  } else {
    result_type result = attempt();
    leave(nullptr);
    return result;
  }
}

}  // namespace vyre::mpi
