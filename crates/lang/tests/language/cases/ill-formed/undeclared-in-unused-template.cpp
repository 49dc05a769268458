// why: [temp.res]/8: a name that depends on nothing is looked up at once.
template <class T> struct Kernel {
    T twice(T value) { return value * factor + later(value); }
    T thrice(T value) { return value * facter; }  // <-- here
    T factor;
};
int main() {}
