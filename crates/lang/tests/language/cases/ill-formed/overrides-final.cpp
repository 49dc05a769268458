// why: [class.virtual]/4.
struct Base { virtual void f() final {} };
struct Derived : Base { void f() {} };  // <-- here
int main() {}
