//! Overloads, conversions and value categories. A call that is ambiguous or fits nothing prints a zero.

use std::fmt::Write as _;

use crate::dice::Dice;

const TYPES: &str = "
    struct A {}; struct B : A {}; struct C : B {}; struct Other {}; struct Both : B, Other {};
    enum Plain { PLAIN }; enum Small : uint8_t { SMALL }; enum class Scoped { ONE };
    struct FromInt { FromInt(«int¦long¦double») {} }; struct FromA { «explicit¦» FromA(const A&) {} };
    struct ToNumber { operator «int¦short¦float»() «const¦» { return 1; } };
    struct ToPointer { operator B*() const { return nullptr; } «explicit¦» operator bool() const { return true; } };";
const FAMILIES: [(&[&str], &[&str]); 3] = [
    (
        &[
            "int",
            "long",
            "unsigned",
            "short",
            "char",
            "bool",
            "float",
            "double",
            "uint8_t",
            "FromInt",
            "const long&",
            "int&&",
            "Plain",
            "...",
        ],
        &[
            "int",
            "char",
            "short&",
            "bool",
            "float",
            "double",
            "unsigned long",
            "Plain",
            "Small",
            "Scoped",
            "ToNumber",
            "const ToNumber&",
            "uint16_t",
        ],
    ),
    (
        &[
            "A*",
            "B*",
            "const A*",
            "const B*",
            "void*",
            "const void*",
            "bool",
            "Other*",
            "std::nullptr_t",
            "C* const&",
            "...",
        ],
        &["A*", "B*", "C*", "const C*", "Both*", "C*&", "ToPointer", "std::nullptr_t", "int*"],
    ),
    (
        &[
            "A",
            "A&",
            "const A&",
            "A&&",
            "B&",
            "const B&",
            "B&&",
            "const B&&",
            "const volatile B&",
            "FromA",
            "Other&",
            "C",
        ],
        &["A", "A&", "B", "B&", "const B&", "const B", "C", "C&", "const C&", "Both&", "Both", "volatile B&"],
    ),
];

pub fn conversions(dice: &mut Dice) -> String {
    let (mut declarations, mut statements) = (String::from(TYPES), String::new());
    for set in 0..6 {
        let (parameters, arguments) = dice.pick(&FAMILIES);
        let count = 2 + dice.below(4);
        for (number, parameter) in (1..).zip(dice.some(count, parameters)) {
            let second = if parameter == "..." { "" } else { ", «int¦int¦long¦double»" };
            writeln!(declarations, "char (&f{set}({parameter}{second}))[{number}];")
                .expect("a string takes any text");
        }
        declarations += &format!(
            "«template <class T> char (&f{set}(«T¦T&¦const T&¦T&&¦T*», int))[9];¦¦»
            template <class T, class = void> constexpr int chosen{set} = 0;
            template <class T> constexpr int chosen{set}<T, std::void_t<decltype(f{set}(std::declval<T>(), 0))>> =
                sizeof(f{set}(std::declval<T>(), 0));\n"
        );
        for argument in dice.some(8, arguments) {
            writeln!(statements, "show(chosen{set}<{argument}>); puts(\"{argument}\");")
                .expect("a string takes any text");
        }
    }
    dice.program(&declarations, "", &statements)
}

pub fn value_categories(dice: &mut Dice) -> String {
    let declarations = r#"
        struct S {
            int field = 1; mutable int loose = 2; int items[2] = {3, 4}; int& bound = field; static inline int shared = 5;
            int which() & { return 1; } int which() const& { return 2; } int which() && { return 3; } int which() const&& { return 4; }
        };
        struct D : S {};
        S made() { return {}; } const S frozen() { return {}; }
        template <class T> T&& passed(T&& value) { return std::forward<T>(value); }
        template <class T> decltype(auto) wrapped(T& value) { return «(value)¦value¦std::move(value)¦std::as_const(value)»; }
        template <class T> void describe() {
            typedef std::remove_reference_t<T> Plain;
            printf("%d%d%d %zu ", std::is_lvalue_reference_v<T>, std::is_rvalue_reference_v<T>, std::is_const_v<Plain>, sizeof(Plain));
        }
        #undef DESCRIBE
        #define DESCRIBE(...) describe<decltype((__VA_ARGS__))>()"#;
    let object = "«s¦c¦d¦r¦made()¦frozen()¦std::move(s)¦std::move(c)¦(*p)¦passed(s)¦passed(made())¦wrapped(s)¦static_cast<S&&>(d)¦static_cast<const S&>(d)¦(i, s)¦S()»";
    let number =
        "«i¦++i¦i++¦(i = 2)¦(i += 2)¦+h¦h¦std::move(i)¦1¦s.field¦c.field¦p->items[1]¦(h, i)¦2.0f¦*&i»";
    let patterns = format!(
        "DESCRIBE({object}); show({object}.which());
        DESCRIBE({object}.«field¦loose¦bound¦shared¦items¦items[0]»);
        DESCRIBE({object}.*&S::field);
        DESCRIBE(i ? {number} : {number});
        DESCRIBE(i ? «s¦c¦r¦made()¦std::move(s)¦frozen()» : «s¦c¦r¦made()¦std::move(s)»);
        auto&& held = {number}; describe<decltype(held)>(); show(held);
        decltype(auto) held = {number}; describe<decltype(held)>();
        auto«&¦&&¦» [a, b] = «s¦c».items; DESCRIBE(a); describe<decltype(b)>(); show(&a == s.items);"
    );
    let statements = dice.lines(30, &patterns, r#"puts("");"#);
    dice.program(
        declarations,
        "S s; const S c; D d; S&& r = S(); S* p = &s; int i = 1; short h = 2;",
        &statements,
    )
}
