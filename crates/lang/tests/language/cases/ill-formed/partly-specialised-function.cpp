// why: [temp.fct]: only classes and variables have partial specialisations.
template <class T> void f(T) {}
template <class T> void f<T*>(T*) {}  // <-- here
int main() {}
