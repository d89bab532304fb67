#include <stdlib.h>
#include "units.h" /* The one beside this file. */
/*
#include <geo/units.h>
*/
void* new_page(void) { return malloc(bytes_in_page); }
