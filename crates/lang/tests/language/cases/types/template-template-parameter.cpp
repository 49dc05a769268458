// prints: 8 -1
// why: [temp.arg.template]: a template is deduced from its instance and applied to another type.
#include <cstdio>
template <class T> struct Tensor { static constexpr int bytes = sizeof(T); };
template <class X> struct Widened { static constexpr int bytes = -1; };
template <template <class> class Holder, class T> struct Widened<Holder<T>> { static constexpr int bytes = Holder<double>::bytes; };
int main() {
    printf("%d %d\n", Widened<Tensor<short>>::bytes, Widened<short>::bytes);
    return 0;
}
