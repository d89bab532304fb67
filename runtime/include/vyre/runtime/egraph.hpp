// E-graphs on a backend that is chosen at run time. Each call is that of <vyre/egraph.hpp> with the
// default policy, for `cpu_backend` or the GPU's backend, and throws errc::unsupported for another.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/egraph/close.hpp>
#include <vyre/egraph/explain.hpp>
#include <vyre/egraph/extract.hpp>
#include <vyre/egraph/extract_dag.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/saturate.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::egraph {

[[nodiscard]] loaded_image load(const any_backend& backend, const node_list& nodes);

[[nodiscard]] closed_image close(const any_backend& backend, const image_view& graph,
                                 span<const class_pair> unions = {});

[[nodiscard]] closed_image extend(const any_backend& backend, const image_view& graph,
                                  const node_list& nodes, span<const class_pair> unions = {},
                                  history* past = nullptr);

[[nodiscard]] saturation_result saturate(const any_backend& backend, const image_view& graph,
                                         const ruleset& rules, name_table& operators,
                                         const saturation_options& options = {});

[[nodiscard]] saturation_result saturate(const any_backend& backend, const image_view& graph,
                                         span<const rewrite> rewrites,
                                         const saturation_options& options = {});

/// Each node costs 1.
[[nodiscard]] extraction extract(const any_backend& backend, const image_view& graph,
                                 span<const class_id> roots);

/// `costs`, in device memory, has an element for each row.
[[nodiscard]] extraction extract(const any_backend& backend, const image_view& graph,
                                 span<const class_id> roots, span<const double> costs);

/// `costs`, in device memory, has an element for each node of the list that was loaded.
[[nodiscard]] extraction extract(const any_backend& backend, const loaded_image& loaded,
                                 span<const class_id> roots, span<const double> costs);

/// `costs`, in device memory, has an element for each row.
[[nodiscard]] extraction extract_dag(const any_backend& backend, const image_view& graph,
                                     span<const class_id> roots, span<const double> costs,
                                     const dag_options& options = {});

/// `values[id]` for each of `ids`, which are not checked. It picks from an extraction's arrays
/// without bringing them to the host whole.
[[nodiscard]] buffer<double> gather(const any_backend& backend, const buffer<double>& values,
                                    span<const std::uint32_t> ids);
[[nodiscard]] buffer<std::uint32_t> gather(const any_backend& backend,
                                           const buffer<std::uint32_t>& values,
                                           span<const std::uint32_t> ids);

}  // namespace vyre::egraph

namespace vyre::io {

[[nodiscard]] egraph::loaded_image load_egraph(const any_backend& backend,
                                               const host_egraph& graph);

[[nodiscard]] egraph::closed_image extend_egraph(const any_backend& backend,
                                                 const egraph::image_view& image,
                                                 const host_egraph& more,
                                                 std::span<const egraph::class_pair> unions = {},
                                                 egraph::history* past = nullptr);

[[nodiscard]] host_egraph fetch_terms(const any_backend& backend, const egraph::image_view& image,
                                      const egraph::extraction& best,
                                      std::span<const egraph::class_id> roots);

}  // namespace vyre::io
