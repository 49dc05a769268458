//! Lifetimes, virtual functions, layouts and static initialisers.

use std::fmt::Write as _;

use crate::dice::Dice;

/// The aggregate has no destructor, as g++ 12 would run it after that of its temporary, against [class.temporary].
pub fn temporaries(dice: &mut Dice) -> String {
    let declarations = "
        Safe made(int id) { return Safe(id); }
        Safe kept(Safe given) { return given; }
        const Safe& same(const Safe& given) { return given; }
        struct Base { Safe base{@50}; Base() {} Base(Safe given) : base(«given¦std::move(given)») {} };
        struct Two : Base { Safe first = @50, second; Two(int id) : second(id) {} Two() : Two(made(@50).id) {} using Base::Base; };
        struct Aggregate { int first; const Safe& second; };
        int early(int id) { Safe a(id); for (Safe b(1); b.id < 4; b.id++) { Safe c(9); if (b.id == id) return made(7).id; if (id == 0) continue; if (id == 4) break; } return 0; }";
    let value = "«made(@50)¦Safe(@50)¦kept(made(@50))¦kept(@50)¦kept(named)¦named¦Safe(named)¦std::move(named)¦same(made(@50))¦Two(@50).second¦(made(@50), made(@50))¦(@2 ? made(@50) : named)¦(@2 ? made(@50) : Safe(@50))»";
    let patterns = format!(
        "Safe local = {value}; show(local);
        named = {value};
        {value}; printf(\"; \");
        show({value}.id «&&¦||» {value}.id);
        «const Safe&¦auto&&» bound = «made(@50)¦Two().first¦Safe(@50)¦(@2 ? made(1) : made(2))¦static_cast<const Safe&>(made(3))¦Two(4).base»; show(bound);
        Safe items[3] = {{{value}, @50}}; show(items[1]);
        Aggregate both{{{value}.id, made(@50)}}; show(both.second);
        Two two«¦(@50)¦(made(@50))»; Two other = «two¦std::move(two)»; two = «other¦std::move(other)»;
        show(early(@6));
        if (Safe tested = {value}; tested.id > 20) show(tested); else printf(\"no \");
        switch (made(@3).id) {{ case 0: {{ Safe inner(5); break; }} case 1: made(6); default: printf(\"d \"); }}
        for (const Safe& item : {{made(@50), made(@50)}}) show(item);
        delete new Safe({value}); delete[] new Safe[2]{{@50}};
        int turns = 0; while (made(turns++).id < 2) Safe body(8);"
    );
    let statements = dice.lines(20, &patterns, r#"puts("");"#);
    dice.program(declarations, "Safe named(99);", &statements)
}

pub fn virtual_functions(dice: &mut Dice) -> String {
    let (mut declarations, mut statements) = (String::new(), String::new());
    // Each class has its own ancestors, which never meet: a base is then never ambiguous.
    let mut roots: Vec<usize> = Vec::new();
    let mut ancestors: Vec<Vec<usize>> = Vec::new();
    for class in 0..7 {
        let count = dice.below(3);
        let bases = dice.some(count, &roots);
        roots.retain(|root| !bases.contains(root));
        roots.push(class);
        let mut all: Vec<usize> = bases.iter().flat_map(|base| ancestors[*base].clone()).collect();
        let list: Vec<String> = bases.iter().map(|base| format!("C{base}")).collect();
        let head = if list.is_empty() { String::new() } else { format!(": {}", list.join(", ")) };
        writeln!(declarations, "struct C{class} {head} {{ «char¦int¦long¦short» v{class} = @100;")
            .expect("a string takes any text");
        writeln!(
            declarations,
            "C{class}() {{ show(f{class}()); }} virtual ~C{class}() {{ show(-f{class}()); }}"
        )
        .expect("a string takes any text");
        writeln!(declarations, "virtual int f{class}(int by = {class}) {{ return v{class} + by; }}")
            .expect("a string takes any text");
        writeln!(declarations, "virtual C{class}* self() {{ return this; }}")
            .expect("a string takes any text");
        for base in &all {
            let body = format!("{{ return 1000 * {class} + v{class} + by «+ C{base}::f{base}()¦»; }}");
            writeln!(declarations, "«int f{base}(int by = 50) override {body}¦»")
                .expect("a string takes any text");
        }
        declarations += "};\n";
        all.push(class);
        for base in &all {
            let other = dice.below(7);
            writeln!(
                statements,
                "{{ C{class}* whole = new C{class}; C{base}* part = whole; show((char*)part - (char*)whole); show(sizeof(*whole));
                show(part->f{base}()); show(whole->f{base}()); show((part->*&C{base}::f{base})(@9)); show(part->self()->v{base});
                show(dynamic_cast<C{other}*>(part) != nullptr); show(static_cast<C{class}*>(part)->v{class});
                C{base} sliced = *part; show(sliced.f{base}()); delete part; }} puts(\"\");"
            )
            .expect("a string takes any text");
        }
        ancestors.push(all);
    }
    dice.program(&declarations, "", &statements)
}

pub fn layouts(dice: &mut Dice) -> String {
    let (mut declarations, mut statements) =
        (String::from("struct Empty {}; struct S0 { char f; };\n"), String::new());
    let packs = dice.pick(&[["", "", ""], ["", "", ""], ["1", "2", "4"]]);
    for record in 1..7 {
        let pack = dice.pick(&packs);
        let head = dice.pick(&["struct S", "struct S", "struct S", "union S", "struct alignas(16) S"]);
        let earlier = dice.below(record);
        let base = if head.starts_with("struct") { "«¦¦: Empty¦: S0»" } else { "" };
        writeln!(declarations, "#pragma pack({pack})\n{head}{record} {base} {{")
            .expect("a string takes any text");
        writeln!(
            statements,
            "{{ S{record} s; memset((void*)&s, 0, sizeof s); show(sizeof s); show(alignof(S{record}));"
        )
        .expect("a string takes any text");
        for field in 0..1 + dice.below(6) {
            let (ty, bits) = dice.pick(&[
                ("uint8_t", 8),
                ("int16_t", 16),
                ("int", 32),
                ("unsigned", 32),
                ("int64_t", 64),
                ("bool", 1),
            ]);
            if dice.below(2) == 0 {
                let width = 1 + dice.below(bits);
                writeln!(declarations, "{ty} f{field} : {width}; «¦¦¦{ty} : 0;¦{ty} : 1;»")
                    .expect("a string takes any text");
                writeln!(
                    statements,
                    "s.f{field} = «¦-»@100000; s.f{field} «+=¦^=¦|=» @300; show(s.f{field} + 0);"
                )
                .expect("a string takes any text");
            } else {
                writeln!(declarations, "«{ty}¦{ty}¦double¦S{earlier}¦Empty¦void*» f{field}«¦¦[3]»;")
                    .expect("a string takes any text");
                writeln!(statements, "show((char*)&s.f{field} - (char*)&s);")
                    .expect("a string takes any text");
            }
        }
        declarations += "};\n#pragma pack()\n";
        statements += "for (size_t i = 0; i < sizeof s && i < 64; i++) printf(\"%02x\", ((uint8_t*)&s)[i]); puts(\"\"); }\n";
    }
    dice.program(&declarations, "", &statements)
}

pub fn static_initialisers(dice: &mut Dice) -> String {
    let mut declarations = String::from(
        "std::vector<int>& log() { static std::vector<int> all; return all; }
        int noted(int value) { return log().push_back(value), value; }
        struct Registrar { Registrar(int value) { noted(value); } };
        constexpr int folded(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i * i; return sum; }
        template <int n> int counter() { static int count = noted(100 * n); return ++count; }
        extern int late; int g0 = late; int late = «noted(@50)¦@50¦folded(@9)»;\n",
    );
    let mut statements = String::new();
    for global in 1..10 {
        let earlier = format!("g{}", dice.below(global));
        let value = format!(
            "«noted(@50)¦noted({earlier} + 1)¦folded(@9)¦counter<@3>()¦{earlier}¦[] {{ return noted(@50); }}()»"
        );
        writeln!(
            declarations,
            "«static¦const¦» int g{global} = {value};
            «¦Registrar r{global}({value});¦struct H{global} {{ static int member; }}; int H{global}::member = {value};»"
        )
        .expect("a string takes any text");
        writeln!(statements, "show(g{global}); show(counter<@4>()); for (int i : {{1, 2}}) {{ static int once = {value} + i; show(once++); }}").expect("a string takes any text");
    }
    dice.program(&declarations, "show_all(log()); puts(\"\");", &(statements + "show_all(log());"))
}
