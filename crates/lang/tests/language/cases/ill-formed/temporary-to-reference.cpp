// why: [dcl.init.ref]/5: a reference that is not const does not bind to a temporary, such as a slice of a tensor.
#include <cstdio>
struct View { int offset; View operator[](int n) const { return View{offset + n}; } };
#ifdef FIXED
int Start(const View& v) { return v.offset; }
#else
int Start(View& v) { return v.offset; }
#endif
int main() {
    View all{0};
    printf("%d\n", Start(all[64])); // <-- here
    return 0;
}
