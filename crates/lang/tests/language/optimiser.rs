//! The optimiser changes nothing that a run shows, and scalar time comes from the user's code.
//!
//! `PROGRAMS=500` asks for more random programs.

use ascend_lang::Optimiser;

use super::{Dice, Outcome, execute, prepare};

/// Runs a program in each way, and gives the outcome that they all have.
fn same_outcome(text: &str) -> Outcome {
    let prepared = prepare(text);
    let program = prepared.program.unwrap_or_else(|error| panic!("{}\n{text}", error.message.en));
    let run = |optimiser| execute(&program, &prepared.interface, optimiser, usize::MAX);
    let shown = |it: &Outcome| (it.printed.clone(), it.journal.diagnostics(), it.cycles);
    let plain = run(Optimiser::Never);
    for optimiser in [Optimiser::WhenWarm, Optimiser::Always] {
        assert_eq!(shown(&run(optimiser)), shown(&plain), "{optimiser:?}\n{text}");
    }
    plain
}

fn cycles_of_tiles(work: &str) -> f64 {
    let outcome = same_outcome(&format!(
        "#include \"kernel_operator.h\"
         using namespace AscendC;
         __global__ __aicore__ void k(GM_ADDR x) {{
             LocalTensor<int> t(TPosition::VECCALC, 0, 64);
             int s = GetBlockNum();
             for (int tile = 0; tile < 100; tile++) {{
                 {work}
                 Duplicate(t, s, 64);
                 PipeBarrier<PIPE_ALL>();
             }}
         }}"
    ));
    assert_eq!(outcome.journal.diagnostics(), []);
    outcome.cycles
}

#[test]
fn scalar_time_grows_with_the_users_work() {
    let [none, some, more] =
        [20, 250, 480].map(|n| cycles_of_tiles(&format!("for (int i = 0; i < {n}; i++) s += i;")));
    assert!(some - none > 100.0 * 230.0, "{none} {some}");
    assert!(((more - some) / (some - none) - 1.0).abs() < 1e-6, "{none} {some} {more}");
}

#[test]
fn what_a_compiler_removes_takes_no_time() {
    let empty = cycles_of_tiles("");
    assert_eq!(cycles_of_tiles("int a = s, b = a; const int c = 3 * 7; s = b; a = c;"), empty);
    assert!(cycles_of_tiles("s = s / (tile + 1);") > cycles_of_tiles("s = s + (tile + 1);"));
}

#[test]
fn a_scalar_loop_takes_the_same_time_however_it_is_run() {
    let cycles = cycles_of_tiles(
        "Duplicate(t, tile, 64); PipeBarrier<PIPE_ALL>();
         for (int i = 1; i < 64; i++) { int v = t.GetValue(i - 1); if (v % 3) t.SetValue(i, v + i); else t(i) = s++; }",
    );
    assert!(cycles > cycles_of_tiles(""));
}

const PRELUDE: &str = "
struct P { int a; short b; unsigned char c; long d; };
union U { unsigned whole; float real; unsigned short halves[2]; };
struct Guard { long& sum; int by; ~Guard() { sum += by; } };
struct Bits { int low : 5; unsigned high : 9; };
long total;
P made(int a, long d) { P p = {a, (short)(a >> 3), (unsigned char)d, d}; return p; }
P either(bool first, const P& p, P q) { q.a ^= 1; return first ? p : q; }
int& lesser(int& a, int& b) { return a < b ? a : b; }
template <class T> void trade(T& a, T& b) { T old = a; a = b; b = old; }
int sign(long v) { if (v < 0) return -1; if (v == 0) return 0; return 1; }
unsigned char bump(unsigned char by, int* to) { by += 7; *to += by; return by; }
int sum_of(const int* first, int count) { int sum = 0; while (count--) sum += first[count]; return sum; }
int kind(int v) { switch (v & 3) { case 0: v++; case 1: return v; case 2: break; default: v = -v; } return v * 2; }
";
const VARIABLES: &str =
    "int i = 1, j = -2, a[4] = {1, 2, 3, 4}, *at = &j; unsigned u = 3; long l = 5; unsigned long w = 9;
    char c = 6; bool b = true; float f = 1; P p = {}, q = made(7, 8); U n = {77}; Bits bits = {};";
const PLACES: [&str; 19] = [
    "i",
    "j",
    "u",
    "l",
    "w",
    "c",
    "p.a",
    "p.b",
    "p.c",
    "q.d",
    "q.a",
    "a[1]",
    "a[u % 4]",
    "*at",
    "n.whole",
    "n.halves[1]",
    "bits.low",
    "total",
    "lesser(i, p.a)",
];

/// An integer expression without effects.
fn value(dice: &mut Dice, depth: u32) -> String {
    if depth == 0 {
        return match dice.below(4) {
            0 => dice.pick(&["0", "1", "-1", "255", "3u", "70000", "2147483647", "(1L << 40)", "b"]).into(),
            _ => dice.pick(&PLACES).into(),
        };
    }
    let [x, y, z] = [(); 3].map(|()| value(dice, depth - 1));
    match dice.below(12) {
        0..=3 => format!("({x} {} {y})", dice.pick(&["+", "-", "*", "&", "|", "^"])),
        4 => format!("({x} {} {y})", dice.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"])),
        5 => format!("({x} {} (({y} & 7) + 1))", dice.pick(&["/", "%", "<<", ">>"])),
        6 => format!("({x} ? {y} : {z})"),
        7 => format!("({})({x})", dice.pick(&["char", "unsigned short", "int", "unsigned", "bool", "long"])),
        8 => format!("{}({x})", dice.pick(&["sign", "kind", "-", "~", "!"])),
        9 => format!("made({x}, {y}).{}", dice.pick(&["a", "b", "c", "d"])),
        10 => format!("either({x}, p, q).{}", dice.pick(&["a", "b", "d"])),
        _ => format!("(f > {x} ? sum_of(a, {y} & 3) : {z})"),
    }
}

fn statement(dice: &mut Dice, depth: u32) -> String {
    let [x, y] = [2, 1].map(|depth| value(dice, depth));
    let place = dice.pick(&PLACES);
    let choice = dice.below(if depth == 0 { 11 } else { 17 });
    let mut block = || (0..1 + dice.below(3)).map(|_| statement(dice, depth - 1)).collect::<String>();
    match choice {
        0..=2 => format!("{place} = {x};\n"),
        3 => format!("{place} += {x};\n"),
        4 => format!("{{ auto old = {place}; {place} = {y}; l ^= old; }}\n"),
        5 => format!("p = either({y}, q, made({x}, l));\n"),
        6 => format!("trade({});\n", dice.pick(&["p, q", "i, j", "i, a[2]", "l, q.d"])),
        7 => format!("at = {y} ? &j : &{};\n", dice.pick(&["j", "a[0]", "q.a"])),
        8 => format!("u += bump({y}, &{});\n", dice.pick(&["i", "p.a"])),
        9 => format!("b = {x}; f = f * 0.5f + (char){y};\n"),
        10 => format!("c += {y} && Guard{{l, 3}}.by;\n"),
        11 | 12 => format!("if ({x}) {{ {} }} else {{ {} }}\n", block(), block()),
        13 => format!(
            "for (int k = {y} & 3; k > 0; k--) {{ Guard guard = {{l, k}}; {} if ({x} & 1) break; }}\n",
            block()
        ),
        14 => format!("{{ int k = 0; do {{ if ({y} & 1) continue; {} }} while (++k < 2); }}\n", block()),
        15 => format!(
            "switch ({x} & 3) {{ case 1: {{ {} }} case 0: i++; break; default: {{ {} }} }}\n",
            block(),
            block()
        ),
        _ => format!("[&] {{ if ({y} & 2) return; {} }}();\n", block()),
    }
}

/// Each runs long enough to change over to optimised code inside a loop.
#[test]
fn random_programs_do_the_same_with_and_without_it() {
    let count = std::env::var("PROGRAMS").map_or(24, |count| count.parse().expect("it is a number"));
    for seed in 0..count {
        let dice = &mut Dice::new(seed);
        let [before, inside] = [2, 5].map(|count| (0..count).map(|_| statement(dice, 2)).collect::<String>());
        let hash: String = PLACES.iter().map(|place| format!("hash = hash * 31 + {place};")).collect();
        // Where every variable is read, none is dead.
        let inner_hash = if seed % 2 == 0 { &*hash } else { "hash += l + i;" };
        let outcome = same_outcome(&format!(
            "{PRELUDE}int main() {{ {VARIABLES} unsigned long hash = 0; {before}
                 for (int turn = 0; turn < 600; turn++) {{ i += turn; {inside} {inner_hash} }}
                 {hash} printf(\"%lu %f\", hash, f);
             }}"
        ));
        assert_eq!(outcome.journal.diagnostics(), [], "{seed}");
    }
}
