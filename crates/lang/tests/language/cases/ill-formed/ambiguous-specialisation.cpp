// why: [temp.class.spec.match]/1: two partial specialisations match and neither is more specialised.
#include <cstdio>
struct Row {};
template <class E, class L> struct Copy { static constexpr int id = 0; };
template <class L> struct Copy<float, L> { static constexpr int id = 1; };
template <class E> struct Copy<E, Row> { static constexpr int id = 2; };
#ifdef FIXED
template <> struct Copy<float, Row> { static constexpr int id = 3; };
#endif
int main() {
    printf("%d\n", Copy<float, Row>::id); // <-- here
    return 0;
}
