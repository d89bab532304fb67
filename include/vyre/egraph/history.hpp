// The record from which proofs are made. Recording is off unless a call is given one.
#pragma once

#include <vyre/egraph/detail/proof/records.hpp>

namespace vyre::egraph {

/// Why the classes of one e-graph are what they are, in device memory. It begins with an e-graph of
/// terms, in which each class has one node and its children come before it. Each later `extend` or
/// `saturate` must be given it, with the last one's result. A call that throws leaves it as it was.
class history {
 public:
  /// For the library, not for users.
  [[nodiscard]] detail::history_records& records() { return records_; }
  [[nodiscard]] const detail::history_records& records() const { return records_; }

 private:
  detail::history_records records_;
};

}  // namespace vyre::egraph
