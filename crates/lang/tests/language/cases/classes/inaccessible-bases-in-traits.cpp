// prints: 0 1 3 3 1 1 1 0
// why: [meta.rel]: a trait asks from outside both classes, and is_base_of ignores access.
#include <cstdio>
#include <type_traits>
struct Base { int n = 3; };
class Hidden : Base {
public:
    static constexpr bool asked() { return std::is_convertible<Hidden*, Base*>::value; }
    int read() { Base* own = this; return own->n; }
};
struct Left : Base {};
struct Right : Base {};
struct Both : Left, Right {};
struct Sealed final { virtual ~Sealed() {} };
int main() {
    Hidden h;
    printf("%d %d %d %d\n", Hidden::asked(), std::is_base_of<Base, Both>::value, h.read(), ((Base*)&h)->n);
    printf("%d %d %d %d\n", __is_final(Sealed), __has_virtual_destructor(Sealed), __is_aggregate(Left), __is_standard_layout(Both));
}
