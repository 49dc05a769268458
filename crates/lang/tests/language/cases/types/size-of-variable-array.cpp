// prints: 40 5
// why: compilers allow arrays of variable length, whose size is that of their declaration.
#include <cstdio>
int main(int argc, char**) {
    int n = argc + 4;
    double values[n];
    n = 1;
    printf("%zu %zu\n", sizeof(values), sizeof values / sizeof values[0]);
}
