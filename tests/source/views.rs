//! What the page shows of a source run.

use ascend_scenario::files::Files;
use ascend_scenario::source::{edit_as_source, examples};
use ascend_scenario::view::{Answer, Layout, Query, StepsFrom, TimeWindow, Window};
use ascend_scenario::{Language, Session};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{example, finished, two_outputs};

fn ask(session: &mut Session, query: &Query) -> Answer {
    std::iter::repeat_with(|| session.ask(query)).find(|answer| *answer != Answer::Pending).expect("it ends")
}

#[test]
fn the_layout_that_is_read_off_the_writes_is_the_built_in_plan() {
    for scenario in [
        "scheme=even&dtype=half&shape=1000",
        "scheme=even&shape=16385",
        "shape=5000&numBlocks=7",
        "kernel=splitm",
    ] {
        let [planned, seen] = [scenario.into(), edit_as_source(scenario).unwrap()].map(|scenario: String| {
            match finished(&scenario, &Files::default()).0.overview().unwrap().plan.unwrap().layout {
                Layout::Strips(strips) => format!("{:?}", strips.bands),
                Layout::Matmul(grid) => format!("{grid:?}"),
            }
        });
        assert_eq!(seen, planned, "{scenario}");
    }
}

#[test]
fn an_element_a_call_and_a_bar_lead_to_their_lines() {
    let (mut session, _) =
        finished(&two_outputs(60, "expect.sum=x+step&expect.twice=2*x"), &Files::default());
    let Answer::Elements(elements) = ask(&mut session, &Query::Elements(55..57)) else { panic!() };
    assert_eq!(
        elements.iter().map(|it| (it.line.map(|it| it.line), it.wrong)).collect::<Vec<_>>(),
        [(Some(17), false), (Some(17), true)]
    );

    let Answer::Story(story) = ask(&mut session, &Query::Story(70)) else { panic!() };
    assert_eq!(story.lines.iter().filter_map(|it| Some(it.line?.line)).collect::<Vec<_>>(), [17, 11, 14, 17]);
    let Answer::Story(story) = ask(&mut session, &Query::Story(57)) else { panic!() };
    assert!(
        story.lines[1].text.get(Language::English).contains("rounds that down to twice[0, 56)"),
        "{story:?}"
    );

    let Answer::Steps(steps) = ask(&mut session, &Query::Steps { block: 2, from: StepsFrom::Step(0) }) else {
        panic!()
    };
    let adds = steps.steps.iter().find(|step| step.call.starts_with("Adds")).unwrap();
    assert_eq!((adds.line.map(|it| it.line), adds.writes[0].values.len()), (Some(13), 8));
    let window = TimeWindow { us: 0.0..1e3, lanes: 0..4, width: 4096 };
    let Answer::Timeline(timeline) = ask(&mut session, &Query::Timeline(window)) else { panic!() };
    assert!(timeline.bars.iter().any(|bar| bar.line.is_some_and(|it| it.line == 11)));
}

#[test]
fn statements_come_with_their_variables_and_printf_with_its_core() {
    let (mut session, _) = finished(&two_outputs(64, ""), &Files::default());
    let statements = std::iter::repeat_with(|| session.statements(3, 0)).flatten().next().unwrap();
    let last = statements.statements.iter().rfind(|statement| statement.line.line == 17).unwrap();
    assert_eq!(last.variables.iter().find(|it| it.name == "start").unwrap().value.as_deref(), Some("192"));
    // A statement comes before the calls that it makes itself.
    let calls = |line| statements.statements.iter().find(|it| it.line.line == line).unwrap().calls;
    assert_eq!([10, 11, 12, 13, 18].map(calls), [0, 3, 4, 5, 10]);
    let printed = &session.source().unwrap().printed[2];
    assert_eq!((&*printed.core, &*printed.text), ("AIV 2", "block 2\n"));
}

#[test]
fn the_form_has_the_operator_s_tensors_attributes_and_tiling() {
    let form = finished(&format!("tiling.tileLength=256&{}", example("operator")), &Files::default())
        .0
        .source()
        .unwrap()
        .form;
    assert_eq!(form.tensors[0].tensor.choices, ["float", "half"]);
    assert_eq!((form.tensors[0].expect.is_some(), form.tensors[1].expect.is_some()), (false, true));
    let fields: Vec<_> =
        form.arguments.iter().chain(&form.tiling).map(|it| (&*it.key, &*it.value, it.is_set)).collect();
    assert_eq!(
        fields,
        [
            ("arg.slope", "0.125", false),
            ("numBlocks", "48", false),
            ("tiling.totalLength", "99900", false),
            ("tiling.tileLength", "256", true),
            ("tiling.slope", "0.125", false)
        ]
    );
}

#[test]
fn every_query_about_every_example_is_answered() {
    for example in examples() {
        let (mut session, _) = finished(&example.scenario, &Files::default());
        let overview = session.overview().unwrap();
        let shown = overview.plan.as_ref().and_then(|plan| plan.tensors.last());
        let last = shown.map_or(0, |tensor| tensor.shape.iter().product::<u64>().saturating_sub(1));
        let mut queries = vec![
            Query::Raster(Window { rows: 0..1 << 40, columns: 0..1 << 40, height: 50, width: 50 }),
            Query::Elements(last..last + 5),
            Query::Cores(0..100),
            Query::Faults,
            Query::Steps { block: 0, from: StepsFrom::Tile(1) },
        ];
        let tensors = overview.plan.into_iter().flat_map(|plan| plan.tensors);
        queries.extend(tensors.map(|tensor| Query::Numbers {
            tensor: tensor.name,
            rows: 0..9,
            columns: 0..9,
        }));
        queries.extend([Query::Story(last), Query::ChromeTrace].into_iter().filter(|_| overview.completed));
        for query in queries {
            assert_ne!(ask(&mut session, &query), Answer::Nothing, "{}: {query:?}", example.name);
        }
    }
}
