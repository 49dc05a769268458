//! A program's functions, with the forms that have been made of each so far.

mod translate;

use alloc::{rc::Rc, vec, vec::Vec};
use core::cell::{OnceCell, RefCell};

use self::translate::translate;
use crate::assemble::{Code, assemble};
use crate::code::{FunctionId, Op, Routine};
use crate::cost::{Charge, LineWork, Prices, Tally, charges};
use crate::flow::Flow;
use crate::ir::Tier;
use crate::optimise::optimise;

/// The optimiser's memory grows faster than a routine does, so it leaves one with more operations alone.
const MOST_OPTIMISED: usize = 8000;

#[derive(Debug, Default)]
pub struct Routines {
    /// By function; `None` for one that has not been compiled.
    callables: Vec<Option<Rc<Callable>>>,
    prices: RefCell<Prices>,
}

impl Routines {
    pub fn get(&self, function: FunctionId) -> Option<&Rc<Callable>> {
        self.callables.get(function.0 as usize)?.as_ref()
    }

    pub fn insert(&mut self, function: FunctionId, routine: Rc<Routine>) {
        self.make_room(function.0 as usize + 1);
        self.callables[function.0 as usize] = Some(Callable::new(routine));
    }

    /// Says that there are `count` functions. A pointer to any other is wild.
    pub fn make_room(&mut self, count: usize) {
        self.callables.resize(count.max(self.callables.len()), None);
    }

    pub(crate) fn exists(&self, function: FunctionId) -> bool {
        (function.0 as usize) < self.callables.len()
    }

    /// Empties the tally of a thread that runs these routines. `pay` is given each line's work and its number of times.
    pub fn settle(&self, tally: &mut Tally, pay: impl FnMut(&LineWork, u32)) {
        tally.settle(&self.prices.borrow(), pay);
    }
}

impl FromIterator<Option<Rc<Routine>>> for Routines {
    fn from_iter<I: IntoIterator<Item = Option<Rc<Routine>>>>(routines: I) -> Self {
        let callables = routines.into_iter().map(|routine| routine.map(Callable::new)).collect();
        Self { callables, prices: RefCell::default() }
    }
}

/// A routine that a thread can start on. It belongs with one set of [`Routines`].
#[derive(Debug)]
pub struct Callable {
    pub(crate) routine: Rc<Routine>,
    outline: OnceCell<Outline>,
    plain: OnceCell<Rc<Code>>,
    optimised: OnceCell<Rc<Code>>,
}

/// What every translation of a routine starts from.
#[derive(Debug)]
pub(crate) struct Outline {
    pub flow: Flow,
    /// By block. Empty if none has one.
    pub charges: Vec<Option<Charge>>,
    /// By parameter: whether it is neither assigned nor pointed to.
    pub is_only_read: Vec<bool>,
}

impl Callable {
    pub fn new(routine: Rc<Routine>) -> Rc<Self> {
        Rc::new(Self {
            routine,
            outline: OnceCell::new(),
            plain: OnceCell::new(),
            optimised: OnceCell::new(),
        })
    }

    pub(crate) fn outline(&self, routines: &Routines) -> &Outline {
        self.outline.get_or_init(|| {
            let flow = Flow::of(&self.routine.code);
            let charges = charges(&self.routine, &flow, &mut routines.prices.borrow_mut());
            Outline { flow, charges, is_only_read: only_read_parameters(&self.routine) }
        })
    }

    #[inline]
    pub(crate) fn code(&self, routines: &Routines, tier: Tier) -> &Rc<Code> {
        if tier == Tier::Optimised && self.routine.code.len() <= MOST_OPTIMISED {
            self.optimised.get_or_init(|| self.make(routines, Tier::Optimised))
        } else {
            self.plain.get_or_init(|| self.make(routines, Tier::Plain))
        }
    }

    #[cold]
    fn make(&self, routines: &Routines, tier: Tier) -> Rc<Code> {
        let mut body = translate(self, routines, tier);
        if tier == Tier::Optimised {
            optimise(&mut body, self.routine.parameters);
        }
        Rc::new(assemble(body, &self.routine, tier))
    }
}

fn only_read_parameters(routine: &Routine) -> Vec<bool> {
    let mut is_only_read = vec![true; routine.parameters as usize];
    for instruction in &routine.code {
        let slot = match instruction.op {
            Op::Frame(spot) | Op::StoreFrame(_, spot) => spot.slot,
            Op::LoadFrame(_, spot) | Op::LoadMember { pointer: spot, .. } if spot.offset != 0 => spot.slot,
            _ => continue,
        };
        if let Some(is_only_read) = is_only_read.get_mut(slot as usize) {
            *is_only_read = false;
        }
    }
    is_only_read
}
