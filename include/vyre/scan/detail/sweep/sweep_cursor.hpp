// Where a sweep's run is in its text. In a column, the place where two records meet has three
// symbols: the end mark, a begin mark and the byte.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/sweep_job.hpp>

namespace vyre::scan::detail {

class sweep_cursor {
 public:
  std::uint64_t place = 0;
  std::uint64_t stop;
  stretch record{};   ///< Or the whole text.
  stretch vectors{};  ///< What may be read as whole vectors, with no mark among the symbols.
  /// No further match in the record counts. The state may then be stale, until the record's end
  /// clears it.
  bool is_done_with_record = false;

  VYRE_HOST_DEVICE sweep_cursor(const unordered_recorder& out, stretch symbols)
      : stop{symbols.end}, out_{out}, origin_{out.text.origin} {
    seek(symbols.begin);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_ended() const { return place >= stop; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_among_vectors() const {
    return place >= vectors.begin && place < vectors.end;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t symbol() const {
    return text_view{origin_, record.begin, record.end, 0, 0}.symbol_at(place);
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE vector16 vector_at(std::uint64_t aligned) const {
    return Context::load_readonly(text_view{origin_, 0, 0, 0, 0}.at<vector16>(aligned));
  }

  VYRE_HOST_DEVICE void seek(std::uint64_t wanted) {
    enter_record_at(max(wanted, out_.text.begin + 1) - 1);
    place = wanted;
  }

  VYRE_HOST_DEVICE void advance() {
    if (place == record.end && place < out_.text.end) {
      enter_record_at(place--);
      is_done_with_record = false;
    } else {
      ++place;
    }
    skip_if_done();
  }

  VYRE_HOST_DEVICE void skip_to_end_of_record() { place = max(place, min(record.end, stop)); }

  VYRE_HOST_DEVICE void skip_if_done() {
    if (is_done_with_record) skip_to_end_of_record();
  }

 private:
  VYRE_HOST_DEVICE void enter_record_at(std::uint64_t inside) {
    const text_view around = out_.text_around(inside);
    record = {around.begin, around.end};
    vectors = {max(around.begin, round_up(out_.text.begin, std::uint64_t{vector_bytes})),
               min(min(stop, around.end - 1), out_.text.end / vector_bytes * vector_bytes)};
  }

  const unordered_recorder& out_;
  std::uintptr_t origin_;
};

}  // namespace vyre::scan::detail
