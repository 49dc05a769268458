//! What a constructor does before its body ([class.base.init]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{ClassKey, MemberInitializer};

use crate::check::entity::{Alias, Entity};
use crate::check::failure::Result;
use crate::check::initialize::Init;
use crate::check::lookup::{Binding, ScopeKind, Sight, Want};
use crate::check::{Checker, Context};
use crate::typed::{Category, Expr};
use crate::types::ClassId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subobject {
    /// A base, or the class itself if the constructor delegates.
    Base(ClassId),
    Field(ClassId, usize),
}

impl Checker {
    /// Reads `name(…)` of a constructor of `class`.
    pub(in crate::check) fn member_initializer(
        &mut self,
        class: ClassId,
        written: &MemberInitializer,
    ) -> Result<(Subobject, Init, cxx_base::Position)> {
        let word = written.name.last.word;
        let own = written
            .name
            .identifier()
            .map(|word| self.own(self[class].scope, word.symbol, Sight::Unit(word.index), Want::Any));
        let subobject = match own.as_ref().and_then(|own| own.first()).map(|binding| &binding.entity) {
            Some(Entity::Field(owner, index)) => Subobject::Field(*owner, *index),
            Some(Entity::Poison(failure)) => return Err(failure.clone()),
            _ => {
                let found = self.resolve(&written.name, Want::Type)?.found;
                let ty = self.type_of_found(&found, &written.name.last)?;
                let base = self
                    .types
                    .class(ty)
                    .filter(|it| *it == class || self[class].bases.iter().any(|base| base.class == *it));
                let name = self.text(word.symbol);
                Subobject::Base(base.ok_or_else(|| {
                    self.invalid(
                        word.at,
                        say!(
                            "`{name}` is neither a member nor a direct base of this class.",
                            "`{name}` 既不是本类的成员，也不是它的直接基类。"
                        ),
                    )
                })?)
            }
        };
        Ok((subobject, self.init(&written.initializer)?, word.at))
    }

    /// Initialises the bases and members of `object` in order: as `given` says, or else by default.
    pub(in crate::check) fn construction(
        &mut self,
        class: ClassId,
        object: &Expr,
        given: &mut Vec<(Subobject, Init, cxx_base::Position)>,
    ) -> Result<Vec<Expr>> {
        let mut take = |wanted: Subobject| {
            given.iter().position(|it| it.0 == wanted).map(|index| given.swap_remove(index))
        };
        if let Some((_, init, at)) = take(Subobject::Base(class)) {
            return Ok([self.initialize_object(Expr { at, ..object.clone() }, init)?].into());
        }
        let mut steps = Vec::new();
        for base in self[class].bases.clone() {
            let (init, at) =
                take(Subobject::Base(base.class)).map_or((Init::Default, object.at), |it| (it.1, it.2));
            let part = Expr { at, ..object.clone() }.part(base.offset, self.class_type(base.class));
            steps.push(self.initialize_object(part, init)?);
        }
        steps.extend(self.set_tables(class, object)?);
        let is_union = self[class].key == ClassKey::Union;
        let is_chosen = is_union && self.is_given_inside(class, given);
        for index in 0..self[class].fields.len() {
            let field = self[class].fields[index].clone();
            let explicit = given
                .iter()
                .position(|it| it.0 == Subobject::Field(class, index))
                .map(|index| given.swap_remove(index));
            let anonymous = self
                .types
                .class(field.ty)
                .filter(|inner| self[*inner].anonymous_in.is_some() && self.is_given_inside(*inner, given));
            let at = explicit
                .as_ref()
                .map_or(if field.name.at.is_users() { field.name.at } else { object.at }, |it| it.2);
            let slot = self.field_slot(Expr { at, ..object.clone() }, class, index)?;
            let context = Context { declaring: field.name.symbol, ..self.context };
            let step = self.within(context, |this| match (explicit, anonymous) {
                (Some((_, init, _)), _) => this.initialize_object(slot, init).map(|step| Vec::from([step])),
                (None, Some(inner)) => this.construction(inner, &slot, given),
                (None, None) if is_chosen || (is_union && field.initializer.is_none()) => Ok(Vec::new()),
                (None, None) => this
                    .default_member(class, index, object, slot, Init::Default)
                    .map(|step| Vec::from([step])),
            });
            match step {
                Ok(step) => steps.extend(step),
                Err(failure) => steps.push(self.fault(&failure, at)?),
            }
        }
        Ok(steps)
    }

    fn is_given_inside<T, U>(&self, class: ClassId, given: &[(Subobject, T, U)]) -> bool {
        let lies_in = |inner: ClassId| {
            core::iter::successors(Some(inner), |it| Some(self[*it].anonymous_in?.0)).any(|it| it == class)
        };
        given.iter().any(|it| matches!(it.0, Subobject::Field(inner, _) if lies_in(inner)))
    }

    /// Initialises a member by its default member initialiser, or else as `otherwise` says.
    pub(in crate::check) fn default_member(
        &mut self,
        class: ClassId,
        index: usize,
        object: &Expr,
        slot: Expr,
        otherwise: Init,
    ) -> Result<Expr> {
        let Some(declarator) = self[class].fields[index].initializer.clone() else {
            return self.initialize_object(slot, otherwise);
        };
        let scope = self.scopes.open(ScopeKind::Block, self[class].scope);
        let pointer = self.types.pointer(object.ty.plain());
        let this = Alias {
            expr: object.clone().retyped(pointer, Category::Prvalue),
            declared: pointer,
            function: self.context.function,
        };
        self.scopes.bind(scope, sym::THIS, Binding::new(Entity::Alias(Rc::new(this)), 0));
        self.deeper(4, |this| {
            this.in_scope(scope, |this| {
                this.context.declaring = declarator.word().symbol;
                let init = this.init(&declarator.initializer)?;
                this.initialize_object(slot, init)
            })
        })
    }
}
