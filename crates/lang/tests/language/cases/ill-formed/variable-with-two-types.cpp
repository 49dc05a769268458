// why: [basic.link]/10.
extern int x;
float x;  // <-- here
int main() {}
