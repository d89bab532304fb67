// Runs a machine over chunks in parallel, though each begins in the state in which the one before
// it ends. In each round a chunk tries one more entry, until the tries link up from the first chunk
// to the last. One thread does the rest if they never do, so time stays linear.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/matches/grids.hpp>

namespace vyre::scan::detail::perl {

/// One chunk's try in one round. States are `state_words` long.
struct chunk_try {
  std::uint64_t* words;
  std::uint64_t state_words;

  /// One more than what the machine returned, or 0 if the chunk sat this round out.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t& result() const { return words[0]; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t* entry() const { return words + 1; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t* exit() const { return words + 1 + state_words; }

  VYRE_HOST_DEVICE void enter_with(const std::uint64_t* state) const {
    for (std::uint64_t word = 0; word < state_words; ++word) entry()[word] = state[word];
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool entered_with(const std::uint64_t* state) const {
    bool is_equal = result() != 0;
    for (std::uint64_t word = 0; is_equal && word < state_words; ++word)
      is_equal = entry()[word] == state[word];
    return is_equal;
  }
};

struct chunk_tries {
  static constexpr std::uint8_t most_rounds = 16;
  static constexpr std::uint8_t no_round = most_rounds;

  std::uint64_t chunks;
  std::uint64_t state_words;
  std::uint64_t* by_round[most_rounds];
  std::uint8_t rounds;  ///< Those that are over.
  /// The chunks before `settled` have had their true entries, in these rounds.
  std::uint8_t* true_rounds;
  std::uint64_t settled;

  [[nodiscard]] VYRE_HOST_DEVICE chunk_try of(std::uint64_t chunk, std::uint8_t round) const {
    return {by_round[round] + chunk * (1 + 2 * state_words), state_words};
  }

  [[nodiscard]] VYRE_HOST_DEVICE chunk_try true_try(std::uint64_t chunk) const {
    return of(chunk, true_rounds[chunk]);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint8_t round_with(std::uint64_t chunk,
                                                         const std::uint64_t* entry) const {
    for (std::uint8_t round = 0; round < rounds; ++round) {
      if (of(chunk, round).entered_with(entry)) return round;
    }
    return no_round;
  }

  /// What an unsettled chunk should try next, or null.
  [[nodiscard]] VYRE_HOST_DEVICE const std::uint64_t* guess_for(std::uint64_t chunk) const {
    const std::uint64_t* const last_true = true_try(settled - 1).exit();
    if (chunk == settled) return last_true;
    for (std::uint8_t round = 0; round < rounds; ++round) {
      const chunk_try before = of(chunk - 1, round);
      if (before.result() != 0 && round_with(chunk, before.exit()) == no_round)
        return before.exit();
    }
    // A state that chunks only pass on would otherwise take a round for each.
    return rounds > 1 && round_with(chunk, last_true) == no_round ? last_true : nullptr;
  }

  /// For `sum_up`: what the machine returned from the true entry.
  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t chunk) const {
    return true_try(chunk).result() - 1;
  }
};

/// For `for_each_index`, by chunk and then round: the next chunk's try that goes on from it.
struct link_tries {
  chunk_tries tries;
  std::uint8_t* links;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint64_t chunk = index / tries.rounds;
    const chunk_try own = tries.of(chunk, static_cast<std::uint8_t>(index % tries.rounds));
    links[index] = own.result() == 0 ? tries.no_round : tries.round_with(chunk + 1, own.exit());
  }
};

/// For `for_each_index`, over the words of a state.
struct copy_last_exit {
  chunk_tries tries;
  std::uint64_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t word) const {
    to[word] = tries.true_try(tries.chunks - 1).exit()[word];
  }
};

enum class round_kind : std::uint8_t { guess, in_turn, replay };

template <class Machine>
struct round_kernel {
  static constexpr unsigned max_block_threads = 128;

  Machine machine;
  chunk_tries tries;
  round_kind kind;
  std::uint64_t workers;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (ctx.global_thread() >= workers) return;
    const std::uint64_t first = kind == round_kind::replay ? 0 : tries.settled;
    VYRE_ROLLED
    for (std::uint64_t chunk = first + ctx.global_thread(); chunk < tries.chunks;
         chunk += workers) {
      const chunk_try own = due_try(chunk);
      if (own.words != nullptr) own.result() = 1 + machine(ctx, chunk, own.entry(), own.exit());
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE chunk_try due_try(std::uint64_t chunk) const {
    if (kind == round_kind::replay) return tries.true_try(chunk);
    if (tries.rounds == 0) return tries.of(chunk, 0);
    const bool guesses = kind == round_kind::guess;
    const std::uint64_t* const entry =
        guesses ? tries.guess_for(chunk) : tries.true_try(chunk - 1).exit();
    if (entry == nullptr) return {};
    if (!guesses) {
      const std::uint8_t known = tries.round_with(chunk, entry);
      tries.true_rounds[chunk] = known == tries.no_round ? 0 : known;
      if (known != tries.no_round) return {};
    }
    const chunk_try own = tries.of(chunk, guesses ? tries.rounds : 0);
    own.enter_with(entry);
    return own;
  }
};

/// A machine is called as `machine(ctx, chunk, entry, exit)`, by threads whose numbers are below
/// `workers`. The first chunk's entry is zeros, and so is the first guess at the others'.
template <class Backend, class Policy>
class speculation {
 public:
  /// `first_entry`, in device memory, stands for the first chunk's zeros unless it is null.
  template <class Machine>
  speculation(const Backend& backend, const Machine& machine, std::uint64_t workers,
              std::uint64_t chunks, std::uint64_t state_words,
              const std::uint64_t* first_entry = nullptr)
      : backend_{backend},
        workers_{workers},
        true_rounds_{backend, chunks},
        tries_{chunks, state_words, {}, 0, true_rounds_.data(), 0} {
    const std::uint64_t round_words = chunks * (1 + 2 * state_words);
    std::vector<std::uint8_t> true_rounds{0};
    do {
      memory_.push_back(vyre::detail::filled<std::uint64_t>(backend, round_words, 0));
      tries_.by_round[tries_.rounds] = memory_.back().data();
      if (tries_.rounds == 0 && first_entry != nullptr)
        backend.copy_on_device(span{first_entry, state_words},
                               span{tries_.of(0, 0).entry(), state_words});
      run(machine, round_kind::guess);
      ++tries_.rounds;
      follow_links(true_rounds);
      // More rounds than workers would take longer than one worker does.
    } while (tries_.settled != chunks &&
             tries_.rounds < min(workers, std::uint64_t{chunk_tries::most_rounds}) &&
             (backend.budget() - backend.bytes_in_use()) / 2 > round_words * sizeof(std::uint64_t));
    if (tries_.settled != chunks) run(machine, round_kind::in_turn);
  }

  /// Every chunk is settled.
  [[nodiscard]] const chunk_tries& tries() const { return tries_; }

  /// Runs each chunk from its true entry, now that what it finds can be written.
  template <class Machine>
  void replay(const Machine& machine) const {
    run(machine, round_kind::replay);
  }

 private:
  template <class Machine>
  void run(const Machine& machine, round_kind kind) const {
    const round_kernel<Machine> kernel{machine, tries_, kind,
                                       kind == round_kind::in_turn ? 1 : workers_};
    const unsigned threads = block_threads<Policy>(backend_, kernel.max_block_threads);
    backend_.launch({ceil_div(kernel.workers, std::uint64_t{threads}), threads}, kernel);
  }

  // The host does this, since each link waits for the one before.
  void follow_links(std::vector<std::uint8_t>& true_rounds) {
    buffer<std::uint8_t> on_device{backend_, (tries_.chunks - 1) * tries_.rounds};
    for_each_index<Policy>(backend_, on_device.size(), link_tries{tries_, on_device.data()});
    const std::vector<std::uint8_t> links = to_host(backend_, on_device);
    while (true_rounds.size() < tries_.chunks) {
      const std::uint8_t next =
          links[(true_rounds.size() - 1) * tries_.rounds + true_rounds.back()];
      if (next == chunk_tries::no_round) break;
      true_rounds.push_back(next);
    }
    tries_.settled = true_rounds.size();
    backend_.copy_to_device(span<const std::uint8_t>{true_rounds},
                            true_rounds_.view().first(true_rounds.size()));
  }

  Backend backend_;
  std::uint64_t workers_;
  buffer<std::uint8_t> true_rounds_;
  std::vector<buffer<std::uint64_t>> memory_;  // By round.
  chunk_tries tries_;
};

}  // namespace vyre::scan::detail::perl
