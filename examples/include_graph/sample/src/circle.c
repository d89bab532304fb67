#include <geo/circle.h>
length diameter(struct circle c) { return 2 * c.radius; }
