// The definition of what the scanner's headers only declare. A file that instantiates it for a
// backend compiles all of the scanner's kernels, so that no other file has to.
#pragma once

#include <memory>

#include <vyre/scan.hpp>
#include <vyre/scan/detail/alphabet/transcoder.hpp>

namespace vyre::scan::detail {

template <class Backend>
std::unique_ptr<executor_base> make_prebuilt(executor_kind kind, const Backend& backend,
                                             const program& rules, const options& choices) {
  switch (kind) {
    case executor_kind::ends:
      return compile_executor<executor>(backend, rules, choices);
    case executor_kind::records:
      return compile_executor<column_executor>(backend, rules, choices);
    case executor_kind::starts:
      return compile_executor<anchored::start_executor>(backend, rules, choices);
    case executor_kind::tokens:
      return compile_executor<anchored::token_executor>(backend, rules, choices);
    case executor_kind::codes:
      return compile_executor<transcoder>(backend, rules, choices);
    case executor_kind::matches:
      return compile_executor<perl::match_executor>(backend, rules, choices);
    case executor_kind::perl_ends:
      return compile_executor<perl::end_executor>(backend, rules, choices);
  }
  return nullptr;
}

}  // namespace vyre::scan::detail
