#include \
  "../src/circle.c"
int main(void) { return diameter((struct circle){.radius = 1}) != 2; }
