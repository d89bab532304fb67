// The library's one exception type: a code for programs, and a message with the place, the cause
// and the remedy for people.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace vyre {

/// What went wrong. Later releases add codes at the end.
enum class errc {
  invalid_argument = 1,  ///< A value that the call's contract rules out.
  syntax,                ///< Malformed text, such as a pattern or a rules file.
  unsupported,           ///< Well-formed, but not something vyre does.
  limit_exceeded,        ///< Past one of the documented limits.
  overflow,              ///< A size that does not fit its type.
  out_of_budget,         ///< More memory than the backend's budget allows.
  out_of_memory,         ///< More memory than the memory resource can give.
  unreachable_memory,    ///< A span that the device cannot address.
  no_device,             ///< The backend has no such device on this machine.
  backend_failure,       ///< The device runtime reported an error.
  kernel_fault,          ///< A kernel broke the backend contract.
  io,                    ///< A file could not be read or written.
  job_failure,           ///< MPI reported an error, or the caller's own code failed on some rank.
};

/// Thrown by every part of vyre. The objects involved still work afterwards. It is exported so
/// that one shared library can catch what another throws.
class __attribute__((visibility("default"))) error : public std::runtime_error {
 public:
  /// `what()` reads "PLACE: CAUSE. Fix: REMEDY."; an empty place is left out.
  [[gnu::cold]] error(errc code, std::string_view place, std::string_view cause,
                      std::string_view remedy);

  /// For several items of one list, each with its `item()`; there must be one at least. `what()`
  /// has a line for each, and the code and the item are the first's.
  [[gnu::cold]] explicit error(std::vector<error> refusals);

  [[nodiscard]] errc code() const noexcept { return code_; }

  /// What the message begins with, or nothing. It lives as long as the error.
  [[nodiscard]] std::string_view place() const noexcept { return {what(), place_size_}; }

  /// The index of the offending item, when the call took a list (of rules, say).
  [[nodiscard]] std::optional<std::size_t> item() const noexcept { return item_; }

  /// An error for each item that was refused on its own account, so that the call can be made again
  /// without those. It is empty if the fault is of another kind, such as a list that is too large.
  [[nodiscard]] std::span<const error> refusals() const noexcept {
    return refusals_ ? std::span{*refusals_} : std::span<const error>{};
  }

  /// The same error, laid at the list item `index`.
  [[nodiscard]] error at_item(std::size_t index) const;

 private:
  errc code_;
  std::size_t place_size_;
  std::optional<std::size_t> item_;
  std::shared_ptr<const std::vector<error>> refusals_;  // Shared, so that a copy cannot throw.
};

}  // namespace vyre
