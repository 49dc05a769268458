// prints: 7 -1
// why: [temp.deduct]/7: substitution covers a trailing return type. An epilogue's hook is called only where it exists.
#include <cstdio>
struct WithHook { int Finish() { return 7; } };
struct Without {};
template <class T> auto Finish(T& stage, int) -> decltype(stage.Finish()) { return stage.Finish(); }
template <class T> int Finish(T&, long) { return -1; }
int main() {
    WithHook a;
    Without b;
    printf("%d %d\n", Finish(a, 0), Finish(b, 0));
    return 0;
}
