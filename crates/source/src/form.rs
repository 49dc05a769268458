//! The form of a source: each key that it takes, with the value that this run has for it.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::DType;
use ascend_lang::{Direction, Parameter, Tensor};
use ascend_report::view::{Form, FormField, FormTensor};
use ascend_spec::work::Role;
use ascend_spec::{Key, Scenario};

use crate::setup::Setup;
use crate::{findings, knobs, settings};

/// `chosen` is the value if the user has given none.
fn field(scenario: &Scenario, key: String, chosen: &str) -> FormField {
    let given = scenario.named_keys().find(|(given, _)| *given == key).map(|(_, value)| value);
    FormField {
        name: key.split_once('.').map_or(&*key, |(_, name)| name).into(),
        value: given.unwrap_or(chosen).into(),
        is_set: given.is_some(),
        key,
        ..FormField::default()
    }
}

fn names(dtypes: &[DType]) -> Vec<String> {
    dtypes.iter().map(|dtype| dtype.name().into()).collect()
}

/// The key that makes seeded values stand in for a missing file.
pub(crate) fn stand_in(scenario: &Scenario, path: &str) -> FormField {
    FormField { choices: names(DType::ALL), ..field(scenario, format!("file.{path}"), "") }
}

fn tensor(setup: &Setup, tensor: &Tensor) -> FormTensor {
    let scenario = &setup.scenario;
    let name = &tensor.name;
    let is_input = tensor.direction != Direction::Output;
    let is_output = tensor.direction != Direction::Input;
    let is_seeded = is_input && !setup.is_main() && setup.files.get(Role::Input, name).is_none();
    let range = settings::range(scenario, name, tensor.dtype, setup.is_matmul());
    FormTensor {
        tensor: FormField {
            type_name: tensor.dtype.cpp_name().into(),
            choices: names(match &tensor.dtypes[..] {
                _ if setup.is_main() => core::slice::from_ref(&tensor.dtype),
                [] => DType::ALL,
                allowed => allowed,
            }),
            ..field(scenario, format!("tensor.{name}"), &settings::spell(tensor.dtype, &tensor.shape))
        },
        range: is_seeded.then(|| field(scenario, format!("range.{name}"), range)),
        expect: (is_output || setup.also_written.contains(name))
            .then(|| field(scenario, format!("expect.{name}"), "")),
        is_input,
        is_output,
    }
}

pub(crate) fn describe(setup: &Setup) -> Form {
    let scenario = &setup.scenario;
    let interface = &setup.interface;
    let parameters = |prefix: &str, all: &[Parameter]| {
        let one = |it: &Parameter| FormField {
            type_name: it.type_name.clone(),
            ..field(scenario, format!("{prefix}{}", it.name), &it.value)
        };
        all.iter().map(one).collect::<Vec<_>>()
    };
    let blocks = FormField {
        type_name: "uint32_t".into(),
        is_set: scenario.is_set(Key::NumBlocks),
        ..field(
            scenario,
            "numBlocks".into(),
            &scenario.given_integer(Key::NumBlocks).unwrap_or(interface.num_blocks).to_string(),
        )
    };
    let has_blocks = blocks.is_set || interface.num_blocks > 0 || !interface.tensors.is_empty();
    let given = |wanted: &dyn Fn(&str) -> bool| {
        let keys = scenario.named_keys().filter(|(key, _)| wanted(key));
        keys.map(|(key, _)| field(scenario, key.into(), "")).collect()
    };
    let mut form = Form {
        entry: FormField {
            choices: interface.entries.clone(),
            ..field(scenario, "entry".into(), &interface.entry)
        },
        tensors: interface.tensors.iter().map(|it| tensor(setup, it)).collect(),
        arguments: parameters("arg.", &interface.arguments),
        tiling: has_blocks
            .then_some(blocks)
            .into_iter()
            .chain(parameters("tiling.", &interface.tiling))
            .collect(),
        defines: given(&|key| key.starts_with("define.")),
        strays: Vec::new(),
        knobs: knobs::of(setup),
        tiler_notice: interface.uses_our_tiler.then_some(findings::STAND_IN_TILER),
    };
    let of_tensors = form
        .tensors
        .iter()
        .flat_map(|it| [Some(&it.tensor), it.range.as_ref(), it.expect.as_ref()])
        .flatten();
    let shown: Vec<&FormField> = of_tensors
        .chain(&form.arguments)
        .chain(&form.tiling)
        .chain(&form.defines)
        .chain([&form.entry])
        .collect();
    let is_in_use = |key: &str| match key.split_once('.') {
        Some(("file", path)) => {
            setup.folder.as_ref().is_some_and(|it| it.reads.borrow().missing.iter().any(|it| it.0 == path))
        }
        None if key == "map" => interface.tensors.iter().any(|it| Some(&*it.name) == scenario.named(key)),
        _ => shown.iter().any(|field| field.key == key),
    };
    form.strays = given(&|key| !is_in_use(key));
    form
}
