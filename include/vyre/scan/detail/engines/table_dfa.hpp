// The table-driven DFA: one thread a chunk, one dependent lookup a byte.
#pragma once

#include <cstdint>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/tables/engine_tables.hpp>

namespace vyre::scan::detail {

template <class Word, table_layout Layout>
struct table_dfa {
  using word = Word;
  using entry = std::conditional_t<
      Layout == table_layout::direct, std::uint8_t,
      std::conditional_t<Layout == table_layout::classed, std::uint16_t, std::uint32_t>>;
  static constexpr bool in_shared = Layout != table_layout::global;

  static constexpr team_kind team_width = team_kind::thread;
  static constexpr unsigned max_block_threads = 1024;
  static constexpr bool needs_cache = !in_shared;
  static constexpr unsigned unrolled_bytes = 16;

  VYRE_HOST_DEVICE static std::uint32_t shared_bytes(const engine_data<Word>& data,
                                                     unsigned /*threads*/) {
    return in_shared ? data.table.image_bytes : table_rows_at;
  }

  template <class Context>
  class machine {
   public:
    static constexpr team_kind team_width = table_dfa::team_width;
    using alarm = std::uint32_t;

    std::uint32_t state = 0;

    VYRE_HOST_DEVICE machine(Context& ctx, vyre::detail::thread_team<Context>& /*team*/,
                             const engine_data<Word>& data)
        : table_{data.table}, copy_{reinterpret_cast<const std::uint8_t*>(ctx.shared())} {
      auto* copy = reinterpret_cast<vector16*>(ctx.shared());
      for (std::uint32_t index = ctx.thread(); index < shared_bytes(data, 0) / sizeof(vector16);
           index += ctx.block_threads()) {
        copy[index] = Context::load_readonly(table_.image + index);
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
        step_column(table_.first_mark_column + symbol - 256);
      }
    }

    VYRE_HOST_DEVICE void note(alarm& highest) const { highest = max(highest, state); }
    [[nodiscard]] VYRE_HOST_DEVICE bool raised(alarm highest) const {
      return highest >= table_.first_accepting;
    }
    [[nodiscard]] VYRE_HOST_DEVICE bool accepts() const { return raised(state); }

    template <class Visit>
    VYRE_HOST_DEVICE void for_each_report(Visit visit) const {
      std::uint32_t index = state - table_.first_accepting;
      VYRE_ROLLED
      do {
        const report_link link = Context::load_readonly(table_.reports + index);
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
      const std::uint32_t at = state * table_.row_bytes + column * std::uint32_t{sizeof(entry)};
      if constexpr (in_shared) {
        state = *reinterpret_cast<const entry*>(copy_ + table_rows_at + at);
      } else {
        const std::uint8_t* rows =
            reinterpret_cast<const std::uint8_t*>(table_.image) + table_rows_at;
        state = Context::load_readonly(reinterpret_cast<const entry*>(rows + at));
      }
    }

    const table_view& table_;
    const std::uint8_t* copy_;
  };
};

}  // namespace vyre::scan::detail
