// prints: 1 2 32 512
// why: [temp.dep]/3: an unqualified name is not looked up in a base that depends on a template parameter.
#include <cstdio>
constexpr int bufferNum = 1;
int Align() { return 32; }
template <class T> struct Base { static constexpr int bufferNum = 2; int Align() { return 512; } };
template <class T> struct Kernel : Base<T> {
    void Show() { printf("%d %d %d %d\n", bufferNum, this->bufferNum, Align(), this->Align()); }
};
int main() {
    Kernel<float> k;
    k.Show();
    return 0;
}
