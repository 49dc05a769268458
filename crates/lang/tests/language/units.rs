//! What the units of a program share, and what each has for itself.

use ascend_device::Device;
use ascend_lang::{Program, Request, SourceFile};

use super::{NoFiles, chip};

/// What `printf(arguments)` prints in a `main` of its own. All units include `header`.
fn printed(header: &str, units: &[&str], arguments: &str) -> String {
    let main = format!("int main() {{ printf({arguments}); }}");
    let unit = |(number, text)| SourceFile {
        name: format!("unit{number}.cpp"),
        text: format!("#include \"all.h\"\n{text}"),
    };
    let mut files: Vec<_> = units.iter().copied().chain([&*main]).enumerate().map(unit).collect();
    files.push(SourceFile { name: "all.h".into(), text: header.into() });
    let Ok(Program::Main(main)) = ascend_lang::prepare(&files, &Request::new(chip())).program else {
        panic!("{header} does not compile")
    };
    let mut run = main.start(Device::new(chip()), Box::new(NoFiles));
    assert!(run.advance(1 << 20));
    run.printed()
}

#[test]
fn a_specialisation_or_an_instance_may_be_in_another_unit() {
    let header = "template <class T> int f() { return 0; } template <> int f<int>();";
    assert_eq!(printed(header, &["template <> int f<int>() { return 7; }"], r#""%d", f<int>()"#), "7");
    let header = "template <class T> T twice(T); template <class T> struct K { T get(); };";
    let unit = "template <class T> T twice(T x) { return 2 * x; } template int twice<int>(int);
                template <class T> T K<T>::get() { return 5; } template struct K<int>;";
    assert_eq!(printed(header, &[unit], r#""%d %d", twice(2), K<int>().get()"#), "4 5");
}

#[test]
fn a_variable_template_and_an_inline_function_are_one() {
    let header = "template <class T> int v = 0; int set(); inline void f() {} void (*get())(); void g(); void (*got())();";
    let unit = "int set() { return v<int> = 3; } void (*get())() { return f; } void g() {} void (*got())() { return g; }";
    let arguments = r#""%d %d %d %d", (set(), v<int>), v<char>, get() == &f, got() == &g"#;
    assert_eq!(printed(header, &[unit], arguments), "3 0 1 1");
}

#[test]
fn a_function_is_defined_in_one_unit_only() {
    let files = [
        ("a.cpp", "int f() { return 1; }"),
        ("main.cpp", "int f() { return 2; }\nint main() { return f(); }"),
    ];
    let files = files.map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    let error = ascend_lang::prepare(&files, &Request::new(chip())).program.err().expect("it does not link");
    assert!(error.message.en.contains("two units"), "{}", error.message.en);
}

#[test]
fn what_is_internal_is_not_linked_to() {
    let units = ["static int a = 1; const int b = 1;", "int a = 2; extern const int b = 3;"];
    let arguments = r#""%d", [] { extern int a; extern const int b; return 10 * a + b; }()"#;
    assert_eq!(printed("", &units, arguments), "23");
    let header = "template <class T> int count() { static int n; return ++n; } int a(), b();";
    let units =
        ["a", "b"].map(|name| format!("namespace {{ struct X; }} int {name}() {{ return count<X>(); }}"));
    assert_eq!(printed(header, &[&units[0], &units[1]], r#""%d", a() + b()"#), "2");
}
