// why: [temp.names]/4: a member template of a dependent object is called with `template`, as AllocTensor on a queue whose depth is a parameter.
#include <cstdio>
template <int DEPTH> struct Queue { template <class T> int Alloc() { return DEPTH * sizeof(T); } };
template <int DEPTH> struct Kernel {
    Queue<DEPTH> queue;
#ifdef FIXED
    int Run() { return queue.template Alloc<float>(); }
#else
    int Run() { return queue.Alloc<float>(); } // <-- here
#endif
};
int main() {
    printf("%d\n", Kernel<2>().Run());
    return 0;
}
