//! Overload resolution: the viable functions of a call, and the best of them ([over.match]).

mod associated;
mod choices;
mod explain;

use alloc::vec::Vec;
use core::cmp::Ordering;

use cxx_base::say;
use cxx_syntax::tree::{Access, Prototype, Word};
use cxx_vm::FunctionId;

pub use self::choices::{ListPassing, constructor_word};
use super::Checker;
use super::convert::{Conversion, Operand, Rank, Route, UserDefined};
use super::entity::{Defaulted, Entity, ScopeId, Side, Special, Subject};
use super::failure::{Failure, Result};
use super::lookup::{Binding, Found};
use super::template::Given;
use crate::typed::{Category, Expr};
use crate::types::{Argument, ClassId, FunctionType, ReferenceKind, Shape, TemplateId, Type};

/// A name that stands for functions.
#[derive(Clone, Debug)]
pub struct Overloads {
    pub word: Word,
    pub found: Found,
    pub given: Option<Vec<Given>>,
    /// For `object.name`.
    pub object: Option<Expr>,
    /// A virtual function is then called as it is named.
    pub is_qualified: bool,
    /// `&` has been applied to it.
    pub is_address: bool,
}

impl Overloads {
    pub fn new(word: Word, found: Found, object: Option<Expr>) -> Self {
        Self { word, found, given: None, object, is_qualified: false, is_address: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Explicit {
    Allowed,
    Forbidden,
}

/// What functions are asked to take.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub word: Word,
    /// The class that member functions were found in.
    pub class: Option<ClassId>,
    pub object: Option<&'a Expr>,
    pub operands: &'a [Operand],
    pub given: Option<&'a [Given]>,
    pub explicit: Explicit,
    /// For the first operand.
    pub user: UserDefined,
}

impl<'a> Request<'a> {
    pub fn new(word: Word, operands: &'a [Operand]) -> Self {
        Self {
            word,
            class: None,
            object: None,
            operands,
            given: None,
            explicit: Explicit::Allowed,
            user: UserDefined::Allowed,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Viable {
    /// `None` for a built-in operator.
    pub function: Option<FunctionId>,
    /// For the object, if the functions are members, and then for each operand. A static member takes any object.
    pub conversions: Vec<Option<Conversion>>,
    /// How many of them are before that of the first parameter.
    pub leading: usize,
    /// From its result to what is being initialised.
    pub second: Conversion,
    pub access: Access,
}

/// The function that overload resolution has chosen.
#[derive(Clone, Copy)]
pub struct Chosen {
    pub function: FunctionId,
    pub access: Access,
}

/// Why a function is not viable.
#[derive(Clone, Debug)]
pub enum Rejection {
    TooFew,
    TooMany,
    NoTemplate,
    Explicit,
    Object,
    /// The operand of that index cannot become the parameter.
    Argument(usize, Option<Type>),
    Conflict(Argument, Argument),
    /// The template parameter of that index.
    Undeduced(usize),
    Substitution(Failure),
}

#[derive(Default)]
pub struct Candidates {
    pub viable: Vec<Viable>,
    pub rejected: Vec<(Entity, Rejection)>,
}

pub enum Choice {
    Best(Viable),
    Ambiguous(Vec<Viable>),
    None(Vec<(Entity, Rejection)>),
}

impl Choice {
    /// An ambiguous conversion still counts as one, by no function ([over.best.ics]/10).
    pub fn found(&self) -> Option<Option<FunctionId>> {
        match self {
            Self::Best(best) => Some(best.function),
            Self::Ambiguous(_) => Some(None),
            Self::None(_) => None,
        }
    }
}

type Tried<T> = Result<core::result::Result<T, Rejection>>;

/// Judges by the number of operands alone, which needs no type to be read.
fn wrong_arity<'a>(
    prototypes: impl Iterator<Item = &'a Prototype> + Clone,
    count: usize,
) -> Option<Rejection> {
    let first = prototypes.clone().next()?;
    let has_default = |index: usize| {
        prototypes.clone().any(|it| it.parameters.get(index).is_some_and(|it| it.default.is_some()))
    };
    let least = (0..first.parameters.len())
        .filter(|index| first.parameters[*index].pack.is_none() && !has_default(*index))
        .count();
    let is_open = first.is_variadic || first.parameters.iter().any(|it| it.pack.is_some());
    match count {
        _ if count < least => Some(Rejection::TooFew),
        _ if count > first.parameters.len() && !is_open => Some(Rejection::TooMany),
        _ => None,
    }
}

impl Checker {
    pub(super) fn resolve_overloads(&mut self, bindings: &[Binding], request: &Request) -> Result<Choice> {
        let mut candidates = Candidates::default();
        self.add_candidates(bindings, request, &mut candidates)?;
        self.best(candidates)
    }

    /// The best function, or the error that says why there is none.
    pub(super) fn choose(&mut self, bindings: &[Binding], request: &Request) -> Result<Chosen> {
        let choice = self.resolve_overloads(bindings, request)?;
        self.chosen(choice, request.word, request.operands)
    }

    pub(super) fn add_candidates(
        &mut self,
        bindings: &[Binding],
        request: &Request,
        candidates: &mut Candidates,
    ) -> Result<()> {
        for binding in bindings {
            let function = match &binding.entity {
                Entity::Function(_) if request.given.is_some() => Err(Rejection::NoTemplate),
                Entity::Function(function) => Ok(*function),
                Entity::Template(template) => {
                    self.nested(|this| this.deduced_function(*template, request))?
                }
                // It may have been the best.
                Entity::Poison(failure) => return Err(failure.clone()),
                _ => continue,
            };
            match function
                .map_or_else(|rejection| Ok(Err(rejection)), |function| self.viable(function, request))?
            {
                Ok(viable) => candidates.viable.push(Viable { access: binding.access, ..viable }),
                Err(rejection) => candidates.rejected.push((binding.entity.clone(), rejection)),
            }
        }
        Ok(())
    }

    fn deduced_function(&mut self, template: TemplateId, request: &Request) -> Tried<FunctionId> {
        let Subject::Function(declarator) = &self[template].forms[0].subject else {
            return Ok(Err(Rejection::NoTemplate));
        };
        if let Some(rejection) =
            wrong_arity(declarator.prototype().map(|it| &**it).into_iter(), request.operands.len())
        {
            return Ok(Err(rejection));
        }
        let forms = self[template].forms.clone();
        let pattern = self.function_pattern(template)?;
        let result = self.within(super::Context { is_substituting: true, ..self.context }, |this| {
            let Some(mut deduction) =
                this.explicit_deduction(&forms[0], request.given.unwrap_or_default(), request.word)?
            else {
                return Ok(Err(Rejection::NoTemplate));
            };
            deduction.ignores_address_spaces =
                !this[template].name.at.is_users() && !this.is_in_std(this[template].home);
            if let Some(index) =
                this.deduce_from_call(&mut deduction, &pattern.parameters, request.operands)?
            {
                return Ok(Err(deduction
                    .conflict
                    .map_or(Rejection::Argument(index, None), |(a, b)| Rejection::Conflict(a, b))));
            }
            match this.finish_deduction(&forms, deduction, request.word)? {
                Ok(arguments) => this.function_instance(template, arguments).map(Ok),
                Err(index) => Ok(Err(Rejection::Undeduced(index))),
            }
        });
        match result {
            Err(failure @ Failure::Invalid(_)) => Ok(Err(Rejection::Substitution(failure))),
            result => result,
        }
    }

    /// [over.match.viable].
    pub(super) fn viable(&mut self, function: FunctionId, request: &Request) -> Tried<Viable> {
        let count = request.operands.len();
        let prototypes =
            self[function].declarations.iter().filter_map(|it| it.declarator.prototype().map(|it| &**it));
        if let Some(rejection) = wrong_arity(prototypes, count) {
            return Ok(Err(rejection));
        }
        if self[function].is_explicit && request.explicit == Explicit::Forbidden {
            return Ok(Err(Rejection::Explicit));
        }
        let signature = self.signature(function)?;
        let parameters = &signature.ty.parameters;
        if count > parameters.len() && !signature.ty.is_variadic {
            return Ok(Err(Rejection::TooMany));
        }
        if signature.sources.get(count).is_some_and(|source| self.default_of(function, *source).is_none()) {
            return Ok(Err(Rejection::TooFew));
        }
        let mut conversions = Vec::with_capacity(count + 1);
        if let Some(class) = request.class {
            let object = request.object.filter(|_| self[function].has_this);
            match object.map(|object| self.object_conversion(object, class, &signature.ty)).transpose()? {
                Some(None) => return Ok(Err(Rejection::Object)),
                conversion => conversions.push(conversion.flatten()),
            }
        }
        let leading = conversions.len();
        for (index, operand) in request.operands.iter().enumerate() {
            let user = if index == 0 { request.user } else { UserDefined::Allowed };
            conversions.push(match parameters.get(index) {
                None => Some(Conversion { route: Route::Ellipsis, ..Conversion::of(Rank::Exact) }),
                Some(parameter) => match self.conversion(operand, *parameter, user)? {
                    None => return Ok(Err(Rejection::Argument(index, Some(*parameter)))),
                    conversion => conversion,
                },
            });
        }
        // A defaulted move that turns out to be deleted is ignored ([over.match.funcs]/8).
        if self[function].special.is_some_and(Special::moves)
            && self.defaulted(function)? == Some(Defaulted::Deleted)
        {
            return Ok(Err(Rejection::Object));
        }
        Ok(Ok(Viable {
            function: Some(function),
            conversions,
            leading,
            second: Conversion::of(Rank::Exact),
            access: self[function].access,
        }))
    }

    /// [over.match.funcs]/4.
    fn object_conversion(
        &mut self,
        object: &Expr,
        class: ClassId,
        ty: &FunctionType,
    ) -> Result<Option<Conversion>> {
        let referent = self.class_type(class).with(ty.qualifiers);
        let is_lvalue = object.category == Category::Lvalue;
        let fits = match ty.reference {
            Some(ReferenceKind::Lvalue) => is_lvalue || referent.is_const(),
            Some(ReferenceKind::Rvalue) => !is_lvalue,
            None => true,
        };
        let distance = self
            .derivation(object.ty, referent)?
            .filter(|_| fits && ty.qualifiers.contains(object.ty.qualifiers.cv()));
        Ok(distance.map(|distance| Conversion {
            referent: Some(referent),
            reference: ty.reference,
            ..Conversion::to_base(distance)
        }))
    }

    /// [over.match.best].
    pub(super) fn best(&mut self, candidates: Candidates) -> Result<Choice> {
        let Candidates { mut viable, rejected } = candidates;
        // The headers' global templates stand for built-ins of the device, which a function of the user's comes before.
        let is_users = |it: &Viable| it.function.is_some_and(|function| self[function].name.at.is_users());
        if viable.len() > 1 && viable.iter().any(is_users) {
            viable.retain(|it| {
                is_users(it)
                    || it
                        .function
                        .is_none_or(|it| self[it].home != ScopeId::GLOBAL || self[it].origin.is_none())
            });
        }
        if viable.len() <= 1 {
            return Ok(viable.pop().map_or(Choice::None(rejected), Choice::Best));
        }
        self.work += viable.len() as u64;
        let mut best = 0;
        for index in 1..viable.len() {
            if self.is_better(&viable[index], &viable[best])? {
                best = index;
            }
        }
        let best = viable.swap_remove(best);
        let mut rivals = Vec::new();
        for other in viable {
            if other.function != best.function && !self.is_better(&best, &other)? {
                rivals.push(other);
            }
        }
        Ok(if rivals.is_empty() {
            Choice::Best(best)
        } else {
            Choice::Ambiguous([best].into_iter().chain(rivals).collect())
        })
    }

    fn is_better(&mut self, a: &Viable, b: &Viable) -> Result<bool> {
        let mut order = Ordering::Equal;
        for pair in a.conversions.iter().zip(&b.conversions) {
            let (Some(mine), Some(theirs)) = pair else { continue };
            // The nearer of two bases is better only if it derives from the other ([over.ics.rank]/4).
            let are_unrelated = mine
                .base
                .zip(theirs.base)
                .is_some_and(|(a, b)| a != b && !self.has_base(a, b) && !self.has_base(b, a));
            // g++ does not rank a reference to one base against a copy of another, and clang does.
            let is_mixed = mine.reference.is_some() != theirs.reference.is_some();
            let are_both_bases = mine.distance.min(theirs.distance) > 0 && mine.rank == theirs.rank;
            if let (Some(function), Some(one), Some(other)) = (a.function, mine.base, theirs.base)
                && one != other
                && is_mixed
                && are_both_bases
                && !are_unrelated
                && mine.referent.or(theirs.referent).is_some_and(|ty| self.types.class(ty).is_some())
            {
                let message = say!(
                    "Compilers disagree on which of two functions this call means.",
                    "对于这个调用应选择两个函数中的哪一个，不同编译器的结论不一致。"
                );
                return Err(self.unknown(self[function].name.at, message));
            }
            // Nor do qualifiers rank pointers to different classes.
            let Conversion { distance, added, .. } = if are_unrelated { *theirs } else { *mine };
            match (Conversion { distance, added, ..*mine }).compare(theirs) {
                Ordering::Greater => return Ok(false),
                this_one => order = order.then(this_one),
            }
        }
        let order = order.then(a.second.compare(&b.second));
        let (Ordering::Equal, Some(mine), Some(theirs)) = (order, a.function, b.function) else {
            let is_template =
                |it: &Viable| it.function.is_some_and(|function| self[function].origin.is_some());
            // A function hides the built-in operator with the same parameters.
            return Ok(order
                .then((is_template(a), a.function.is_none()).cmp(&(is_template(b), b.function.is_none())))
                .is_lt());
        };
        match [mine, theirs].map(|function| self[function].origin.as_ref().map(|origin| origin.0)) {
            [Some(first), Some(second)] => {
                let skipped = a.leading.max(b.leading);
                let compared = [
                    self.compared_parameters(first, a, skipped)?,
                    self.compared_parameters(second, b, skipped)?,
                ];
                if self.is_more_specialized((first, &compared[0]), (second, &compared[1]))? {
                    return Ok(true);
                }
                if self.is_more_specialized((second, &compared[1]), (first, &compared[0]))? {
                    return Ok(false);
                }
            }
            [None, None] => {}
            [first, _] => return Ok(first.is_none()),
        }
        Ok(self.wins_tie(mine, theirs))
    }

    /// The patterns of the parameters that have operands ([temp.func.order]/5).
    fn compared_parameters(
        &mut self,
        template: TemplateId,
        viable: &Viable,
        skipped: usize,
    ) -> Result<Vec<Type>> {
        let pattern = self.function_pattern(template)?;
        let count = viable.conversions.len() - viable.leading;
        let is_pack = |ty: &Type| matches!(self.types.shape(*ty), Shape::Expansion(_));
        if count == 0 && !pattern.returns.is_void() {
            return Ok([pattern.returns].into());
        }
        Ok(pattern
            .parameters
            .iter()
            .take(count)
            .enumerate()
            .filter(|(index, ty)| is_pack(ty) || index + viable.leading >= skipped)
            .map(|it| *it.1)
            .collect())
    }

    /// What the standard settles by hiding, and what only arises here.
    fn wins_tie(&self, mine: FunctionId, theirs: FunctionId) -> bool {
        if let (Some(derived), Some(base)) = (self[mine].owner, self[theirs].owner)
            && derived != base
        {
            return self.path_to_base(derived, base).is_some();
        }
        let is_on_wrong_side = |function: FunctionId| match (self.context.side, self[function].side) {
            (Side::Both, side) => side == Side::Host,
            (here, side) => side != Side::Both && here.is_device() != side.is_device(),
        };
        let standing = |function| (is_on_wrong_side(function), !self[function].name.at.is_users());
        standing(mine) < standing(theirs)
    }
}
