//! Finds out what can be varied of a kernel: its types, the extents that it is told of, and its inputs' values.

use alloc::{format, string::String, vec, vec::Vec};

use ascend_device::DType;
use ascend_lang::{Constant, Direction, Interface, Tensor};
use ascend_report::Code;
use ascend_source::constants::{self, Constants};
use ascend_source::settings::{self, names_indices};
use ascend_spec::{Kernel, Key, Scenario};

use super::extents::{Layout, Number, numbers};
use super::space::{Extent, FreeInput, Size, SizedKey, Space};
use crate::bench::lab::Lab;
use crate::bench::outcome::{Job, Outcome, Task};

/// Enough for 65,536 elements on each of 64 cores.
const MOST_ELEMENTS: u64 = (1 << 22) + (1 << 16);
/// Of the numbers that may or may not be lengths, this many are tried in every combination.
const MOST_DOUBTFUL: usize = 3;
const MOST_TILES: usize = 2;
/// An attribute up to this is an axis or a mode sooner than an extent.
const LARGEST_AXIS: u64 = 4;

/// `given` is the outcome of `base`.
pub(super) async fn survey(lab: &Lab, base: Scenario, given: &Outcome) -> Space {
    let mut space = Space {
        chip: base.chip(),
        base,
        extents: Vec::new(),
        sized: Vec::new(),
        constants: None,
        types: Vec::new(),
        free_inputs: Vec::new(),
        tiles: Vec::new(),
        most_elements: MOST_ELEMENTS,
        given_work: given.work,
    };
    if space.base.kernel() == Kernel::Source {
        of_source(lab, &mut space, given).await;
    } else {
        of_built_in(&mut space, given);
    }
    let work_per_element = given.work.div_ceil(space.elements(&space.given().extents).max(1));
    space.most_elements = MOST_ELEMENTS.min(space.most_work(MOST_ELEMENTS) / 2 / work_per_element.max(1));
    space
}

fn of_built_in(space: &mut Space, given: &Outcome) {
    let base = &space.base;
    let sized = |key: Key, axes| SizedKey { key: key.name().into(), tensor: None, axes };
    let extents = if base.kernel() == Kernel::Add {
        space.sized.push(sized(Key::Shape, (0..base.shape().len()).map(|axis| Size::of([axis])).collect()));
        base.shape()
    } else {
        let keys = [Key::M, Key::N, Key::K];
        space.sized.extend((0..).zip(keys).map(|(number, key)| sized(key, vec![Size::of([number])])));
        keys.map(|key| base.integer(key).into()).into()
    };
    space.extents = extents.into_iter().map(|given| Extent { given, least: 1, is_fixed: false }).collect();
    // A pinned tiling was made for its type.
    let is_pinned = base.keys().any(|key| key.field().is_tiling() && base.is_set(key));
    let others = base.choices(Key::Dtype).iter().filter_map(|name| DType::named(name));
    let others = others.filter(|dtype| *dtype != base.dtype() && !is_pinned);
    space.types = [base.dtype()].into_iter().chain(others).map(|dtype| vec![dtype]).collect();
    let ran = Scenario::salvage(&given.scenario).0;
    let tiles =
        [Key::TileLength, Key::BaseM, Key::BaseK].into_iter().filter_map(|key| ran.given_integer(key));
    space.tiles = vec![tiles.filter(|tile| *tile > 1).map(u64::from).collect()];
}

async fn of_source(lab: &Lab, space: &mut Space, given: &Outcome) {
    let interface = &given.interface;
    let typed = typed_interfaces(lab, &space.base, interface).await;
    space.types = typed.iter().map(dtypes_of).collect();
    let constants = lengths_of_main(&space.base, interface);
    if !constants.is_empty() {
        space.constants = Constants::of(&space.base).ok();
        find_extents(lab, space, given, Teller::Main(constants)).await;
    }
    if space.varying().is_empty() {
        space.constants = None;
        let teller = if is_operator(interface) { Teller::TilingFunction } else { Teller::Test };
        find_extents(lab, space, given, teller).await;
    }
    space.tiles = typed.iter().map(|interface| tiles(interface, &space.extents)).collect();
}

/// Who works out from the shapes what the kernel is told.
enum Teller {
    TilingFunction,
    /// From these constants of the source.
    Main(Vec<Number>),
    Test,
}

fn is_operator(interface: &Interface) -> bool {
    interface.tensors.iter().any(|tensor| !tensor.dtypes.is_empty())
}

/// The constants that a `main` may make its tiling from. A kernel with no tiling may as well be written for them.
fn lengths_of_main(base: &Scenario, interface: &Interface) -> Vec<Number> {
    let makes_tiling = interface.entries.iter().any(|entry| entry == "main")
        && !interface.tiling.is_empty()
        && settings::family(base, "tiling.").next().is_none();
    let constants = interface.constants.iter().filter(|_| makes_tiling && !is_operator(interface));
    let number = |it: &Constant| Number { key: format!("{}{}", constants::FAMILY, it.name), value: it.value };
    let lengths: Vec<Number> = constants.map(number).filter(|it| it.value > 1 && it.is_a_length()).collect();
    let is_of = |length: u64, tensor: &Tensor| {
        let elements = tensor.shape.iter().copied().fold(1, u64::saturating_mul);
        let mut factors = lengths.iter().map(|other| other.value).chain([1]);
        tensor.shape.contains(&length) || factors.any(|factor| length.checked_mul(factor) == Some(elements))
    };
    let is_an_extent = |it: &&Number| interface.tensors.iter().any(|tensor| is_of(it.value, tensor));
    lengths.iter().filter(is_an_extent).cloned().collect()
}

/// A `TCubeTiling`'s other fields say how a matmul is cut up, and equal an extent only by chance.
fn may_be_an_extent(number: &Number, interface: &Interface) -> bool {
    const EXTENTS: [&str; 7] = ["M", "N", "Ka", "Kb", "singleCoreM", "singleCoreN", "singleCoreK"];
    let (outer, name) = number.key.rsplit_once('.').unwrap_or_default();
    let is_of_cube =
        interface.tiling.iter().any(|it| format!("tiling.{}", it.name) == format!("{outer}.baseK"));
    !is_of_cube || EXTENTS.contains(&name)
}

/// Fills in the extents, the keys that follow from them, and the inputs whose values are free.
async fn find_extents(lab: &Lab, space: &mut Space, given: &Outcome, teller: Teller) {
    let interface = &given.interface;
    let is_set = |number: &Number| space.base.named(&number.key).is_some();
    let is_listed = |number: &Number| numbers(interface).iter().filter(|it| it.key == number.key).count() > 1;
    let is_for_the_test = |number: &Number| match teller {
        Teller::TilingFunction => number.key.starts_with("tiling.") && is_set(number),
        Teller::Main(_) => is_set(number),
        Teller::Test => true,
    };
    let candidates = numbers(interface).into_iter().filter(|number| may_be_an_extent(number, interface));
    let (mut told, others): (Vec<_>, Vec<_>) =
        candidates.partition(|number| is_for_the_test(number) && !is_listed(number));
    match &teller {
        Teller::Main(constants) => told.extend_from_slice(constants),
        Teller::Test if interface.num_blocks > 1 => {
            told.push(Number { key: Key::NumBlocks.name().into(), value: interface.num_blocks.into() });
        }
        Teller::Test | Teller::TilingFunction => {}
    }
    let mut layout = Layout::of(interface, &space.base, &told);
    let stays = |number: &&Number| match teller {
        Teller::TilingFunction => number.key.starts_with("arg."),
        _ => is_for_the_test(number),
    };
    for number in others.iter().filter(stays).filter(|number| number.value > LARGEST_AXIS) {
        layout.fix(number.value, &interface.tensors);
    }
    for literal in literals_of_shapes(&space.base) {
        layout.fix(literal, &interface.tensors);
    }
    // A format other than ND has axes that must be 16 or 32 bytes long.
    if settings::family(&space.base, "format.").any(|(_, format)| !format.eq_ignore_ascii_case("ND")) {
        layout.extents.iter_mut().for_each(|extent| extent.is_fixed = true);
    }
    space.extents = layout.extents;
    space.sized = layout.sized;
    space.free_inputs.clear();
    choose_free_inputs(space, given);

    let has_pins = !told.is_empty() || space.base.is_set(Key::NumBlocks);
    let inputs = || interface.tensors.iter().filter(|tensor| tensor.direction == Direction::Input);
    // Nothing but a run shows whether the extents of different inputs depend on one another.
    let may_depend = !given.has_reference && inputs().any(|a| inputs().any(|b| a.shape != b.shape));
    for number in space.varying() {
        let is_told = match matches!(teller, Teller::TilingFunction) {
            true if !is_tiled_by(lab, space, number, interface).await => false,
            true if !has_pins && !may_depend => true,
            true => follows(lab, space, number, given).await,
            false => tie_numbers(lab, space, number, &mut layout.doubtful, given).await,
        };
        space.extents[number].is_fixed = !is_told;
    }
}

/// The whole numbers in formulas that depend on shapes, as `sum(x, axis=1) / 2048` does.
fn literals_of_shapes(scenario: &Scenario) -> Vec<u64> {
    const OF_SHAPES: [&str; 8] = ["sum", "prod", "mean", "reshape", "arange", "matmul", "@", "["];
    let formulas = settings::family(scenario, "expect.").map(|(_, formula)| formula);
    let formulas = formulas.filter(|formula| OF_SHAPES.iter().any(|word| formula.contains(word)));
    let words =
        formulas.flat_map(|formula| formula.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_'));
    let literals = words.filter_map(|word| word.strip_suffix(".0").unwrap_or(word).parse().ok());
    literals.filter(|literal| *literal > LARGEST_AXIS).collect()
}

/// The likeliest lengths of a tile first.
fn tiles(interface: &Interface, extents: &[Extent]) -> Vec<u64> {
    let mut numbers = numbers(interface);
    let total = interface
        .tensors
        .iter()
        .map(|tensor| tensor.shape.iter().copied().fold(1, u64::saturating_mul))
        .max();
    numbers.retain(|it| (16..1 << 18).contains(&it.value) && Some(it.value) != total);
    numbers.retain(|it| it.is_of_tiles() || extents.iter().all(|extent| extent.given != it.value));
    numbers.sort_by_key(|it| (!it.key.to_ascii_lowercase().contains("tile"), !it.is_of_tiles()));
    let mut tiles = Vec::new();
    for number in numbers {
        if !tiles.contains(&number.value) && tiles.len() < MOST_TILES {
            tiles.push(number.value);
        }
    }
    tiles
}

fn dtypes_of(interface: &Interface) -> Vec<DType> {
    interface.tensors.iter().map(|tensor| tensor.dtype).collect()
}

/// `given`, and as many others as it takes for each tensor to have each type that the operator declares for it. Told
/// one tensor's type, the operator's definition says what goes with it.
async fn typed_interfaces(lab: &Lab, base: &Scenario, given: &Interface) -> Vec<Interface> {
    let mut typed = vec![given.clone()];
    for (place, tensor) in given.tensors.iter().enumerate() {
        let is_missing = |dtype: &&DType| typed.iter().all(|known| known.tensors[place].dtype != **dtype);
        let jobs = tensor.dtypes.iter().filter(is_missing).map(|dtype| {
            let mut scenario = base.clone();
            scenario.remove_family("tensor.");
            scenario.pin_named(format!("tensor.{}", tensor.name), settings::spell(*dtype, &tensor.shape));
            Job { scenario, task: Task::Prepare }
        });
        for Outcome { interface, .. } in lab.run_all(jobs.collect()).await {
            let is_new = typed.iter().all(|known| dtypes_of(known) != dtypes_of(&interface));
            if is_new && interface.tensors.len() == given.tensors.len() {
                typed.push(interface);
            }
        }
    }
    typed
}

/// Integers that may be indices, offsets or lengths keep their range, and what they may point into stays that long.
fn choose_free_inputs(space: &mut Space, given: &Outcome) {
    let tensors = &given.interface.tensors;
    let picks = settings::family(&space.base, "expect.").any(|(_, formula)| formula.contains("take"));
    let is_data = |place: usize, tensor: &Tensor| {
        let is_like_an_output =
            tensors.iter().any(|it| it.direction != Direction::Input && it.dtype == tensor.dtype);
        let is_likely_data = place == 0 || (!picks && (tensor.dtype.size() <= 2 || is_like_an_output));
        !tensor.dtype.is_integer() || (is_likely_data && !names_indices(&tensor.name))
    };
    for (place, tensor) in tensors.iter().enumerate().filter(|(_, it)| it.direction != Direction::Output) {
        let key = format!("range.{}", tensor.name);
        if !is_data(place, tensor) {
            let reach = upper_end(&given.ranges[place]);
            let targets = space.sized.iter().filter(|sized| sized.tensor.is_some_and(|it| it != place));
            let targets: Vec<usize> =
                targets.flat_map(|it| &it.axes).flat_map(|it| it.extents.clone()).collect();
            for number in targets {
                let extent = &mut space.extents[number];
                extent.least = extent.least.max(reach.min(extent.given));
            }
        } else if space.base.named(&key).is_none() && given.has_reference {
            space.free_inputs.push(FreeInput { key, tensor: place });
        }
    }
}

/// The largest magnitude among the numbers in the value of a `range.` key.
fn upper_end(range: &str) -> u64 {
    let plain: String = range.replace("..", ":");
    let ends = plain.split([':', ',', '~', '[', ']', '(', ')']).filter_map(ascend_formats::number::real);
    ends.map(|end| end.abs() as u64).max().unwrap_or(u64::MAX)
}

/// The given case with one extent doubled, and with it halved.
fn probes(space: &Space, number: usize) -> Vec<Job> {
    let given = space.extents[number].given;
    let cases = [2 * given, given / 2].map(|value| {
        let mut case = space.given();
        case.extents[number] = value;
        case
    });
    cases.iter().filter(|case| space.allows(&case.extents)).map(|case| space.job(case)).collect()
}

/// Whether an operator's tiling depends on an extent. If not, the kernel was written for the one that it has.
async fn is_tiled_by(lab: &Lab, space: &Space, number: usize, given: &Interface) -> bool {
    let mut case = space.given();
    // Far enough to pass any rounding to whole tiles.
    case.extents[number] = 2 * case.extents[number] + (1 << 16);
    let Outcome { interface, .. } = lab.run(Job { task: Task::Prepare, ..space.job(&case) }).await;
    interface.tiling != given.tiling
        || interface.num_blocks != given.num_blocks
        || interface.tiling_key != given.tiling_key
}

/// Whether the kernel does as well with an extent doubled, or halved, as with the given one.
async fn follows(lab: &Lab, space: &Space, number: usize, given: &Outcome) -> bool {
    let is_of_size = |code| matches!(code, Code::OutOfBounds | Code::UnwrittenOutput | Code::WrongValues);
    let standing = given.cause().filter(|cause| !is_of_size(cause.code));
    let outcomes = lab.run_all(probes(space, number)).await;
    outcomes.iter().any(|outcome| outcome.is_sound() || (standing.is_some() && outcome.cause() == standing))
}

/// Finds the fewest of the `doubtful` numbers with which a kernel follows an extent, and ties them to it. `false` if
/// there are none, so that the extent is fixed in the source, or told in a way that only its host knows.
async fn tie_numbers(
    lab: &Lab,
    space: &mut Space,
    number: usize,
    doubtful: &mut Vec<SizedKey>,
    given: &Outcome,
) -> bool {
    let depends = |sized: &SizedKey| sized.tensor.is_none() && sized.axes[0].extents.contains(&number);
    let is_told = space.sized.iter().any(depends);
    let candidates: Vec<SizedKey> =
        doubtful.iter().filter(|it| depends(it)).take(MOST_DOUBTFUL).cloned().collect();
    let mut subsets: Vec<u32> = (u32::from(!is_told)..1 << candidates.len()).collect();
    subsets.sort_by_key(|subset| subset.count_ones());
    let certain = space.sized.len();
    for subset in subsets {
        let chosen = (0..).zip(&candidates).filter(|(bit, _)| subset >> bit & 1 == 1);
        space.sized.extend(chosen.map(|(_, sized)| sized.clone()));
        if follows(lab, space, number, given).await {
            doubtful.retain(|sized| !space.sized.contains(sized));
            return true;
        }
        space.sized.truncate(certain);
    }
    false
}
