//! Source and its keys in a scenario's text.

use ascend_scenario::source::{self, MAX_SOURCE_BYTES, SourceFile};
use ascend_scenario::{Scenario, Status, run};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{example, link, two_outputs, words};

#[test]
fn any_value_survives_a_link() {
    let values =
        ["where((x>0)&(Y<1),x%20,-x)", "f<half, 8>", "a#b://c?d=e", "\"长度\";", "1.", "(", "x+y!", "&amp;"];
    for value in values {
        for packed in ["", "AwA"] {
            let mut scenario = Scenario::default();
            scenario.set_packed_source(packed);
            scenario.set_named("DEFINE.Mixed_Case", value).expect("it is a key");
            for text in [scenario.to_string(), format!("See https://example.org/#{scenario}. Thanks")] {
                let read = Scenario::parse(&text).expect("it reads back");
                assert_eq!(
                    (read.named("define.Mixed_Case"), read.packed_source()),
                    (Some(value), packed),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_typed_formula_keeps_its_signs() {
    let scenario =
        Scenario::parse("kernel=source&expect.z=(x>0)&&(y>=1)?x+y:sum(x,axis=1)&seed=2&entry=k<half>")
            .unwrap();
    assert_eq!(scenario.named("expect.z"), Some("(x>0)&&(y>=1)?x+y:sum(x,axis=1)"));
    assert_eq!(scenario.named("entry"), Some("k<half>"));
}

#[test]
fn a_report_s_scenario_gives_the_same_report() {
    for scenario in [
        example("operator"),
        example("no-barriers"),
        example("sub-block-twice"),
        two_outputs(60, "expect.sum=x"),
    ] {
        let report = run(&scenario);
        assert_eq!(report.findings.iter().find(|it| it.code.stops_the_run()), None);
        assert_eq!(run(&report.scenario), report);
    }
}

#[test]
fn a_pinned_field_stays_and_an_auto_one_follows_an_edit() {
    let mut scenario = Scenario::parse(&run(&example("operator")).scenario).unwrap();
    assert_eq!(scenario.named("tiling.totalLength"), Some("99900"));
    for (key, value) in [("tiling.tileLength", "512"), ("tensor.x", "half:77"), ("tensor.y", "FP16:[77]")] {
        scenario.set_named(key, value).unwrap();
    }
    let report = serde_json::to_value(run(&scenario.to_string())).unwrap();
    assert_eq!(report["status"], "pass");
    assert_eq!(
        (&report["tiling"]["tiling.totalLength"], &report["tiling"]["tiling.tileLength"]),
        (&77.into(), &512.into())
    );
}

#[test]
fn a_wrong_key_is_named_with_the_nearest() {
    for (scenario, part) in [
        ("kernel=source&tensr.x=half:8".into(), "Did you mean tensor.x?"),
        ("kernel=add&tensor.x=half:8".into(), "use kernel=source"),
        (two_outputs(64, "range.X=0:1"), "Did you mean x?"),
        (two_outputs(64, "expect.twize=x"), "Did you mean twice?"),
        (two_outputs(64, "arg.stpe=1"), "Did you mean step?"),
        (two_outputs(64, "map=sun"), "Did you mean sum?"),
        (two_outputs(64, "expect.sum=x+stepp"), "Did you mean step?"),
        (two_outputs(64, "expect.sum=sigmod(x)"), "Did you mean sigmoid?"),
        (two_outputs(64, "expect.sum=x.T@x"), "[64, 64]"),
        (two_outputs(64, "range.x=2:1"), "range.x"),
        (link("", "tensor.x=hlaf:8"), "Did you mean half?"),
        (link("", "tensor.x=8x8"), "half:8x2048"),
    ] {
        let report = run(&scenario);
        assert!(
            report.status == Status::Invalid && words(&report).contains(part),
            "{part}: {}",
            words(&report)
        );
    }
}

#[test]
fn a_refusal_says_which_key_it_is_about() {
    for (typed, key) in [
        ("arg.step=many", "arg.step"),
        ("arg.stpe=1", "arg.stpe"),
        ("entry=nothing", "entry"),
        ("expect.sum=x+", "expect.sum"),
        ("range.x=2:1", "range.x"),
        ("range.X=0:1", "range.X"),
        ("rtol=much", "rtol"),
    ] {
        let rest = two_outputs(64, "");
        let rest = if key == "arg.step" { rest.replace("&arg.step=0.5", "") } else { rest };
        let report = run(&format!("{typed}&{rest}"));
        assert_eq!(report.findings[0].keys, [key], "{}", words(&report));
    }
}

#[test]
fn a_cut_link_is_invalid_and_a_bomb_is_over_budget() {
    let whole = two_outputs(64, "");
    for cut in 2..40 {
        assert!(words(&run(&whole[..whole.len() - cut])).contains("cut short"), "{cut}");
    }
    let file = |bytes: usize| [SourceFile { name: "a".into(), text: " ".repeat(bytes) }];
    assert!(source::pack(&file(MAX_SOURCE_BYTES)).is_err());
    let largest = file(MAX_SOURCE_BYTES - 3);
    assert_eq!(source::unpack(&source::pack(&largest).unwrap()).unwrap(), largest);
    // One block whose every three bytes stand for some 3,000 zeros.
    let bomb = format!("kernel=source&source=7cEBAQAAAICQ_q_uCAo{}", "A".repeat(24_001));
    assert_eq!(run(&bomb).status, Status::OverBudget);
}

#[test]
fn source_reads_the_same_however_it_was_saved() {
    let text = "int a; // 长\nint b；\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        assert_eq!(source::decode("a.cpp", &bytes).unwrap().text, text);
    }
    // The second byte of this GBK character is a backslash, which must not join the lines.
    assert_eq!(source::decode("a.cpp", b"// \xd5\x5c\r\nint b;").unwrap().text, "// 誠\nint b;");
    let gbk = b"// \xbc\xc6\xcb\xe3\xc3\xbf\xb8\xf6\xba\xcb\xb5\xc4\xb3\xa4\xb6\xc8\r\nint b;";
    assert_eq!(source::decode("a.cpp", gbk).unwrap().text, "// 计算每个核的长度\nint b;");
    assert!(source::decode("a.cpp", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\x03").is_err());
}

#[test]
fn an_argument_is_read_by_its_type() {
    let mut scenario = Scenario::parse(&example("operator")).unwrap();
    let mut files = source::unpack(scenario.packed_source()).unwrap();
    for file in &mut files {
        let more = r#"Attr("mode").String(""); Attr("n").Int(0); Attr("axes").ListInt({}); AICore()"#;
        let listing = r#"auto* given = context->GetAttrs();
            printf("%g %s %ld %ld", *given->GetFloat(0), given->GetStr(1), *given->GetInt(2), given->GetListInt(3)->GetData()[0]);
            auto platform"#;
        file.text = file.text.replace("this->AICore()", more).replace("auto platform", listing);
    }
    scenario.set_packed_source(&source::pack(&files).unwrap());
    let typed = format!("arg.mode=1K&arg.n=16,384&arg.axes=(1K, 384)&arg.slope=2**-2&{scenario}");
    let view = crate::finished(&typed, &Default::default()).0.source().unwrap();
    assert_eq!(view.host_printed, "0.25 1K 16384 1024");
}
