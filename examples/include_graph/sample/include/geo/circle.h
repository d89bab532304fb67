#pragma once
#  include <geo/point.h>
struct circle { struct point centre; length radius; };
