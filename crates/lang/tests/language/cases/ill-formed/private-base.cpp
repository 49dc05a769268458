// why: [conv.ptr]/3: the base has to be accessible.
struct Base {};
class Derived : Base {};
int main() { Derived d; Base& b = d; }  // <-- here
