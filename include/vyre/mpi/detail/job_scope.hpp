// Work that the ranks end together, whichever of its errors each has thrown or caught. A rank at
// the end exchanges its status until all are there, so none ever waits for one that has gone.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include <vyre/mpi/detail/peers.hpp>

namespace vyre::mpi::detail {

/// Exported, so that scopes nest across shared libraries.
class __attribute__((visibility("default"))) job_scope {
 public:
  explicit job_scope(MPI_Comm communicator) : communicator_{communicator}, outer_{innermost()} {
    static_cast<void>(peers{communicator});  // Refuses one that cannot be used.
    for (const job_scope* scope = outer_; scope != nullptr; scope = scope->outer_) {
      if (scope->communicator_ == communicator) ++depth_;
    }
    innermost() = this;
  }
  job_scope(const job_scope&) = delete;
  job_scope& operator=(const job_scope&) = delete;
  ~job_scope() { innermost() = outer_; }

  /// Collective. Returns the same on every rank: the lowest failure with which one left.
  [[nodiscard]] std::optional<shared_error> leave(std::exception_ptr failure) const {
    const peers ranks{communicator_};
    while (true) {
      job_status outcome = ranks.report({.failure = failure, .leaving = depth_});
      if (outcome.deepest_leaving == depth_) return std::move(outcome.failure);
      // It keeps its rank, though the others may all have failed by the last exchange.
      if (outcome.failure && outcome.is_own_failure)
        failure = std::make_exception_ptr(*outcome.failure);
    }
  }

 private:
  static const job_scope*& innermost() {
    static thread_local const job_scope* scope = nullptr;
    return scope;
  }

  MPI_Comm communicator_;
  const job_scope* outer_;
  std::uint64_t depth_ = 0;  ///< The scopes around it on the same communicator.
};

}  // namespace vyre::mpi::detail
