// The caller's communicator, with collectives of any size over host memory. There are no messages
// from point to point, so it needs no duplicate, and holds nothing that MPI_Finalize must wait for.
#pragma once

#include <mpi.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <numeric>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/error.hpp>
#include <vyre/mpi/detail/status_exchange.hpp>

namespace vyre::mpi::detail {

/// What the ranks must agree on, as one number.
struct fingerprint {
  std::uint64_t value = 0;

  template <class... Number>
  void add(Number... numbers) {
    ((value = mix_bits(value + 1) ^ static_cast<std::uint64_t>(numbers)), ...);
  }

  void add_text(std::string_view text) {
    add(text.size());
    for (const char byte : text) add(byte);
  }
};

/// Where a rank's share begins, if `items` are divided as evenly as can be.
inline std::uint64_t share_start(std::uint64_t items, int rank, int ranks) {
  return (items / ranks * rank) + min<std::uint64_t>(items % ranks, rank);
}

/// Each collective throws a `shared_error` if a rank has failed under `guard`.
class peers {
 public:
  /// MPI counts in `int`, so more than `wave_bytes` go in several calls.
  explicit peers(MPI_Comm communicator, std::size_t wave_bytes = std::size_t{256} << 20U)
      : communicator_{communicator}, wave_bytes_{wave_bytes} {
    require_usable();
    check(MPI_Comm_rank(communicator, &rank_));
    check(MPI_Comm_size(communicator, &size_));
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Returns the result of `work()` on every rank, or throws the same error on every rank. `work`
  /// lets a `shared_error` pass; a `job_scope` serves code that might not.
  template <class Work>
  std::invoke_result_t<Work&> guard(Work&& work) const {
    try {
      if constexpr (std::is_void_v<std::invoke_result_t<Work&>>) {
        work();
        meet();
      } else {
        std::invoke_result_t<Work&> result = work();
        meet();
        return result;
      }
    } catch (const shared_error& failure) {
      if (failure.is_of_mpi() || failure.is_known_to(communicator_)) throw;
      announce(std::current_exception());
    } catch (...) {
      announce(std::current_exception());
    }
  }

  [[nodiscard]] job_status report(const rank_status& own) const {
    return exchange_status(communicator_, rank_, size_, own);
  }

  [[nodiscard]] std::uint64_t greatest(std::uint64_t own) const {
    const job_status outcome = report({.value = own});
    if (outcome.failure) throw shared_error{*outcome.failure};
    return outcome.greatest_value;
  }

  [[nodiscard]] std::uint64_t least(std::uint64_t own) const { return ~greatest(~own); }

  void meet() const { static_cast<void>(greatest(0)); }

  void require_same(std::uint64_t own, std::string_view place, std::string_view cause,
                    std::string_view remedy) const {
    const std::uint64_t most = greatest(own);
    if (least(own) != most) throw error{errc::invalid_argument, place, cause, remedy};
  }

  /// Every rank's value, on every rank.
  template <class T>
  [[nodiscard]] std::vector<T> collect(const T& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size_);
    meet();
    check(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, communicator_));
    return all;
  }

  /// Makes `items`, a vector or a string, what they are on rank `from`.
  template <class Container>
  void broadcast(Container& items, int from = 0) const {
    items.resize(greatest(rank_ == from ? items.size() : 0));
    in_waves(std::as_writable_bytes(std::span{items}), [&](std::byte* bytes, int count) {
      return MPI_Bcast(bytes, count, MPI_BYTE, from, communicator_);
    });
  }

  /// Element by element, in place. Every rank has as many.
  template <class T>
  void combine(std::vector<T>& values, MPI_Op operation) const {
    static_assert(std::is_same_v<T, std::uint32_t> || std::is_same_v<T, std::uint64_t>);
    const bool compares = operation == MPI_MIN || operation == MPI_MAX;
    MPI_Datatype type = sizeof(T) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
    if (compares) {
      type = sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
      flip_top_bits(values);
    }
    in_waves(std::span{values}, [&](T* first, int count) {
      return MPI_Allreduce(MPI_IN_PLACE, first, count, type, operation, communicator_);
    });
    if (compares) flip_top_bits(values);
  }

  /// Sends `outgoing[r]` to rank r, and returns what arrives, in the order of the senders.
  template <class Row, class T = typename Row::value_type>
  [[nodiscard]] std::vector<T> exchange(const std::vector<Row>& outgoing) const {
    std::vector<std::span<const std::byte>> from;
    std::vector<std::uint64_t> sent;
    for (const Row& row : outgoing) {
      from.push_back(std::as_bytes(std::span{row}));
      sent.push_back(from.back().size());
    }
    std::vector<std::uint64_t> received(size_);
    const std::uint64_t longest = greatest(*std::max_element(sent.begin(), sent.end()));
    if (longest == 0) return {};
    check(MPI_Alltoall(sent.data(), 1, MPI_UINT64_T, received.data(), 1, MPI_UINT64_T,
                       communicator_));

    std::vector<T> incoming(std::reduce(received.begin(), received.end()) / sizeof(T));
    std::span<std::byte> rest = std::as_writable_bytes(std::span{incoming});
    std::vector<std::span<std::byte>> into;
    for (const std::uint64_t bytes : received) {
      into.push_back(rest.first(bytes));
      rest = rest.subspan(bytes);
    }
    const std::uint64_t stride = max<std::uint64_t>(wave_bytes_ / size_, 1);
    for (std::uint64_t done = 0; done < longest; done += stride)
      exchange_wave(from, into, done, stride);
    return incoming;
  }

  /// An exchange in which this rank has something for one other, or for none if `to` is no rank.
  template <class Row, class T = typename Row::value_type>
  [[nodiscard]] std::vector<T> send(const Row& items, int to) const {
    std::vector<std::span<const T>> outgoing(size_);
    if (to >= 0 && to < size_) outgoing[to] = items;
    return exchange(outgoing);
  }

 private:
  [[noreturn]] void announce(const std::exception_ptr& failure) const {
    throw report({.failure = failure}).failure.value();
  }

  /// The same stretch of each row, end to end.
  struct packing {
    std::vector<int> counts;
    std::vector<int> places;
    std::vector<std::byte> bytes;

    template <class Row>
    packing(const std::vector<Row>& rows, std::uint64_t first, std::uint64_t most) {
      int total = 0;
      for (const Row& row : rows) {
        const std::uint64_t left = row.size() - min<std::uint64_t>(first, row.size());
        counts.push_back(static_cast<int>(min(left, most)));
        places.push_back(total);
        total += counts.back();
      }
      bytes.resize(total);
    }
  };

  void exchange_wave(const std::vector<std::span<const std::byte>>& from,
                     const std::vector<std::span<std::byte>>& into, std::uint64_t first,
                     std::uint64_t most) const {
    packing out{from, first, most};
    packing in{into, first, most};
    for (int rank = 0; rank < size_; ++rank) {
      if (out.counts[rank] == 0) continue;
      std::copy_n(&from[rank][first], out.counts[rank], &out.bytes[out.places[rank]]);
    }
    meet();
    check(MPI_Alltoallv(out.bytes.data(), out.counts.data(), out.places.data(), MPI_BYTE,
                        in.bytes.data(), in.counts.data(), in.places.data(), MPI_BYTE,
                        communicator_));
    for (int rank = 0; rank < size_; ++rank) {
      if (in.counts[rank] == 0) continue;
      std::copy_n(&in.bytes[in.places[rank]], in.counts[rank], &into[rank][first]);
    }
  }

  template <class T, class Call>
  void in_waves(std::span<T> items, const Call& call) const {
    meet();
    const std::size_t stride = max<std::size_t>(wave_bytes_ / sizeof(T), 1);
    for (std::size_t done = 0; done < items.size(); done += stride) {
      check(call(&items[done], static_cast<int>(min(stride, items.size() - done))));
    }
  }

  void require_usable() const {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started == 0 || ended != 0) {
      throw error{errc::invalid_argument, "the communicator", "MPI is not running",
                  "make this call between MPI_Init_thread and MPI_Finalize"};
    }
    int joins_two_groups = 0;
    if (communicator_ != MPI_COMM_NULL)
      check(MPI_Comm_test_inter(communicator_, &joins_two_groups));
    if (communicator_ == MPI_COMM_NULL || joins_two_groups != 0) {
      throw error{errc::invalid_argument, "the communicator", "it is null, or joins two groups",
                  "pass an intracommunicator that holds this rank, such as MPI_COMM_WORLD"};
    }
  }

  MPI_Comm communicator_;
  std::size_t wave_bytes_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace vyre::mpi::detail
