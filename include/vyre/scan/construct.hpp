// The seam at which the host's share of a scanner can be compiled once for a whole project.
#pragma once

namespace vyre::scan::detail {

/// `T{arguments...}`. Unlike an inline constructor, a template can be declared `extern`, which
/// spares a file all that the constructor calls. cmake/precompiled lists the instantiations.
template <class T, class... Arguments>
T construct(const Arguments&... arguments) {
  return T{arguments...};
}

}  // namespace vyre::scan::detail
