// A result whose length is known only once the matches are counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail {

/// Throws `failure` again. If that is a lack of memory, it then says how large the list is.
[[noreturn]] void refuse_list(const error& failure, std::string_view call, std::uint64_t matches,
                              std::size_t match_bytes);

template <class Match, class Backend>
buffer<Match> allocate_list(const Backend& backend, std::uint64_t matches, std::string_view call) {
  try {
    return buffer<Match>{backend, matches};
  } catch (const error& failure) {
    refuse_list(failure, call, matches, sizeof(Match));
  }
}

class list_owner {
 public:
  /// Room for `more` matches at the list's end.
  virtual match* extend(std::uint64_t more) = 0;

 protected:
  ~list_owner() = default;
};

/// A `record_match` is written as a `match`, and gets its record afterwards.
template <class Match, class Backend>
class match_list final : public list_owner {
  static_assert(sizeof(Match) == sizeof(match) && offsetof(Match, id) == offsetof(match, id));

 public:
  buffer<Match> items;

  /// `call` is the place of an error.
  match_list(const Backend& backend, std::string_view call) : backend_{&backend}, call_{call} {}

  match* extend(std::uint64_t more) override {
    buffer<Match> longer = allocate_list<Match>(*backend_, items.size() + more, call_);
    backend_->copy_on_device(items.view(), longer.view().first(items.size()));
    items = std::move(longer);
    return reinterpret_cast<match*>(items.data() + (items.size() - more));
  }

 private:
  const Backend* backend_;
  std::string_view call_;
};

}  // namespace vyre::scan::detail
