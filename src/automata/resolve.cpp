// Turns assertions into positions. A position is split by kind of symbol where a condition tells
// its symbols apart, and a condition at either end of a match becomes a position that reads the
// symbol before the match or after it.
#include <algorithm>
#include <utility>

#include "automata/build.hpp"

namespace vyre::automata {
namespace {

class assertion_resolver {
 public:
  /// With `look_ahead`, every accept is delayed by a symbol. Without it, no exit that can be
  /// reached may depend on the symbol after it.
  assertion_resolver(const nfa& source, bool look_ahead) : source_{&source}, slots_(source.size()) {
    out_.looks_ahead = look_ahead;
    for (std::uint32_t index = 0; index < final(); ++index) {
      slots_[index].kinds = kinds_of(source.positions[index].symbols);
      for (const interval& to : source.follow(index)) {
        if (to.first == final()) slots_[index].exit |= source.label_of(to).when;
      }
    }
    for_each_edge(0, [&](interval to, condition when) {
      for (; to.first <= to.last; ++to.first) slots_[to.first].entry |= when;
    });
    // An empty match is a match of whichever symbol comes before it. It takes the final's place.
    const condition empty = std::exchange(slots_[0], {}).exit;
    if (empty != never) slots_.back() = {.kinds = kinds::all, .entry = always, .exit = empty};
  }

  [[nodiscard]] nfa resolve() && {
    split_positions();
    lay_out();
    connect();
    return std::move(out_);
  }

 private:
  /// What becomes of one position of the source.
  struct slot {
    kind_set kinds = 0;
    condition entry = never;  // Where a match may begin with it.
    condition exit = never;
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

  [[nodiscard]] std::uint32_t size() const { return source_->size(); }
  [[nodiscard]] std::uint32_t final() const { return size() - 1; }

  /// Calls `visit(range, condition)` for the edges that do not end the match.
  template <class Visit>
  void for_each_edge(std::uint32_t from, Visit visit) const {
    for (const interval& to : source_->follow(from)) {
      if (to.first != final()) visit(to, source_->label_of(to).when);
    }
  }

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
    for (std::uint32_t index = 1; index < size(); ++index) {
      slot& own = slots_[index];
      if (is_guarded(own.entry)) split_ahead(kinds::all, own.entry, own);
      if (is_guarded(own.exit)) split_behind(own, own.exit, kinds::all);
      for_each_edge(index, [&](interval to, condition when) {
        for (; when != always && to.first <= to.last; ++to.first) {
          split_behind(own, when, slots_[to.first].kinds);
          split_ahead(own.kinds, when, slots_[to.first]);
        }
      });
    }
  }

  /// Whether `index` leads to the next position and both have a condition on `side`. Such a run
  /// shares its look-around, which would otherwise cut the ranges that span it.
  [[nodiscard]] bool run_continues(std::uint32_t index, condition slot::* side) const {
    if (index + 1 == size() || slots_[index + 1].*side == never) return false;
    bool leads_on = false;
    for_each_edge(index, [&](interval to, condition /*when*/) {
      leads_on = leads_on || (to.first <= index + 1 && index < to.last);
    });
    return leads_on && slots_[index].*side != never;
  }

  void lay_out() {
    out_.positions.reserve(size());
    origins_.reserve(size());
    std::uint32_t entries_end = 0;
    std::uint32_t exits_begin = 1;
    for (std::uint32_t index = 1; index < size(); ++index) {
      if (index >= entries_end && is_guarded(slots_[index].entry)) {
        entries_end = index + 1;
        while (run_continues(entries_end - 1, &slot::entry)) ++entries_end;
        add_look_around(role::look_behind, {index, entries_end - 1});
      }
      add_parts(index);
      if (out_.looks_ahead && !run_continues(index, &slot::exit)) {
        if (slots_[index].exit != never) {
          add_look_around(role::look_ahead, {exits_begin, index});
        }
        exits_begin = index + 1;
      }
    }
  }

  void add_parts(std::uint32_t index) {
    slot& own = slots_[index];
    const position& from = source_->positions[index == final() ? 0 : index];
    own.first_part = out_.size();
    for_each_part(own, [&](kind_set part) {
      out_.positions.push_back(
          {.symbols = from.symbols & symbols_of(part),
           .starts = own.entry != never && allowed_behind(own.entry, part) == kinds::all,
           .accepts = own.exit != never && !out_.looks_ahead && allowed_ahead(own.exit, part) != 0,
           .looks_behind = from.looks_behind});
      origins_.push_back({role::part, part, {index, index}});
    });
    own.end_part = out_.size();
  }

  /// Adds a position for each context that some part of `sources` needs.
  void add_look_around(role purpose, interval sources) {
    const bool behind = purpose == role::look_behind;
    std::vector<kind_set> needed;
    for (std::uint32_t index = sources.first; index <= sources.last; ++index) {
      const slot& own = slots_[index];
      for_each_part(own, [&](kind_set part) {
        needed.push_back(behind ? allowed_behind(own.entry, part) : allowed_ahead(own.exit, part));
      });
      if (!behind) slots_[index].first_look_ahead = out_.size();
    }
    sort_unique(needed);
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
    out_.follow_ranges.reserve(source_->follow_ranges.size());
    for (const origin& from : origins_) {
      if (from.purpose == role::look_behind) connect_look_behind(from);
      if (from.purpose == role::part) connect_part(from);
      out_.add_row(successors_);
    }
  }

  void connect_look_behind(const origin& from) {
    for (std::uint32_t to = from.sources.first; to <= from.sources.last; ++to) {
      for (std::uint32_t part = slots_[to].first_part; part < slots_[to].end_part; ++part) {
        if (allowed_behind(slots_[to].entry, origins_[part].kinds) == from.kinds) {
          successors_.push_back({part, part});
        }
      }
    }
  }

  void connect_part(const origin& from) {
    const std::uint32_t index = from.sources.first;
    for_each_edge(index, [&](interval edge, condition when) {
      const interval parts{slots_[edge.first].first_part, slots_[edge.last].end_part - 1};
      if (when == always) return append_difference(parts, look_around_, successors_);
      const kind_set ahead = allowed_ahead(when, from.kinds);
      for (std::uint32_t to = parts.first; to <= parts.last; ++to) {
        if (origins_[to].purpose == role::part && (origins_[to].kinds & ahead) != 0) {
          successors_.push_back({to, to});
        }
      }
    });
    if (!out_.looks_ahead) return;
    if (const kind_set ahead = allowed_ahead(slots_[index].exit, from.kinds); ahead != 0) {
      std::uint32_t to = slots_[index].first_look_ahead;
      while (origins_[to].kinds != ahead) ++to;
      successors_.push_back({to, to});
    }
  }

  const nfa* source_;
  nfa out_;
  std::vector<slot> slots_;
  std::vector<origin> origins_;
  interval_list look_around_;  // The positions of the result that are no part of the source's.
  interval_list successors_;
};

}  // namespace

nfa resolve_assertions(const nfa& labelled, bool look_ahead) {
  const auto is_guarded_exit = [&](const interval& to) {
    return to.first + 1 == labelled.size() && is_guarded(labelled.label_of(to).when);
  };
  if (look_ahead || std::ranges::any_of(labelled.follow_ranges, is_guarded_exit)) {
    // Only trimming shows whether the exits that need it can be reached.
    nfa delayed = trimmed(assertion_resolver{labelled, true}.resolve());
    const auto depends_on_symbol = [](const position& each) {
      return each.accepts && each.symbols != symbols_ahead(kinds::all);
    };
    if (look_ahead || std::ranges::any_of(delayed.positions, depends_on_symbol)) return delayed;
  }
  return trimmed(assertion_resolver{labelled, false}.resolve());
}

}  // namespace vyre::automata
