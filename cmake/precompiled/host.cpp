// The host's share of every scanner.
#define VYRE_DETAIL_EXTERN
#include <vyre/precompiled/host.hpp>
