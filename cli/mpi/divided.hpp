// The workers that divide a subcommand among the job's ranks. Each meets the others as it is made,
// so that a rank without its device is known before a long read.
#pragma once

#include <memory>

#include "induce/inducer.hpp"
#include "reach/searcher.hpp"

namespace vyre::cli {

/// The edges, the sources and the target come from rank 0.
std::unique_ptr<reach_searcher> make_divided_searcher(const any_backend& backend);

/// Rank 0 gives each rank all the facts and a share of the examples.
std::unique_ptr<inducer> make_divided_inducer(const any_backend& backend);

// Only in a build with that backend.
std::unique_ptr<reach_searcher> make_divided_searcher_on_gpu(const any_backend& backend);
std::unique_ptr<inducer> make_divided_inducer_on_gpu(const any_backend& backend);

}  // namespace vyre::cli
