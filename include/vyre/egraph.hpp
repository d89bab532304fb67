// E-graphs that live on the device. A file that uses them also includes its backend's bulk header,
// such as <vyre/backends/cpu_bulk.hpp>.
#pragma once

#include <vyre/egraph/analyse.hpp>
#include <vyre/egraph/buckets.hpp>
#include <vyre/egraph/checked_view.hpp>
#include <vyre/egraph/close.hpp>
#include <vyre/egraph/equal_pairs.hpp>
#include <vyre/egraph/explain.hpp>
#include <vyre/egraph/extract.hpp>
#include <vyre/egraph/extract_dag.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/saturate.hpp>
#include <vyre/egraph/view.hpp>
