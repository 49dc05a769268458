// why: [dcl.fct.default]/4.
void f(int a = 1, int b) {}  // <-- here
int main() {}
