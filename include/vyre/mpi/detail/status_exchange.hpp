// How ranks fail without hanging. Every collective begins with an exchange of the ranks' status,
// and nothing between the two can throw. So a rank that fails anywhere need only join one more
// exchange, and all then know.
#pragma once

#include <mpi.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>

namespace vyre::mpi::detail {

using namespace vyre::detail;

/// An error that every rank of a communicator has. Without one, MPI itself has failed.
class __attribute__((visibility("default"))) shared_error : public error {
 public:
  shared_error(const error& failure, MPI_Comm sharers) : error{failure}, sharers_{sharers} {}

  [[nodiscard]] bool is_of_mpi() const { return sharers_ == MPI_COMM_NULL; }
  [[nodiscard]] bool is_known_to(MPI_Comm communicator) const { return sharers_ == communicator; }

 private:
  MPI_Comm sharers_;
};

/// Reached only if the communicator's error handler returns.
inline void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw shared_error{{errc::job_failure, "MPI", cause.data(), "end the job with MPI_Abort"},
                     MPI_COMM_NULL};
}

/// Maps unsigned order to signed order, and back. MPICH 4.0 compares unsigned types as signed in
/// MPI_MIN and MPI_MAX, so only signed ones are compared there.
template <class Words>
void flip_top_bits(Words& words) {
  for (auto& word : words) word ^= typename Words::value_type{1} << (8 * sizeof word - 1);
}

/// A rank may wait minutes for another, whose threads can use the core meanwhile.
inline void wait_politely(MPI_Request& request) {
  using clock = std::chrono::steady_clock;
  constexpr clock::duration spin_time = std::chrono::milliseconds{2};
  const clock::time_point start = clock::now();
  for (int done = 0; check(MPI_Test(&request, &done, MPI_STATUS_IGNORE)), done == 0;) {
    const clock::duration waited = clock::now() - start;
    if (waited > spin_time) std::this_thread::sleep_for(std::min(waited / 32, spin_time));
  }
}

/// Any exception, in the form in which it travels.
struct failure_report {
  static constexpr std::uint64_t no_item = UINT64_MAX;

  struct {
    errc code = errc::job_failure;
    bool has_rank = false;  ///< Whether the message already says where it arose.
    std::uint64_t item = no_item;
    std::uint64_t length = 0;
  } head;
  std::string message;

  static failure_report of(const std::exception_ptr& failure, MPI_Comm communicator) {
    try {
      std::rethrow_exception(failure);
    } catch (const error& ours) {
      const auto* shared = dynamic_cast<const shared_error*>(&ours);
      const bool has_rank = shared != nullptr && shared->is_known_to(communicator);
      return {{ours.code(), has_rank, ours.item().value_or(no_item)}, ours.what()};
    } catch (const std::bad_alloc&) {
      return {{errc::out_of_memory},
              "the host is out of memory. Fix: free some, or use more machines."};
    } catch (const std::exception& other) {
      return {{}, other.what()};
    } catch (...) {
      return {{}, "an exception of unknown type was thrown"};
    }
  }

  void broadcast(MPI_Comm communicator, int from) {
    head.length = min<std::uint64_t>(message.size(), INT32_MAX);
    check(MPI_Bcast(&head, sizeof head, MPI_BYTE, from, communicator));
    message.resize(head.length);
    check(MPI_Bcast(message.data(), static_cast<int>(head.length), MPI_BYTE, from, communicator));
  }

  [[nodiscard]] error laid_at(std::string_view place) const {
    constexpr std::string_view divider = ". Fix: ";
    std::string_view cause = message;
    std::string_view remedy = "see the code that threw it";
    if (cause.ends_with('.')) cause.remove_suffix(1);
    if (const std::size_t at = cause.rfind(divider); at != std::string_view::npos) {
      remedy = cause.substr(at + divider.size());
      cause = cause.substr(0, at);
    }
    const error whole{head.code, head.has_rank ? "" : place, cause, remedy};
    return head.item == no_item ? whole : whole.at_item(head.item);
  }
};

struct rank_status {
  static constexpr std::uint64_t staying = UINT64_MAX;

  std::exception_ptr failure = nullptr;
  std::uint64_t value = 0;
  /// The depth of the `job_scope` in which this rank has no more work, failed or not.
  std::uint64_t leaving = staying;
};

struct job_status {
  std::optional<shared_error> failure;  ///< Of the lowest rank that has one.
  std::uint64_t greatest_value;
  std::uint64_t deepest_leaving;
  bool is_own_failure = false;
};

inline job_status exchange_status(MPI_Comm communicator, int rank, int ranks,
                                  const rank_status& own) {
  enum condition : std::uint8_t { failed, working, done };
  const condition state = own.failure != nullptr                ? failed
                          : own.leaving == rank_status::staying ? working
                                                                : done;
  std::array<std::uint64_t, 4> greatest{
      state == failed ? static_cast<std::uint64_t>(ranks - rank) : 0, state, own.leaving,
      own.value};
  flip_top_bits(greatest);
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, greatest.data(), static_cast<int>(greatest.size()),
                       MPI_INT64_T, MPI_MAX, communicator, &request));
  wait_politely(request);
  flip_top_bits(greatest);
  const auto [ranks_from_culprit, best_state, deepest_leaving, value] = greatest;
  job_status outcome{std::nullopt, value, deepest_leaving};

  if (ranks_from_culprit != 0) {
    const int culprit = ranks - static_cast<int>(ranks_from_culprit);
    outcome.is_own_failure = rank == culprit;
    failure_report report =
        rank == culprit ? failure_report::of(own.failure, communicator) : failure_report{};
    report.broadcast(communicator, culprit);
    outcome.failure.emplace(
        report.laid_at(best_state != failed ? "rank " + std::to_string(culprit) : ""),
        communicator);
  } else if (best_state == done && deepest_leaving == rank_status::staying) {
    outcome.failure.emplace(
        error{errc::invalid_argument, "", "some ranks make a call that others leave out",
              "make the same collective calls on every rank"},
        communicator);
  }
  return outcome;
}

}  // namespace vyre::mpi::detail
