// why: [temp.expl.spec]/6.
template <class T> int f(T) { return 0; }
int g() { return f(1); }
template <> int f(int) { return 1; }  // <-- here
int main() {}
