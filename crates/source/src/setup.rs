//! Everything that is settled before a source runs: the program, its tensors, and what they are verified against.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_device::Arch;
use ascend_engine::files::{Files, Manner, invalid_file};
use ascend_engine::limits;
use ascend_lang::{Direction, Interface, Prepared, Program, Request, RequestError, SourceFile};
use ascend_reference::formula::{Formula, Names};
use ascend_reference::{Interval, TensorSpec};
use ascend_report::{Code, Finding, messages};
use ascend_spec::text::{Grouped, Text, quoted, text};
use ascend_spec::work::Role;
use ascend_spec::{Key, Scenario, suggest};

use crate::cache::Cache;
use crate::folder::{Folder, Host};
use crate::interface::{cube_field, no_tensor, problem, spec};
use crate::{attached, findings, settings};

/// With values on: the most bytes in all of a kernel's tensors.
const MAX_BYTES_WITH_VALUES: u64 = 1 << 30;

/// A source may count in 64 bits, and an input is never mapped. So many elements of 8 bytes fill a chip's 64 GiB.
const MAX_INPUT_ELEMENTS: u64 = 1 << 33;

/// What is compiled to be run.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Kernel,
    Main,
}

impl Target {
    fn of(entry: &str) -> Self {
        if entry == "main" { Self::Main } else { Self::Kernel }
    }
}

/// An input that is filled with random values.
pub(crate) struct Seeded {
    /// Its place among the tensors, and among the inputs.
    pub tensor: usize,
    pub stream: usize,
    pub interval: Interval,
    /// All that its bytes depend on.
    pub recipe: String,
}

/// It is filled in as far as the scenario and the source could be read.
#[derive(Default)]
pub struct Setup {
    pub scenario: Scenario,
    pub sources: Rc<[SourceFile]>,
    pub prepared: Option<Rc<Prepared>>,
    /// For a `main`, the run completes it.
    pub interface: Interface,
    /// The tensors that come from files.
    pub files: Files,
    pub(crate) folder: Option<Folder>,
    pub has_values: bool,
    pub(crate) is_too_large_for_values: bool,
    /// The user or an operator definition has said which tensors are outputs.
    pub names_its_outputs: bool,
    /// Tensors that the kernel wrote although they were not named as outputs.
    pub also_written: Vec<String>,
    /// A run without values makes them only if its kernel turns out to need them.
    pub(crate) seeded: Vec<Seeded>,
    pub findings: Vec<Finding>,
}

impl Setup {
    pub fn new(scenario: Scenario, files: &Files, host: &Host, cache: &mut Cache) -> Self {
        let mut setup = Self { scenario, ..Self::default() };
        let refusal = setup.compile(files, host, cache).and_then(|()| setup.plan_inputs()).err();
        setup.findings.extend(refusal);
        if let Some(Err(first)) = setup.prepared.as_ref().map(|prepared| &prepared.program) {
            setup.findings.extend(first.further.iter().map(|it| findings::of_source(it, &setup.sources)));
        }
        setup
    }

    pub fn is_main(&self) -> bool {
        self.interface.entry == "main"
    }

    pub fn is_matmul(&self) -> bool {
        cube_field(&self.interface, "baseK").is_some() || self.interface.uses_our_tiler
    }

    /// Whether the source gave a program.
    pub fn is_compiled(&self) -> bool {
        self.prepared.as_ref().is_some_and(|prepared| prepared.program.is_ok())
    }

    fn request(&self, host: &Host, target: Target) -> Result<Request, Finding> {
        let mut request = settings::request(&self.scenario)?;
        attached::inform(&mut request, &self.scenario, &self.files);
        // Saving a tensor makes it an output, but takes that from none that the kernel was seen to write.
        let saved =
            host.outputs.iter().filter(|name| self.interface.tensors.iter().any(|it| it.name == **name));
        if saved.clone().next().is_some() {
            let written = self
                .interface
                .tensors
                .iter()
                .filter(|it| request.outputs.is_empty() && it.direction != Direction::Input);
            let names: Vec<String> = written.map(|it| &it.name).chain(saved).cloned().collect();
            request.outputs.extend(names);
        }
        if target == Target::Main {
            // The program allocates its own. Their keys only give them shapes afterwards.
            request.entry = Some("main".into());
            request.tensors = Vec::new();
            request.outputs = Vec::new();
        }
        Ok(request)
    }

    /// For a scenario with a tensor that cannot be read: its form still needs the box in which to mend it.
    fn learn_interface(&mut self, cache: &mut Cache) {
        let mut readable = self.scenario.clone();
        readable.retain_named(|key, value| {
            key.strip_prefix("tensor.").is_none_or(|name| settings::tensor(name, value).is_ok())
        });
        if let Ok(request) = settings::request(&readable) {
            self.interface = cache.prepare(&self.sources, &request).interface.clone();
        }
    }

    fn compile(&mut self, files: &Files, host: &Host, cache: &mut Cache) -> Result<(), Finding> {
        self.sources = cache.files(self.scenario.packed_source())?;
        if self.sources.is_empty() {
            return Err(Finding::new(
                Code::InvalidScenario,
                Text::new("kernel=source has no source.", "kernel=source 没有源码。"),
                Text::new(
                    "Paste or drop it on the page, or give files with --source.",
                    "请在页面中粘贴或拖入源码，或用 --source 指定文件。",
                ),
            ));
        }
        let folder = Folder::new(&self.scenario, files, host)?;
        let named = attached::named(files)?;
        // On the page a file can outlast its tensor, so it has no say in what is compiled first.
        if files.manner == Manner::Command {
            self.files = named.clone();
        }
        let request = self.request(host, Target::of(self.scenario.named("entry").unwrap_or_default()));
        let mut request = request.inspect_err(|_| self.learn_interface(cache))?;
        let mut prepared = cache.prepare(&self.sources, &request);
        let is_open = request.entry.is_none()
            && settings::family(&self.scenario, "tensor.").next().is_none()
            && request.arguments.is_empty()
            && request.num_blocks.is_none();
        if is_open && !folder.is_empty() && prepared.interface.entries.iter().any(|entry| entry == "main") {
            prepared = cache.prepare(&self.sources, &self.request(host, Target::Main)?);
        }
        self.folder = Some(folder);
        self.interface = prepared.interface.clone();
        self.files = named;

        // Only now are the names known that files go by.
        if !files.tensors.is_empty() && !self.is_main() && !self.interface.tensors.is_empty() {
            self.place_files(files, host, cache)?;
        }
        if !files.tensors.is_empty() || !host.outputs.is_empty() {
            request = self.request(host, Target::of(&self.interface.entry))?;
            prepared = cache.prepare(&self.sources, &request);
        }
        self.prepared = Some(prepared.clone());
        self.interface = prepared.interface.clone();
        self.names_its_outputs = !request.outputs.is_empty()
            || self.interface.tensors.iter().any(|tensor| !tensor.dtypes.is_empty());
        self.findings.extend(prepared.diagnostics.iter().map(|it| findings::of_source(it, &self.sources)));
        prepared.program.as_ref().map(drop).map_err(|why| {
            let mut finding = findings::of_source(why, &self.sources);
            if let Some(RequestError::UnknownName { family, name }) = &why.request_error {
                finding.hint = self.nearest_name(family, name).then(&finding.hint);
            }
            finding
        })
    }

    /// Gives a kernel's tensors their files.
    fn place_files(&mut self, given: &Files, host: &Host, cache: &mut Cache) -> Result<(), Finding> {
        if given.manner == Manner::Command {
            return attached::sort(given, &self.interface.tensors, &mut self.files);
        }
        attached::keep_known(&mut self.files, &self.interface.tensors)?;
        let mut tensors_now = |setup: &Self| {
            Ok(cache.prepare(&setup.sources, &setup.request(host, Target::Kernel)?).interface.tensors.clone())
        };
        attached::sort(given, &tensors_now(self)?, &mut self.files)?;
        // A file that is left out takes back the shape that it gave, and another may then not fit.
        loop {
            let count = self.files.tensors.len();
            let tensors = tensors_now(self)?;
            if !tensors.is_empty() {
                attached::fit(&mut self.files, &tensors)?;
            }
            if self.files.tensors.len() == count {
                return Ok(());
            }
        }
    }

    /// Offers the source's own name in place of one that it does not have.
    fn nearest_name(&self, family: &str, name: &str) -> Text {
        let Interface { tensors, arguments, tiling, entries, .. } = &self.interface;
        let known: Vec<&str> = match family {
            "tensor" => tensors.iter().map(|it| &*it.name).collect(),
            "arg" => arguments.iter().map(|it| &*it.name).collect(),
            "tiling" => tiling.iter().map(|it| &*it.name).collect(),
            _ => entries.iter().map(String::as_str).collect(),
        };
        suggest::nearest(name, known.into_iter())
    }

    fn plan_inputs(&mut self) -> Result<(), Finding> {
        self.findings.extend(messages::first_generation(&self.scenario.chip()));
        if let Some(Ok(Program::Main(_))) = self.prepared.as_ref().map(|prepared| &prepared.program) {
            self.has_values = true;
            let fact = Text::new("main reads its own inputs.", "main 会自行读取输入。");
            let hint = Text::new(
                "Put the file where it looks, in the folder.",
                "请把文件放到文件夹中它要读取的位置。",
            );
            return self.files.sift(|file| match file.role {
                Role::Input => Err(invalid_file(&file.file_name, &fact, hint.clone())),
                _ => Ok(file.clone()),
            });
        }
        let all = problem(self.interface.tensors.iter().map(spec).collect(), no_tensor());
        for tensor in &self.interface.tensors {
            let most =
                if tensor.direction == Direction::Input { MAX_INPUT_ELEMENTS } else { limits::MAX_ELEMENTS };
            limits::check_elements(spec(tensor), most)?;
        }
        self.check_names()?;
        let bytes = Grouped(all.inputs().iter().map(TensorSpec::bytes).sum());
        let most = Grouped(MAX_BYTES_WITH_VALUES);
        let products = ["M", "N", "Ka"].map(|name| cube_field(&self.interface, name).unwrap_or(0));
        let too_large = limits::too_large_for_values(&all)
            .or_else(|| limits::too_many_products(products.into_iter().fold(1, u64::saturating_mul)))
            .or_else(|| {
                (bytes.0 > most.0).then(|| {
                    text!(
                        "The tensors have {bytes} bytes; values are computed for up to {most}.",
                        "各张量共 {bytes} 字节；数值计算最多支持 {most} 字节。"
                    )
                })
            });
        self.is_too_large_for_values = too_large.is_some();
        self.has_values = too_large.is_none() && self.scenario.word(Key::Values) != "off";
        self.findings.extend(too_large.and_then(|why| limits::without_values(&self.scenario, why)));
        if !self.has_values {
            self.files.without_values()?;
        }

        let inputs =
            self.interface.tensors.iter().enumerate().filter(|(_, it)| it.direction != Direction::Output);
        for (stream, (tensor, input)) in inputs.clone().enumerate() {
            let range = settings::range(&self.scenario, &input.name, input.dtype, self.is_matmul());
            let interval = settings::interval(&input.name, range, input.dtype)?;
            let recipe =
                format!("<{:?} {interval:?} {} {stream}>", spec(input), self.scenario.integer(Key::Seed));
            if self.files.get(Role::Input, &input.name).is_none() {
                self.seeded.push(Seeded { tensor, stream, interval, recipe });
            }
        }
        let inputs: Vec<TensorSpec> = inputs.map(|(_, input)| spec(input)).collect();
        self.interface.tensors.iter().try_for_each(|output| match self.formula(&inputs, &spec(output)) {
            Err(refusal) if self.has_values || refusal.code != Code::OverBudget => Err(refusal),
            _ => Ok(()),
        })
    }

    /// Whether the keys and the files that the compiler does not see name the right tensors.
    pub fn check_names(&mut self) -> Result<(), Finding> {
        let tensors = &self.interface.tensors;
        let input = Text::new("input", "输入");
        let output = Text::new("output", "输出");
        for (prefix, other, kind) in [
            ("range.", Some(Direction::Output), input),
            ("expect.", Some(Direction::Input), output),
            ("tensor.", None, Text::new("tensor", "张量")),
        ] {
            let known =
                tensors.iter().filter(|tensor| Some(tensor.direction) != other).map(|tensor| &*tensor.name);
            let files = settings::family(&self.scenario, "file.").map(|(path, _)| path);
            let known: Vec<&str> =
                if self.is_main() && prefix == "range." { files.collect() } else { known.collect() };
            if let Some((name, _)) =
                settings::family(&self.scenario, prefix).find(|(name, _)| !known.contains(name))
            {
                let key = format!("{prefix}{name}");
                let shown = quoted(&key);
                let message = text!("{shown} names no {kind} of this run.", "{shown} 所指的{kind}在本次运行中不存在。"; kind);
                return Err(Finding::new(
                    Code::InvalidScenario,
                    message,
                    settings::choices(name, known.into_iter()),
                )
                .about(&key));
            }
        }
        if let Some(name) =
            self.scenario.named("map").filter(|name| tensors.iter().all(|it| it.name != *name))
        {
            return Err(settings::cannot_be(
                "map",
                name,
                settings::choices(name, tensors.iter().map(|it| &*it.name)),
            ));
        }
        attached::fit(&mut self.files, tensors)?;
        attached::note_overruled_formulas(&mut self.files, &self.scenario);
        Ok(())
    }

    /// What the run has assumed, where that may be all that is wrong.
    pub fn assumptions(&self) -> Text {
        let interface = &self.interface;
        let has_shapes = self.scenario.named_keys().any(|(key, _)| key.starts_with("tensor."))
            || self.files.tensors.iter().any(|file| file.stated.is_some())
            || interface.entries.iter().any(|entry| entry == "main");
        let guess = interface.tensors.first().filter(|_| !has_shapes).map(|tensor| {
            let key = format!("tensor.{}={}", tensor.name, settings::spell(tensor.dtype, &tensor.shape));
            text!(
                "No shape was given, so the run has guessed {key}; give the shapes that the kernel was written for.",
                "没有给出形状，本次运行假定 {key}；请给出该核函数预期的形状。"
            )
        });
        let elsewhere = Some(self.other_chips());
        let retyped = interface.retyped.iter().filter_map(|(name, dtype)| {
            let given = interface.tensors.iter().find(|tensor| tensor.name == *name)?.dtype.name();
            let dtype = dtype.name();
            Some(text!(
                "The kernel takes {name} for {dtype}, but it was given as {given}.",
                "核函数把 {name} 当作 {dtype} 使用，但给定的数据类型是 {given}。"
            ))
        });
        guess.into_iter().chain(elsewhere).chain(retyped).fold(Text::default(), |all, one| all.then(&one))
    }

    /// What the tiling leaves at 0, for a finding that a forgotten value would cause.
    pub fn zeros(&self, code: Code) -> Text {
        let interface = &self.interface;
        let zeros = interface.tiling.iter().filter(|field| field.value == "0" && !self.is_matmul());
        let names = zeros.take(8).map(|field| &*field.name).collect::<Vec<_>>().join(", ");
        let is_operator = interface.tensors.iter().any(|tensor| !tensor.dtypes.is_empty());
        match code {
            Code::IllegalLaunch
                if is_operator && interface.num_blocks == 0 && !self.scenario.is_set(Key::NumBlocks) =>
            {
                Text::new(
                    "The tiling function gives SetBlockDim 0, or does not call it.",
                    "Tiling 函数传给 SetBlockDim 的是 0，或者没有调用它。",
                )
            }
            Code::QueueMisuse | Code::DivisionByZero if !names.is_empty() => {
                text!("These tiling fields are 0: {names}.", "以下 Tiling 字段为 0：{names}。")
            }
            _ => Text::default(),
        }
    }

    /// Empty unless the operator registers only for other chips.
    pub fn other_chips(&self) -> Text {
        let chips = &self.interface.chips;
        let chip = self.scenario.chip().name;
        // That is the 950's earlier name.
        let has_chip = |family: &String| {
            chip.to_ascii_lowercase().starts_with(&family.replace("ascend910_95", "ascend950"))
        };
        if chips.is_empty() || chips.iter().any(has_chip) {
            return Text::default();
        }
        let families = chips.iter().take(12).map(|family| quoted(family)).collect::<Vec<_>>().join(", ");
        text!(
            "The operator registers only for {families}, and this run is on {chip}; choose its chip.",
            "该算子只注册了 {families}，而本次运行在 {chip} 上；请选择对应的芯片。"
        )
    }

    /// What may make an operator's kernel write too much or too little of its outputs.
    pub fn output_sizes(&self, code: Code) -> Text {
        let tensors = &self.interface.tensors;
        let outputs = tensors.iter().filter(|it| it.direction == Direction::Output && !it.dtypes.is_empty());
        let outputs = outputs.count();
        let guessed = self.interface.guessed_outputs.join(", ");
        match code {
            Code::OutOfBounds | Code::UnwrittenOutput if !guessed.is_empty() => text!(
                "The operator infers no shape for {guessed}, so that is a guess; give it with a tensor. key.",
                "该算子没有推导 {guessed} 的形状，其形状是假定的；请用 tensor. 参数给出。"
            ),
            Code::UnwrittenOutput if outputs > 1 => Text::new(
                "If this mode does not write an output, make it empty, as in tensor.NAME=float:0.",
                "如果当前模式不写某个输出，请把它设为空，如 tensor.名称=float:0。",
            ),
            _ => Text::default(),
        }
    }

    /// The next step for a `main` that reads its arguments, and has been given none.
    pub fn lacks_arguments(&self) -> Text {
        let reads_them = |file: &SourceFile| ascend_lang::Scan::of(&file.text).has("argv");
        if self.scenario.named("argv").is_some() || !self.sources.iter().any(reads_them) {
            return Text::default();
        }
        Text::new(
            "If it needs arguments, give them as argv=256 512 1024.",
            "如果它需要命令行参数，请用 argv=256 512 1024 的形式给出。",
        )
    }

    /// Why the source cannot run on this chip, for a run that ends before it gets that far.
    pub fn needs_another_chip(&self) -> Text {
        let has_split_m =
            self.sources.iter().any(|file| ascend_lang::Scan::of(&file.text).has("SplitMMatmulPolicy"));
        if has_split_m && self.scenario.chip().arch != Arch::Dav3510 {
            return Text::new(
                "Its SplitM policy also needs a 950: give chip=950.",
                "此外，其中的 SplitM 策略需要 950 芯片：请指定 chip=950。",
            );
        }
        Text::default()
    }

    /// The arguments, and then the tiling's fields, that are numbers.
    pub fn scalars(&self) -> Vec<(String, f64)> {
        let all = self.interface.arguments.iter().chain(&self.interface.tiling);
        let number = |value: &str| match value {
            "true" => Some(1.0),
            "false" => Some(0.0),
            _ => value.parse().ok(),
        };
        all.filter_map(|it| Some((it.name.rsplit('.').next()?.into(), number(&it.value)?))).collect()
    }

    /// `expect.NAME`, if it is given.
    pub fn formula(&self, inputs: &[TensorSpec], output: &TensorSpec) -> Result<Option<Formula>, Finding> {
        let key = format!("expect.{}", output.name);
        let scalars = self.scalars();
        let names = Names { tensors: inputs, scalars: &scalars };
        let formula = self.scenario.named(&key).map(|typed| Formula::new(typed, names, output));
        formula.transpose().map_err(|error| findings::of_formula(&key, error, names, output))
    }
}
