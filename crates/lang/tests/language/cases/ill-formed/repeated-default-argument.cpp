// why: [dcl.fct.default]/4.
int f(int n = 1);
int f(int n = 1) { return n; }  // <-- here
int main() {}
