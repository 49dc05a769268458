// why: [dcl.spec.auto]/7.
void f() { auto a = 1, b = 2.0f; }  // <-- here
int main() {}
