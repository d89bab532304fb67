// Removes the conditions from a Glushkov automaton. A position is split by kind of symbol where a
// condition tells its symbols apart, and a condition at either end of a match becomes a position
// that reads the symbol before the match or after it.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/glushkov.hpp>
#include <vyre/regex/intervals.hpp>

namespace vyre::regex::detail {

class assertion_resolver {
 public:
  /// With `look_ahead`, every accept is delayed by a symbol. Without it, no exit that can be
  /// reached may depend on the symbol after it.
  assertion_resolver(const guarded_automaton& source, bool look_ahead)
      : source_{&source}, slots_(source.positions.size()) {
    out_.looks_ahead = look_ahead;
  }

  [[nodiscard]] automaton resolve() && {
    split_positions();
    lay_out();
    connect();
    return std::move(out_);
  }

 private:
  /// What becomes of one position of the source.
  struct slot {
    kind_set kinds = 0;
    condition alike = always;  // The pairs of kinds that no condition on it tells apart.
    std::uint32_t first_part = 0;
    std::uint32_t end_part = 0;
    std::uint32_t first_look_ahead = 0;
  };

  enum class role : std::uint8_t { look_behind, part, look_ahead };

  /// Where one position of the result comes from.
  struct origin {
    role purpose;
    kind_set kinds;
    interval sources;
  };

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(slots_.size()); }

  /// Calls `visit` with the kinds of each part of a position.
  template <class Visit>
  static void for_each_part(const slot& whole, Visit visit) {
    for (kind_set left = whole.kinds; left != 0;) {
      const kind_set part = allowed_ahead(whole.alike, left & (0U - left)) & left;
      visit(part);
      left &= ~part;
    }
  }

  /// Separates the kinds of `behind` that differ in what `when` allows among `ahead`.
  static void split_behind(slot& behind, condition when, kind_set ahead) {
    for (kind_set kind = 1; kind <= ahead; kind <<= 1U) {
      if ((kind & ahead) != 0) separate(behind, allowed_behind(when, kind));
    }
  }

  static void split_ahead(kind_set behind, condition when, slot& ahead) {
    for (kind_set kind = 1; kind <= behind; kind <<= 1U) {
      if ((kind & behind) != 0) separate(ahead, allowed_ahead(when, kind));
    }
  }

  static void separate(slot& whole, kind_set some) {
    whole.alike &= between(some, some) | between(~some, ~some);
  }

  void split_positions() {
    for (std::uint32_t index = 0; index < size(); ++index) {
      slots_[index].kinds = kinds_of(source_->positions[index].symbols);
    }
    for (std::uint32_t index = 0; index < size(); ++index) {
      const guarded_position& from = source_->positions[index];
      slot& own = slots_[index];
      if (is_guarded(from.entry)) split_ahead(kinds::all, from.entry, own);
      if (is_guarded(from.exit)) split_behind(own, from.exit, kinds::all);
      for (const guarded_range& edge : source_->follow(index)) {
        for (std::uint32_t to = edge.first; edge.when != always && to <= edge.last; ++to) {
          split_behind(own, edge.when, slots_[to].kinds);
          split_ahead(own.kinds, edge.when, slots_[to]);
        }
      }
    }
  }

  /// Whether `index` leads to the next position and both have a condition on `side`. Such a run
  /// shares its look-around, which would otherwise cut the ranges that span it.
  [[nodiscard]] bool run_continues(std::uint32_t index, condition guarded_position::* side) const {
    if (index + 1 == size() || source_->positions[index + 1].*side == never) return false;
    bool leads_on = false;
    for (const guarded_range& edge : source_->follow(index)) {
      leads_on = leads_on || (edge.first <= index + 1 && index < edge.last);
    }
    return leads_on && source_->positions[index].*side != never;
  }

  void lay_out() {
    out_.positions.reserve(size());
    origins_.reserve(size());
    std::uint32_t entries_end = 0;
    std::uint32_t exits_begin = 0;
    for (std::uint32_t index = 0; index < size(); ++index) {
      if (index >= entries_end && is_guarded(source_->positions[index].entry)) {
        entries_end = index + 1;
        while (run_continues(entries_end - 1, &guarded_position::entry)) ++entries_end;
        add_look_around(role::look_behind, {index, entries_end - 1});
      }
      add_parts(index);
      if (out_.looks_ahead && !run_continues(index, &guarded_position::exit)) {
        if (source_->positions[index].exit != never) {
          add_look_around(role::look_ahead, {exits_begin, index});
        }
        exits_begin = index + 1;
      }
    }
  }

  void add_parts(std::uint32_t index) {
    const guarded_position& from = source_->positions[index];
    slot& own = slots_[index];
    own.first_part = out_.size();
    for_each_part(own, [&](kind_set part) {
      out_.positions.push_back(
          {.symbols = from.symbols & symbols_of(part),
           .starts = from.entry != never && allowed_behind(from.entry, part) == kinds::all,
           .accepts =
               from.exit != never && !out_.looks_ahead && allowed_ahead(from.exit, part) != 0,
           .looks_behind = from.looks_behind});
      origins_.push_back({role::part, part, {index, index}});
    });
    own.end_part = out_.size();
  }

  /// Adds a position for each context that some part of `sources` needs.
  void add_look_around(role purpose, interval sources) {
    const bool behind = purpose == role::look_behind;
    lean_vector<kind_set> needed;
    for (std::uint32_t index = sources.first; index <= sources.last; ++index) {
      const guarded_position& from = source_->positions[index];
      for_each_part(slots_[index], [&](kind_set part) {
        needed.push_back(behind ? allowed_behind(from.entry, part)
                                : allowed_ahead(from.exit, part));
      });
      if (!behind) slots_[index].first_look_ahead = out_.size();
    }
    vyre::detail::sort_unique(needed);
    for (const kind_set context : needed) {
      // A part that any symbol may precede starts by itself.
      if (context == 0 || (behind && context == kinds::all)) continue;
      look_around_.push_back({out_.size(), out_.size()});
      out_.positions.push_back(
          {.symbols = behind ? symbols_behind(context) : symbols_ahead(context),
           .starts = behind,
           .accepts = !behind,
           .looks_behind = behind});
      origins_.push_back({purpose, context, sources});
    }
  }

  void connect() {
    coalesce(look_around_);
    out_.follow_offsets.reserve(origins_.size() + 1);
    out_.follow_ranges.reserve(source_->edges.size());
    for (const origin& from : origins_) {
      if (from.purpose == role::look_behind) connect_look_behind(from);
      if (from.purpose == role::part) connect_part(from);
      add_follow_row(out_, successors_);
    }
  }

  void connect_look_behind(const origin& from) {
    for (std::uint32_t to = from.sources.first; to <= from.sources.last; ++to) {
      for (std::uint32_t part = slots_[to].first_part; part < slots_[to].end_part; ++part) {
        if (allowed_behind(source_->positions[to].entry, origins_[part].kinds) == from.kinds) {
          successors_.push_back({part, part});
        }
      }
    }
  }

  void connect_part(const origin& from) {
    const std::uint32_t index = from.sources.first;
    for (const guarded_range& edge : source_->follow(index)) {
      const interval parts{slots_[edge.first].first_part, slots_[edge.last].end_part - 1};
      if (edge.when == always) {
        append_difference(parts, look_around_, successors_);
        continue;
      }
      const kind_set ahead = allowed_ahead(edge.when, from.kinds);
      for (std::uint32_t to = parts.first; to <= parts.last; ++to) {
        if (origins_[to].purpose == role::part && (origins_[to].kinds & ahead) != 0) {
          successors_.push_back({to, to});
        }
      }
    }
    if (!out_.looks_ahead) return;
    if (const kind_set ahead = allowed_ahead(source_->positions[index].exit, from.kinds);
        ahead != 0) {
      std::uint32_t to = slots_[index].first_look_ahead;
      while (origins_[to].kinds != ahead) ++to;
      successors_.push_back({to, to});
    }
  }

  const guarded_automaton* source_;
  automaton out_;
  lean_vector<slot> slots_;
  lean_vector<origin> origins_;
  interval_list look_around_;  // The positions of the result that are no part of the source's.
  interval_list successors_;
};

}  // namespace vyre::regex::detail
