// The table in which the readers number names.
#pragma once

#include <vyre/core/name_table.hpp>

namespace vyre::io {

using name_table = vyre::name_table;

}  // namespace vyre::io
