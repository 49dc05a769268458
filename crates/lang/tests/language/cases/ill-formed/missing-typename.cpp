// why: [temp.res]/2: a dependent name is a type only after `typename`.
#include <cstdio>
struct Operand { using Element = short; };
template <class T> int Bytes() {
#ifdef FIXED
    typename T::Element item = 0;
#else
    T::Element item = 0; // <-- here
#endif
    return sizeof(item);
}
int main() {
    printf("%d\n", Bytes<Operand>());
    return 0;
}
