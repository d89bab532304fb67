// Clang 15, behind Debian 12's hipcc, crashes on the constrained members of libstdc++'s std::pair,
// as in any std::map. This selects their C++17 form. It has to stand in for the library's header,
// which the compiler reads before the first line of a HIP file.
#pragma once

#include <compare>

#pragma push_macro("__cpp_lib_concepts")
#undef __cpp_lib_concepts
#include_next <bits/stl_pair.h>
#pragma pop_macro("__cpp_lib_concepts")
