// Around the scan of a column: its index before, and afterwards the matches that depend on where
// records begin, which are the empty ones at offset 0 and those of rules with flag H.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <vyre/scan/column.hpp>
#include <vyre/scan/detail/execute/device_executor.hpp>
#include <vyre/scan/detail/records/column_index.hpp>
#include <vyre/scan/detail/records/empty_matches.hpp>
#include <vyre/scan/detail/records/fired_list.hpp>
#include <vyre/scan/detail/records/single_matches.hpp>

namespace vyre::scan::detail {

/// For a list whose ends are still places.
struct assign_record {
  column_view column;
  record_match* list;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    const record_match found = list[index];
    const std::uint32_t record = column.record_of(found.end - 1);
    list[index] = {found.end - column.begin_of(record), found.id, record};
  }
};

struct count_match {
  const record_match* list;
  span<const std::uint32_t> ids;
  std::uint64_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    vyre::detail::relaxed::add(ctx, counts + place_among(ids, list[index].id), std::uint64_t{1});
  }
};

/// One of the first five. All but the two lists are in device memory.
struct column_output {
  buffer<record_match>* list = nullptr;
  std::uint64_t* counts = nullptr;  ///< By rank. They are added to.
  std::uint64_t* lowest_ids = nullptr;
  buffer<fired_rule>* fired = nullptr;
  std::uint32_t* matrix = nullptr;
  /// Nothing then waits for the device, and without a `matrix` the fired rules go to `room`.
  column_status* status = nullptr;
  span<fired_rule> room{};
};

template <class Backend, class Policy>
class device_column_executor;

class column_executor : public abstract_executor<executor_kind::records, device_column_executor> {
 public:
  /// `ends` was made for the same program, backend and policy.
  virtual void execute(executor& ends, const column& records, const column_output& wanted) = 0;
  virtual void reserve(executor& ends, const limits& most) = 0;
};

template <class Backend, class Policy>
class device_column_executor final : public column_executor {
 public:
  device_column_executor(const Backend& backend, const program& rules, const options& /*choices*/)
      : backend_{backend},
        index_{backend},
        empty_rules_{to_device(backend, empty_match_rules(rules))},
        single_ids_{to_device(backend, rules.single_match_ids())},
        ids_{to_device(backend, rules.ids())},
        block_sums_{backend, loop_over<Policy>(backend, unlimited / 2).max_blocks},
        status_{backend, 1} {}

  void execute(executor& ends, const column& records, const column_output& wanted) override {
    static_cast<device_executor<Backend, Policy>&>(ends.automata()).prepare_for_columns();
    if (wanted.status != nullptr) return fire_async(ends, records, wanted);
    const scan_input input = index_.build(records);
    if (!input.column.exists()) return;
    if (wanted.list != nullptr) {
      *wanted.list = list(ends, input);
    } else if (wanted.fired != nullptr) {
      *wanted.fired = list_fired(ends, records, input);
    } else if (wanted.counts == nullptr) {
      fire(ends, input, {{wanted.matrix, row_words()}, wanted.lowest_ids, 0, input.column.records});
    } else if (!single_ids_.empty()) {
      const buffer<record_match> all = list(ends, input);
      for_each_index<Policy>(backend_, all.size(),
                             count_match{all.data(), ids_.view(), wanted.counts});
    } else {
      ends.automata().execute(input, {.counts = wanted.counts});
      ends.add_to_column(input, {.counts = wanted.counts});
      if (empty_rules_.empty()) return;
      backend_.launch(grid_over<Policy>(backend_, input.column.records),
                      count_empty_matches{{input.column, empty_rules_.view()}, wanted.counts});
    }
  }

  void reserve(executor& ends, const limits& most) override {
    static_cast<device_executor<Backend, Policy>&>(ends.automata()).prepare_for_columns();
    index_.reserve(most);
    ends.reserve(most.text_bytes, true);
    vyre::detail::grow(backend_, matrix_, most.records * row_words());
  }

 private:
  buffer<record_match> list(executor& ends, const scan_input& input) {
    match_list<record_match, Backend> found{backend_, "the column"};
    ends.automata().execute(input, {.list = &found});
    buffer<record_match> all = std::move(found.items);
    for_each_index<Policy>(backend_, all.size(), assign_record{input.column, all.data()});
    if (!empty_rules_.empty())
      all =
          with_empty_matches<Policy>(backend_, std::move(all), {input.column, empty_rules_.view()});
    ends.add_to_column(input, {.list = &all});
    if (!single_ids_.empty())
      all = without_repeats<Policy>(backend_, std::move(all), single_ids_.view());
    return all;
  }

  [[nodiscard]] std::uint32_t row_words() const {
    return vyre::detail::words_for(static_cast<std::uint32_t>(ids_.size()));
  }

  void fire(executor& ends, const scan_input& input, const fired_sink& fired) {
    if (fired.lowest_ids == nullptr)
      backend_.fill_bytes(span{fired.matrix.words, std::uint64_t{fired.records} * row_words()}, 0);
    ends.automata().execute(input, {.fired = fired});
    ends.add_to_column(input, {.fired = fired});
    if (empty_rules_.empty()) return;
    for_each_index<Policy>(backend_, input.column.records,
                           fire_empty_matches{{input.column, empty_rules_.view()}, fired});
  }

  void write_fired(const fired_sink& fired, std::uint64_t first_record,
                   const column_output& wanted) {
    const std::uint64_t words = std::uint64_t{fired.records} * row_words();
    loop_config config = loop_over<Policy>(backend_, max(words, std::uint64_t{1}));
    config.shared_bytes = vyre::detail::block_team_shared_bytes;
    backend_.loop(config, list_fired_rules{fired.matrix,
                                           {words, block_sums_.data()},
                                           ids_.data(),
                                           static_cast<std::uint32_t>(first_record),
                                           wanted.room,
                                           wanted.matrix != nullptr,
                                           wanted.status});
  }

  /// In slices, where many rules and short records would make the matrix dwarf the text.
  buffer<fired_rule> list_fired(executor& ends, const column& records, scan_input input) {
    const std::uint64_t most_words =
        (input.text.end / 4 + Policy::state_cache_bytes) / sizeof(std::uint32_t);
    const std::uint64_t slice = max(most_words / max(row_words(), 1U), std::uint64_t{1});
    std::vector<buffer<fired_rule>> parts;
    std::uint64_t total = 0;
    for (std::uint64_t first = 0; first < records.size(); first += slice) {
      const std::uint64_t count = min(slice, records.size() - first);
      if (count != records.size()) input = index_.build(index_.slice_of(records, first, count));
      const std::uint64_t words = count * row_words();
      const fired_sink fired{
          {vyre::detail::grow(backend_, words <= matrix_.size() ? matrix_ : slice_, words).data(),
           row_words()},
          nullptr,
          0,
          input.column.records};
      fire(ends, input, fired);
      write_fired(fired, first, {.status = status_.data()});
      column_status counted{};
      backend_.copy_to_host(status_.view(), {&counted, 1});
      parts.push_back(allocate_list<fired_rule>(backend_, counted.needed, "the column"));
      write_fired(fired, first, {.status = status_.data(), .room = parts.back().view()});
      total += counted.needed;
    }
    if (parts.size() == 1) return std::move(parts[0]);
    buffer<fired_rule> all = allocate_list<fired_rule>(backend_, total, "the column");
    span<fired_rule> rest = all.view();
    for (const buffer<fired_rule>& part : parts) {
      backend_.copy_on_device(part.view(), rest.first(part.size()));
      rest = rest.subspan(part.size());
    }
    return all;
  }

  void fire_async(executor& ends, const column& records, const column_output& wanted) {
    ends.require_async();
    const std::uint64_t bytes = index_.bytes_of(records);
    if (records.size() * row_words() > matrix_.size() ||
        !index_.has_room_for({bytes, records.size()}) || !ends.is_reserved(bytes)) {
      throw error{errc::invalid_argument, "the column",
                  "no room is reserved for " + std::to_string(records.size()) + " records in " +
                      std::to_string(bytes) + " bytes",
                  "call the record scanner's reserve() with the largest column first"};
    }
    const fired_sink fired{{wanted.matrix != nullptr ? wanted.matrix : matrix_.data(), row_words()},
                           nullptr,
                           1,
                           static_cast<std::uint32_t>(records.size())};
    backend_.fill_bytes(span{wanted.status, 1}, 0xFF);
    if (fired.is_wanted()) {
      fire(ends, index_.build_padded(records, &wanted.status->bad_offset), fired);
      // The caller's records were empty, and a rule may fire on that.
      if (!empty_rules_.empty()) {
        for_each_index<Policy>(backend_, records.size() * row_words(),
                               clear_if_bad{wanted.status, fired.matrix.words});
      }
    }
    write_fired(fired, 0, wanted);
  }

  Backend backend_;
  column_index<Backend, Policy> index_;
  buffer<empty_match_rule> empty_rules_;
  buffer<std::uint32_t> single_ids_;
  buffer<std::uint32_t> ids_;
  buffer<std::uint64_t> block_sums_;
  buffer<column_status> status_;
  buffer<std::uint32_t> matrix_;
  buffer<std::uint32_t> slice_;  // For a larger matrix, since a captured graph may use that one.
};

}  // namespace vyre::scan::detail
