// prints: -1 1
// why: [over.match.best]: a variadic template that matches exactly beats a function that needs a conversion.
#include <cstdio>
int Describe(double) { return -1; }
template <class... Dims> int Describe(Dims...) { return sizeof...(Dims); }
int main() {
    printf("%d %d\n", Describe(2.5), Describe(8));
    return 0;
}
