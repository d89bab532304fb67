// The table-driven DFA: one thread a chunk, one dependent lookup a byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/report.hpp>

namespace vyre::scan::detail {

enum class table_layout {
  direct,   ///< Up to 256 states, a column for each symbol, in shared memory.
  classed,  ///< 16-bit states, a column for each class of symbols, in shared memory.
  global,   ///< 32-bit states and classes, left to the caches.
};

/// A table's image opens with the column of each byte; the rows follow.
inline constexpr std::uint32_t table_rows_at = 256;

/// The reports of a state form a list, so that the usual single one costs a single load.
struct alignas(8) report_link {
  report found;
  std::uint32_t next;  ///< 0 ends the list.
};

template <class Word, table_layout Layout>
struct table_dfa {
  using word = Word;
  using entry = std::conditional_t<
      Layout == table_layout::direct, std::uint8_t,
      std::conditional_t<Layout == table_layout::classed, std::uint16_t, std::uint32_t>>;
  static constexpr bool in_shared = Layout != table_layout::global;

  static constexpr team_kind team_width = team_kind::thread;
  static constexpr unsigned max_block_threads = 1024;
  static constexpr unsigned unrolled_bytes = 16;

  const vector16* image;
  std::uint32_t image_bytes;
  std::uint32_t row_bytes;
  std::uint32_t first_mark_column;
  std::uint32_t first_accepting;  ///< State 0 is the empty one, and the accepting states come last.
  const report_link* reports;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t shared_bytes(unsigned /*threads*/) const {
    return in_shared ? image_bytes : table_rows_at;
  }

  template <class Context>
  class machine {
   public:
    static constexpr team_kind team_width = table_dfa::team_width;
    using alarm = std::uint32_t;

    std::uint32_t state = 0;

    VYRE_HOST_DEVICE machine(Context& ctx, vyre::detail::thread_team<Context>& /*team*/,
                             const table_dfa& engine)
        : engine_{engine}, copy_{reinterpret_cast<const std::uint8_t*>(ctx.shared())} {
      auto* copy = reinterpret_cast<vector16*>(ctx.shared());
      for (std::uint32_t index = ctx.thread(); index < engine.shared_bytes(0) / sizeof(vector16);
           index += ctx.block_threads()) {
        copy[index] = Context::load_readonly(engine.image + index);
      }
      ctx.sync_block();
    }

    VYRE_HOST_DEVICE void step_byte(std::uint32_t byte) {
      step_column(Layout == table_layout::direct ? byte : copy_[byte]);
    }
    VYRE_HOST_DEVICE void step(std::uint32_t symbol) {
      if (symbol < 256) {
        step_byte(symbol);
      } else {
        step_column(engine_.first_mark_column + symbol - 256);
      }
    }

    VYRE_HOST_DEVICE void note(alarm& highest) const { highest = max(highest, state); }
    [[nodiscard]] VYRE_HOST_DEVICE bool raised(alarm highest) const {
      return highest >= engine_.first_accepting;
    }
    [[nodiscard]] VYRE_HOST_DEVICE bool accepts() const { return raised(state); }

    template <class Visit>
    VYRE_HOST_DEVICE void for_each_report(Visit visit) const {
      std::uint32_t index = state - engine_.first_accepting;
      VYRE_ROLLED
      do {
        const report_link link = Context::load_readonly(engine_.reports + index);
        visit(link.found);
        index = link.next;
      } while (index != 0);
    }

    VYRE_HOST_DEVICE void clear() { state = 0; }
    VYRE_HOST_DEVICE void load(const Word* stored) { state = static_cast<std::uint32_t>(*stored); }
    /// What is added to a DFA's state is always a whole state.
    VYRE_HOST_DEVICE void add(const Word* stored) { load(stored); }
    VYRE_HOST_DEVICE void store(Word* stored) const { *stored = state; }
    VYRE_HOST_DEVICE bool equals(const Word* stored) const { return *stored == state; }

   private:
    VYRE_HOST_DEVICE void step_column(std::uint32_t column) {
      const std::uint32_t at = state * engine_.row_bytes + column * std::uint32_t{sizeof(entry)};
      if constexpr (in_shared) {
        state = *reinterpret_cast<const entry*>(copy_ + table_rows_at + at);
      } else {
        const std::uint8_t* rows =
            reinterpret_cast<const std::uint8_t*>(engine_.image) + table_rows_at;
        state = Context::load_readonly(reinterpret_cast<const entry*>(rows + at));
      }
    }

    const table_dfa& engine_;
    const std::uint8_t* copy_;
  };
};

}  // namespace vyre::scan::detail
