// Both writers of e-graphs. A program that includes this header needs nlohmann-json.
#pragma once

#include <vyre/io/write_egraph_graphviz.hpp>
#include <vyre/io/write_egraph_json.hpp>
