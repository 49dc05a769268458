// why: [temp.res]/8.
template <class T> T twice(T value) {
    return value * ;  // <-- here
}
int main() {}
