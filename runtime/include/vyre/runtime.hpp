// Backends that are chosen at run time, for files that a host compiler builds. Link vyre::runtime.
#pragma once

#include <vyre/runtime/any_backend.hpp>
#include <vyre/runtime/datalog.hpp>
#include <vyre/runtime/egraph.hpp>
#include <vyre/runtime/graph.hpp>
#include <vyre/runtime/induce.hpp>
#include <vyre/runtime/open_backend.hpp>
#include <vyre/scan.hpp>
