// Recursive Datalog in Soufflé's language. A file that evaluates also includes its backend's bulk
// header, such as <vyre/backends/cpu_bulk.hpp>.
#pragma once

#include <vyre/datalog/evaluate.hpp>
#include <vyre/datalog/facts.hpp>
#include <vyre/datalog/model.hpp>
#include <vyre/datalog/program.hpp>
