#pragma once
#include "units.h"
struct point { length x, y; };
