// How ranks fail without hanging. Every exchange begins with a roll call, and nothing between the
// two can throw. So a rank that fails anywhere need only answer one more, and all then know.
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

#include <vyre/core/checked.hpp>
#include <vyre/core/error.hpp>

namespace vyre::mpi::detail {

/// An error that needs no announcing: every rank has it, or MPI itself has failed.
class shared_error : public error {
 public:
  explicit shared_error(const error& failure) : error{failure} {}
};

/// Reached only if the communicator's error handler returns.
inline void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw shared_error{{errc::job_failure, "MPI", cause.data(), "end the job with MPI_Abort"}};
}

/// A rank may wait minutes for another, whose threads can use the core meanwhile.
inline void wait_politely(MPI_Request& request) {
  using clock = std::chrono::steady_clock;
  constexpr clock::duration patience = std::chrono::milliseconds{2};
  const clock::time_point start = clock::now();
  for (int done = 0; check(MPI_Test(&request, &done, MPI_STATUS_IGNORE)), done == 0;) {
    const clock::duration waited = clock::now() - start;
    if (waited > patience) std::this_thread::sleep_for(std::min(waited / 32, patience));
  }
}

/// Any exception, in the form in which it travels.
struct failure_report {
  static constexpr std::uint64_t no_item = UINT64_MAX;

  struct {
    errc code = errc::job_failure;
    std::uint64_t item = no_item;
    std::uint64_t length = 0;
  } head;
  std::string message;

  static failure_report of(const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const error& ours) {
      return {{ours.code(), ours.item().value_or(no_item)}, ours.what()};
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
    head.length = vyre::detail::min<std::uint64_t>(message.size(), INT32_MAX);
    check(MPI_Bcast(&head, sizeof head, MPI_BYTE, from, communicator));
    message.resize(head.length);
    check(MPI_Bcast(message.data(), static_cast<int>(head.length), MPI_BYTE, from, communicator));
  }

  [[nodiscard]] shared_error laid_at(std::string_view place) const {
    constexpr std::string_view divider = ". Fix: ";
    std::string_view cause = message;
    std::string_view remedy = "see the code that threw it";
    if (cause.ends_with('.')) cause.remove_suffix(1);
    if (const std::size_t at = cause.rfind(divider); at != std::string_view::npos) {
      remedy = cause.substr(at + divider.size());
      cause = cause.substr(0, at);
    }
    const error whole{head.code, place, cause, remedy};
    return shared_error{head.item == no_item ? whole : whole.at_item(head.item)};
  }
};

struct roll_answer {
  std::exception_ptr failure = nullptr;
  std::uint64_t value = 0;
  bool leaving = false;  ///< Whether this rank has no more work, failed or not.
};

struct roll_outcome {
  std::optional<shared_error> failure;  ///< Of the lowest rank that has one.
  std::uint64_t greatest_value;
  bool all_leaving;
};

inline roll_outcome call_roll(MPI_Comm communicator, int rank, int ranks, const roll_answer& own) {
  const bool failed = own.failure != nullptr;
  std::array<std::uint64_t, 4> greatest{failed ? static_cast<std::uint64_t>(ranks - rank) : 0,
                                        failed ? 0U : 1U, own.leaving ? 0U : 1U, own.value};
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, greatest.data(), static_cast<int>(greatest.size()),
                       MPI_UINT64_T, MPI_MAX, communicator, &request));
  wait_politely(request);
  const auto [ranks_from_culprit, any_well, any_staying, value] = greatest;
  roll_outcome outcome{std::nullopt, value, any_staying == 0};
  if (ranks_from_culprit == 0) return outcome;

  const int culprit = ranks - static_cast<int>(ranks_from_culprit);
  failure_report report = rank == culprit ? failure_report::of(own.failure) : failure_report{};
  report.broadcast(communicator, culprit);
  outcome.failure = report.laid_at(any_well != 0 ? "rank " + std::to_string(culprit) : "");
  return outcome;
}

}  // namespace vyre::mpi::detail
