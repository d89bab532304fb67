// What every page of the manual takes as given. Nothing is linked, so nothing has to be defined.
#pragma once

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/backends/cuda.cuh>
#include <vyre/datalog.hpp>
#include <vyre/egraph.hpp>
#include <vyre/graph.hpp>
#include <vyre/induce.hpp>
#include <vyre/scan.hpp>

extern cudaStream_t stream;
extern const vyre::cuda_backend gpu;
extern const vyre::cuda_backend backend;
extern const vyre::cpu_backend cpu;
extern const vyre::span<const char> text;
extern const std::vector<vyre::span<const char>> pieces;
extern const vyre::scan::program program;
extern vyre::scan::scanner<vyre::cuda_backend> scanner;

template <class Result>
void use(const Result& /*result*/) {}
