// Around the scan of a column: its index before, and afterwards the matches that depend on where
// records begin, which are the empty ones at offset 0 and those of rules with flag H.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/scan/column.hpp>
#include <vyre/scan/detail/execute/device_executor.hpp>
#include <vyre/scan/detail/records/column_index.hpp>
#include <vyre/scan/detail/records/empty_matches.hpp>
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

/// One of these, in device memory. The last two are as in a `scan_output`.
struct column_output {
  buffer<record_match>* list = nullptr;
  std::uint64_t* counts = nullptr;
  std::uint64_t* lowest_ids = nullptr;
};

template <class Backend, class Policy>
class device_column_executor;

class column_executor : public abstract_executor<executor_kind::records, device_column_executor> {
 public:
  /// `ends` was made for the same program, backend and policy.
  virtual void execute(executor& ends, const column& records, const column_output& wanted) = 0;
};

template <class Backend, class Policy>
class device_column_executor final : public column_executor {
 public:
  device_column_executor(const Backend& backend, const program& rules, const options& /*choices*/)
      : backend_{backend},
        index_{backend},
        empty_rules_{to_device(backend, empty_match_rules(rules))},
        single_ids_{to_device(backend, rules.single_match_ids())},
        ids_{to_device(backend, single_ids_.empty() ? rules.ids().first(0) : rules.ids())} {}

  void execute(executor& ends, const column& records, const column_output& wanted) override {
    const scan_input input = index_.build(records);
    if (!input.column.exists()) return;
    static_cast<device_executor<Backend, Policy>&>(ends).prepare_for_columns();
    if (wanted.list != nullptr) {
      *wanted.list = list(ends, input);
    } else if (wanted.counts != nullptr && !single_ids_.empty()) {
      const buffer<record_match> all = list(ends, input);
      for_each_index<Policy>(backend_, all.size(),
                             count_match{all.data(), ids_.view(), wanted.counts});
    } else {
      ends.execute(input, {.counts = wanted.counts, .lowest_ids = wanted.lowest_ids});
      if (!empty_rules_.empty()) fold_empty_matches({input.column, empty_rules_.view()}, wanted);
    }
  }

 private:
  buffer<record_match> list(executor& ends, const scan_input& input) {
    match_list<record_match, Backend> found{backend_, "the column"};
    ends.execute(input, {.list = &found});
    buffer<record_match> all = std::move(found.items);
    for_each_index<Policy>(backend_, all.size(), assign_record{input.column, all.data()});
    if (!empty_rules_.empty())
      all =
          with_empty_matches<Policy>(backend_, std::move(all), {input.column, empty_rules_.view()});
    if (!single_ids_.empty())
      all = without_repeats<Policy>(backend_, std::move(all), single_ids_.view());
    return all;
  }

  void fold_empty_matches(const empty_matches& found, const column_output& wanted) {
    if (wanted.counts != nullptr) {
      backend_.launch(grid_over<Policy>(backend_, found.column.records),
                      count_empty_matches{found, wanted.counts});
    } else {
      for_each_index<Policy>(backend_, found.column.records,
                             lower_by_empty_matches{found, wanted.lowest_ids});
    }
  }

  Backend backend_;
  column_index<Backend, Policy> index_;
  buffer<empty_match_rule> empty_rules_;
  buffer<std::uint32_t> single_ids_;
  buffer<std::uint32_t> ids_;  // Only beside `single_ids_`.
};

}  // namespace vyre::scan::detail
