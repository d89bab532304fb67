// DAG extraction on a backend that is chosen at run time.
#pragma once

#include <vyre/egraph/dag_options.hpp>
#include <vyre/egraph/extract.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::egraph {

/// That of <vyre/egraph.hpp> with the default policy, for `cpu_backend` or the GPU's backend.
/// Throws errc::unsupported for another. `costs`, in device memory, has an element for each row.
[[nodiscard]] extraction extract_dag(const any_backend& backend, const image_view& graph,
                                     span<const class_id> roots, span<const double> costs,
                                     const dag_options& options = {});

}  // namespace vyre::egraph
