// The text that --tune measures on: the head of the inputs.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <vyre/io/read_file.hpp>

#include "inputs.hpp"

namespace vyre::cli {

/// Up to `bytes` from the first inputs, joined. An input that can be read only once is left open,
/// and will give its bytes again. One that fails gets that as its fault.
std::string take_sample(std::span<input> inputs, std::uint64_t bytes, io::decoding decoding);

}  // namespace vyre::cli
