// Cuts text in device memory into tokens.
#pragma once

#include <memory>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/anchored/token_executor.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {

/// A token is the longest non-empty match at the leftmost offset that has one, under the lowest id
/// on a tie, and the search goes on from its end. A rule with a lazy repeat has only one match at
/// an offset: the first non-empty one that PCRE2 would try. Flag `H` has no effect.
///
/// A lexer keeps its tables and scratch memory on one backend, and serves one thread at a time. A
/// text must stay valid until the backend's stream has done the call's work.
template <backend_handle Backend>
class lexer {
 public:
  /// Builds and uploads the tables. The program need not outlive the call. A rule past
  /// `regex::limits::lazy_token_states` is errc::limit_exceeded.
  lexer(const Backend& backend, const program& rules, const options& choices = {})
      : executor_{
            detail::make_executor<detail::anchored::token_executor>(backend, rules, choices)} {}

  /// The tokens in order, complete in stream order. Synchronises to learn their number: once, or a
  /// few times for rules with very many states.
  [[nodiscard]] buffer<match_span> tokenize(text_span text) { return executor_->tokenize(text); }

 private:
  std::unique_ptr<detail::anchored::token_executor> executor_;
};

}  // namespace vyre::scan
