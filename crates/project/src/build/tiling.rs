//! Runs an operator's shape inference and its tiling function, for the operands that the request gives or leaves open.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use ascend_runtime::host::{Definition, OperatorContext, Services, Tiling};
use ascend_runtime::{Journal, Parameter};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{FunctionId, Pointer};

use super::Project;
use super::host::{Host, RUN_INFERENCE, RUN_TILING};
use crate::interface::Interface;
use crate::layout::Layout;
use crate::values::{attribute_parameter, find, left_open, set_attribute};

impl Project<'_> {
    /// Settles the operands and attributes, and runs the tiling function.
    pub(super) fn tile(
        &mut self,
        host: &mut Host,
        inference: &mut Option<Host>,
        layout: &Layout,
        definition: &mut Definition,
        mut services: Services,
    ) -> Result<Tiling> {
        self.operands.clear();
        self.interface =
            Interface { entries: core::mem::take(&mut self.interface.entries), ..Interface::default() };
        self.interface.chips = definition.chips.iter().map(|chip| chip.name.clone()).collect();
        let mut settled = self.choose_operands(definition);
        for attribute in &mut definition.attributes {
            let given = find(&self.request.arguments, &attribute.name)
                .map_or(Ok(()), |text| set_attribute(attribute, text));
            settled = settled.and(given);
            self.interface.arguments.push(attribute_parameter(attribute));
        }
        self.check_names(false).and(settled).and_then(|()| check_attributes(definition))?;
        let missing_headers = self.missing_headers.take();
        let inferred = self.infer_shapes(host, inference, layout, definition);
        self.missing_headers.replace(missing_headers);
        self.shape_outputs(definition, &inferred.unwrap_or_default());

        let tiling = self.run_tiling_function(host, definition, &mut services);
        self.interface.printed = services.printed;
        self.interface.uses_our_tiler = !services.cube_tiling.is_empty();
        let mut tiling = tiling?;
        self.interface.num_blocks = self.request.num_blocks.unwrap_or(tiling.num_blocks);
        self.interface.tiling_key = tiling.key;
        tiling.saved.map(|ty| self.pin_fields(host.layouts(), ty, &mut tiling.bytes)).transpose()?;
        self.check_names(true).map(|()| tiling)
    }

    /// The outcome of the first guess that the tiling function accepts, or else of one that gets as far as something
    /// unsupported. With neither, all is left as it was.
    pub(super) fn tile_other_guesses(
        &mut self,
        host: &mut Host,
        inference: &mut Option<Host>,
        layout: &Layout,
        definition: &mut Definition,
    ) -> Option<Result<Tiling>> {
        let mut best = None;
        let mut state = (self.interface.clone(), core::mem::take(&mut self.operands));
        for guess in self.other_guesses(definition) {
            self.guess = guess;
            host.refuel();
            match self.tile(host, inference, layout, definition, self.services()) {
                Ok(tiling) => return Some(Ok(tiling)),
                Err(error) if error.kind == Kind::Unsupported && best.is_none() => {
                    best = Some(Err(error));
                    state = (self.interface.clone(), core::mem::take(&mut self.operands));
                }
                Err(_) => {}
            }
        }
        (self.interface, self.operands) = state;
        best
    }

    pub(super) fn services(&self) -> Services {
        Services::new(self.request.chip, &self.request.tiling, self.journal.clone())
    }

    /// What `InferShape` gives each output. It only stands in for the user, so nothing that goes wrong in it matters.
    fn infer_shapes(
        &mut self,
        host: &mut Host,
        apart: &mut Option<Host>,
        layout: &Layout,
        definition: &Definition,
    ) -> Option<Vec<Vec<u64>>> {
        if !self.leaves_an_output_open(definition) {
            return None;
        }
        let (host, function) = if layout.inference.is_empty() || definition.inference != 0 {
            (host, definition.inference)
        } else {
            if apart.is_none() {
                *apart = self.compile_host(&layout.inference).ok();
            }
            (apart.as_mut()?, 0)
        };
        let mut services =
            Services::new(self.request.chip, &self.request.tiling, Journal::new(self.files.clone()));
        let ran = self.run_in_context(host, RUN_INFERENCE, function, definition, &mut services);
        host.refuel();
        ran.ok().map(|context| context.inferred_shapes)
    }

    /// Runs the function of the headers that is named `driver`, which calls `function`.
    fn run_in_context(
        &mut self,
        host: &mut Host,
        driver: &str,
        function: u64,
        definition: &Definition,
        services: &mut Services,
    ) -> Result<OperatorContext> {
        let mut context = self.context(definition);
        let ran = host.functions_named(driver).into_iter().try_for_each(|driver| {
            host.run(driver, &[function.into()], &mut |_, thread, exit| context.serve(services, thread, exit))
        });
        if let Some(name) = context.wanted_values.take() {
            let parameter = Parameter { name, type_name: "[]".into(), value: String::new() };
            if !self.interface.arguments.contains(&parameter) {
                self.interface.arguments.push(parameter);
            }
        }
        ran.map(|()| context)
    }

    fn run_tiling_function(
        &mut self,
        host: &mut Host,
        definition: &Definition,
        services: &mut Services,
    ) -> Result<Tiling> {
        let Pointer::Function(function) = Pointer::from_bits(definition.tiling) else {
            if self.has_definition_file {
                return Err(tiling_lies_elsewhere(&definition.name));
            }
            let message =
                say!("The operator definition names no tiling function.", "算子原型没有注册 Tiling 函数。");
            return Err(Diagnostic::new(Kind::Compile, Position::NOWHERE, message)
                .hint(say!("Call AICore().SetTiling(…).", "请调用 AICore().SetTiling(…)。")));
        };
        host.check_from(FunctionId(function))?;
        let at = host.position_of(FunctionId(function));
        let mut tiling =
            self.run_in_context(host, RUN_TILING, definition.tiling, definition, services)?.tiling;
        tiling.saved = tiling.saved.filter(|ty| host.layouts().record(*ty).is_some());
        if tiling.status != 0 {
            return Err(tiling_failure(at, services));
        }
        if tiling.saved.is_some() && tiling.bytes.is_empty() {
            let message = say!(
                "The tiling function saves its data but leaves their size at 0, so the kernel gets none.",
                "Tiling 函数保存了数据，但数据长度仍为 0，核函数收不到任何数据。"
            );
            return Err(Diagnostic::new(Kind::TilingFailed, at, message).hint(say!(
                "Call GetRawTilingData()->SetDataSize(…) after SaveToBuffer.",
                "请在 SaveToBuffer 之后调用 GetRawTilingData()->SetDataSize(…)。"
            )));
        }
        Ok(tiling)
    }
}

/// Fails if an attribute has no value, and names all that have none.
fn check_attributes(definition: &Definition) -> Result<()> {
    let open: Vec<Parameter> =
        definition.attributes.iter().filter(|it| it.values.is_none()).map(attribute_parameter).collect();
    let Some(first) = open.first() else { return Ok(()) };
    let keys: Vec<String> = open.iter().map(|it| format!("arg.{} ({})", it.name, it.type_name)).collect();
    let keys = keys.join(", ");
    Err(left_open(&format!("arg.{}", first.name)).hint(say!(
        "The operator definition has no default for: {keys}.",
        "算子原型没有为这些属性给出默认值：{keys}。"
    )))
}

/// A family of operators shares one tiling source, and CANN has some of its own.
fn tiling_lies_elsewhere(operator: &str) -> Box<Diagnostic> {
    let message = say!(
        "None of the files registers a tiling function for {operator}.",
        "所给的文件都没有为 {operator} 注册 Tiling 函数。"
    );
    Diagnostic::new(Kind::Unsupported, Position::NOWHERE, message).hint(say!(
        "Add the folder that has its IMPL_OP_OPTILING, or call AICore().SetTiling(…).",
        "请一并提供含有其 IMPL_OP_OPTILING 的文件夹，或调用 AICore().SetTiling(…)。"
    ))
}

/// `at` is where the tiling function is. The last error that it has logged is nearest to its `return`, and the first to
/// the cause.
fn tiling_failure(at: Position, services: &Services) -> Box<Diagnostic> {
    // Some operators log with `printf`.
    let printed =
        services.printed.lines().rfind(|line| !line.trim().is_empty()).map(|line| (at, line.into()));
    let Some((place, text)) = services.logged_errors.last().cloned().or(printed) else {
        let message = say!(
            "The tiling function returns a failure for these tensors.",
            "对于这些 Tensor，Tiling 函数返回了失败。"
        );
        return Diagnostic::new(Kind::TilingFailed, at, message).hint(say!(
            "It gives no reason. See which shapes and types it accepts.",
            "它没有给出原因。请查看它接受哪些形状和数据类型。"
        ));
    };
    let shortened = |text: &str| text.chars().take(300).collect::<String>();
    let last = shortened(&text);
    let message = match services.logged_errors.first().map(|first| shortened(&first.1)) {
        Some(first) if first != last => say!(
            "The tiling function refuses these tensors. It says “{first}”, and last “{last}”.",
            "Tiling 函数不接受这些 Tensor。它先输出“{first}”，最后输出“{last}”。"
        ),
        _ => say!(
            "The tiling function refuses these tensors. It says “{last}”.",
            "Tiling 函数不接受这些 Tensor。它输出了“{last}”。"
        ),
    };
    let failure = Diagnostic::new(Kind::TilingFailed, if place.is_users() { place } else { at }, message)
        .hint(say!(
            "Give it shapes, types and attributes that it accepts.",
            "请给出它接受的形状、数据类型和属性。"
        ));
    let earlier = services.logged_errors.iter().rev().skip(1);
    earlier.fold(failure, |failure, (at, text)| {
        failure.note(*at, say!("Before that: “{text}”", "在此之前：“{text}”"))
    })
}
