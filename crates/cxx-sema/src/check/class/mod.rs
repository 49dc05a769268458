//! Classes: declaring them, and completing them from their members ([class]).

mod access;
mod construction;
mod layout;
mod special;
mod virtuals;

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{
    self, Access, ClassKey, ClassSpecifier, Declaration, Declarator, Definition, Initializer, Word,
};

pub use self::construction::Subobject;
use super::Checker;
use super::entity::{Base, Bits, Class, Entity, Field, Friend, Lazy, ScopeId};
use super::failure::{Failure, Result, Step};
use super::lookup::{Binding, ScopeKind, Sight, Want};
use crate::typed::{Expr, Node};
use crate::types::{ClassId, Extent, Qualifiers, Type};

impl Checker {
    pub(super) fn new_class(&mut self, name: Word, key: ClassKey, home: ScopeId) -> ClassId {
        let id = ClassId(self.classes.len() as u32);
        self.classes.push(Class {
            name,
            key,
            scope: self.scopes.open(ScopeKind::Class(id), home),
            home,
            definition: None,
            origin: None,
            bound: None,
            completion: Lazy::Waiting,
            flaw: None,
            packing: None,
            bases: Vec::new(),
            fields: Vec::new(),
            anonymous_in: None,
            friends: Vec::new(),
            hidden_friends: Vec::new(),
            virtuals: Vec::new(),
            tables: None,
            data_size: 0,
            is_aggregate: false,
            is_abstract: false,
            has_mutable: false,
            has_implicit_members: false,
            closure: None,
        });
        self.types.class_extents.push(Extent { size: 0, alignment: 1 });
        id
    }

    /// With `is_alone`, no declarator follows, which makes an unnamed one anonymous.
    pub(super) fn declare_class(
        &mut self,
        specifier: &Rc<ClassSpecifier>,
        is_alone: bool,
        access: Access,
    ) -> Result<()> {
        let word = specifier.name.last.word;
        let home = self.qualifier(&specifier.name)?.unwrap_or(self.context.scope);
        let earlier = self.own(home, word.symbol, Sight::Before(word.index), Want::Type);
        let earlier = earlier
            .first()
            .and_then(|it| if let Entity::Type(ty) = it.entity { self.types.class(ty) } else { None });
        let is_definition = specifier.members.is_some();
        let is_open = |class: &ClassId| {
            self[*class].definition.is_none() && self[*class].name.at.is_users() == word.at.is_users()
        };
        let class = match earlier.filter(|class| !is_definition || is_open(class)) {
            Some(class) => class,
            None => {
                let class = self.new_class(word, specifier.key, home);
                let ty = self.class_type(class);
                self.bind_new(word, Binding { access, ..Binding::new(Entity::Type(ty), word.index) })?;
                class
            }
        };
        if !is_definition {
            return Ok(());
        }
        self[class].key = specifier.key;
        self[class].completion = Lazy::Waiting;
        self[class].definition = Some(specifier.clone());
        self[class].packing = self.packing.last().copied().filter(|limit| *limit > 0);
        // In a block, the statement makes its object.
        if is_alone && word.symbol.is_invented() && self.scopes[home].kind != ScopeKind::Block {
            return self.declare_anonymous(class, access);
        }
        if word.at.is_users() && !self.scopes[home].is_templated {
            self.complete(class, word.at)?;
        }
        Ok(())
    }

    /// The members of an anonymous union or struct are found in the class around it ([class.union.anon]).
    fn declare_anonymous(&mut self, inner: ClassId, access: Access) -> Result<()> {
        let name = self[inner].name;
        let Some(outer) = self.scopes.class(self.context.scope) else {
            return Err(self.unknown(
                name.at,
                say!(
                    "An anonymous union in a namespace is not supported.",
                    "暂不支持命名空间中的匿名联合体。"
                ),
            ));
        };
        self.complete(inner, name.at)?;
        let ty = self.class_type(inner);
        self[inner].anonymous_in = Some((outer, self[outer].fields.len()));
        self[outer].fields.push(Field::plain(name, ty));
        for (name, class, index) in self.anonymous_members(inner) {
            let binding = Binding { access, ..Binding::new(Entity::Field(class, index), name.index) };
            self.scopes.bind(self[outer].scope, name.symbol, binding);
        }
        Ok(())
    }

    /// The fields of a class and of the anonymous ones in it, each with its class and its index there.
    pub(super) fn anonymous_members(&self, class: ClassId) -> Vec<(Word, ClassId, usize)> {
        let mut members = Vec::new();
        let mut classes = Vec::from([class]);
        while let Some(class) = classes.pop() {
            for (index, field) in self[class].fields.iter().enumerate() {
                classes.extend(self.types.class(field.ty).filter(|it| self[*it].anonymous_in.is_some()));
                members.push((field.name, class, index));
            }
        }
        members
    }

    pub(super) fn befriend(&mut self, friend: Friend) -> Result<()> {
        let Some(class) = self.scopes.class(self.context.scope) else {
            return Err(self.invalid(
                self.context.blame,
                say!("Only a class can have a `friend`.", "只有类中才能使用 `friend`。"),
            ));
        };
        self[class].friends.push(friend);
        Ok(())
    }

    /// Reads a class's bases and members, unless that has been done. `false` if it has no definition, or is on its way.
    pub(super) fn complete(&mut self, class: ClassId, at: Position) -> Result<bool> {
        match &self[class].completion {
            Lazy::Done(result) => return result.clone().map(|()| true),
            Lazy::Underway => return Ok(false),
            Lazy::Waiting => {}
        }
        self.blame(at);
        let is_instance = self[class].origin.is_some();
        self[class].completion = Lazy::Underway;
        let result = self.apart(self[class].scope, |this| {
            this.choose_definition(class, at)?;
            let Some(specifier) = this[class].definition.clone() else { return Ok(false) };
            this.trail.extend(is_instance.then_some(Step { class, at: this.context.blame }));
            let result = this.define(class, &specifier);
            this.trail.truncate(this.trail.len() - usize::from(is_instance));
            result.map(|()| true)
        });
        self[class].completion = match &result {
            Ok(false) => Lazy::Waiting,
            result => Lazy::Done(result.clone().map(drop)),
        };
        // This is no immediate context, so the failure counts even where a substitution has asked.
        if let Err(failure @ Failure::Invalid(_)) = &result {
            self.report(failure)?;
        }
        result
    }

    fn define(&mut self, class: ClassId, specifier: &ClassSpecifier) -> Result<()> {
        let mut access = if specifier.key == ClassKey::Class { Access::Private } else { Access::Public };
        for base in &specifier.bases {
            match &base.pack {
                Some(mentions) => {
                    drop(self.expand(mentions, base.at, |this| this.add_base(class, base, access))?)
                }
                None => self.add_base(class, base, access)?,
            }
        }
        let name = self[class].name;
        let ty = self.class_type(class);
        self.scopes.bind(self[class].scope, name.symbol, Binding::new(Entity::Type(ty), 0));
        if let Some(members) = &specifier.members {
            let outer = core::mem::replace(
                &mut self.packing,
                self.classes[class.0 as usize].packing.into_iter().collect(),
            );
            let members = self.tree_of(members, |parser| parser.members(name.symbol));
            let declared = members.iter().try_for_each(|member| {
                if let Declaration::Access(next) = member {
                    access = *next;
                }
                self.declare_member(class, member, access)
            });
            self.packing = outer;
            declared?;
        }
        self.finish_class(class, &specifier.layout)
    }

    fn declare_member(&mut self, class: ClassId, member: &Declaration, access: Access) -> Result<()> {
        match member {
            Declaration::Broken(broken) => {
                let failure = self.unreadable(broken);
                let failure = self.or_poison(Err(failure), &broken.names)?;
                self[class].flaw = self[class].flaw.take().or(failure);
                Ok(())
            }
            Declaration::StaticAssert { .. } => {
                // One that we cannot evaluate may be false.
                let result = self.declare_other(member, access);
                let failure = self.or_poison(result, &[])?;
                self[class].flaw = self[class].flaw.take().or(failure);
                Ok(())
            }
            _ => self.declare(member, access),
        }
    }

    pub(super) fn finish_class(&mut self, class: ClassId, layout: &tree::LayoutAttributes) -> Result<()> {
        self.find_virtuals(class)?;
        let parts: Vec<ClassId> = self.part_classes(class).collect();
        let scope = self[class].scope;
        let is_provided = |binding: &Binding| match binding.entity {
            Entity::Function(function) => {
                let is_trivial = |it: &super::entity::Written| {
                    matches!(it.declarator.definition, Definition::Defaulted | Definition::Deleted)
                };
                self[function].is_explicit
                    || self[function].owner != Some(class)
                    || !self[function].declarations.iter().all(is_trivial)
            }
            _ => true,
        };
        self[class].is_aggregate = !self.scopes.all(scope, sym::CONSTRUCTOR).any(is_provided)
            && self[class].virtuals.is_empty()
            && self[class].closure.is_none()
            && self[class].fields.iter().all(|field| field.access == Access::Public)
            && self[class].bases.iter().all(|base| base.access == Access::Public);
        self[class].has_mutable =
            self[class].fields.iter().any(|it| it.is_mutable) || parts.iter().any(|it| self[*it].has_mutable);
        self[class].flaw =
            self[class].flaw.clone().or_else(|| parts.iter().find_map(|it| self[*it].flaw.clone()));
        self.lay_out(class, layout)
    }

    /// The classes of its bases and members.
    fn part_classes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let members =
            self[class].fields.iter().filter_map(|field| self.types.class(self.types.innermost(field.ty)));
        self[class].bases.iter().map(|base| base.class).chain(members)
    }

    fn add_base(&mut self, class: ClassId, written: &tree::Base, usual: Access) -> Result<()> {
        if written.is_virtual {
            return Err(
                self.unknown(written.at, say!("A virtual base is not supported.", "暂不支持虚基类。"))
            );
        }
        let (ty, is_dependent) = self.watching(|this| this.concrete_type(&written.ty))?;
        let base = self.types.class(ty).ok_or_else(|| {
            let ty = self.spell(ty);
            self.invalid(
                written.at,
                say!("`{ty}` is not a class, so it cannot be a base.", "`{ty}` 不是类，不能用作基类。"),
            )
        })?;
        self.require_complete(ty, written.at)?;
        if self.is_final(base) {
            let ty = self.spell(ty);
            return Err(self.invalid(
                written.at,
                say!("`{ty}` is `final`, so it cannot be a base.", "`{ty}` 是 `final` 类，不能用作基类。"),
            ));
        }
        self[class].bases.push(Base {
            class: base,
            offset: 0,
            access: written.access.unwrap_or(usual),
            is_dependent,
        });
        Ok(())
    }

    pub(super) fn declare_field(&mut self, declarator: &Rc<Declarator>, access: Access) -> Result<()> {
        let Some(class) = self.scopes.class(self.context.scope) else { return Ok(()) };
        let result = self.add_field(class, declarator, access);
        if let Err(failure) = &result {
            self[class].flaw.get_or_insert(failure.clone());
        }
        result
    }

    fn add_field(&mut self, class: ClassId, declarator: &Rc<Declarator>, access: Access) -> Result<()> {
        let name = declarator.word();
        self.blame(name.at);
        let (ty, is_dependent) = self.watching(|this| this.type_id(&declarator.ty))?;
        if self.types.is_dependent(ty) || declarator.specifiers.is_constexpr {
            let message = say!(
                "Only a `static` member can be `auto` or `constexpr`.",
                "只有 `static` 成员才能用 `auto` 或 `constexpr` 声明。"
            );
            return Err(self.invalid(name.at, message));
        }
        let complete = self.types.elements(ty).map_or(ty, |(element, _)| element);
        self.require_complete(complete, name.at)?;
        let width = declarator.bit_width.as_ref().map(|width| self.constant_integer(width)).transpose()?;
        let most = self
            .types
            .scalar(ty)
            .filter(|scalar| !scalar.is_float())
            .map_or(-1, |scalar| 8 * scalar.size() as i128);
        if width.is_some_and(|width| !(0..=most).contains(&width)) {
            return Err(self.invalid(
                name.at,
                say!("This bit-field does not fit its type.", "这个位域的宽度与其类型不符。"),
            ));
        }
        let field = Field {
            bits: width.map(|width| Bits { shift: 0, width: width as u8 }),
            alignment: self.alignment(&declarator.layout)?,
            is_packed: declarator.layout.is_packed,
            is_mutable: declarator.specifiers.is_mutable,
            access,
            initializer: (!matches!(declarator.initializer, Initializer::None)).then(|| declarator.clone()),
            ..Field::plain(name, ty)
        };
        let entity = Entity::Field(class, self[class].fields.len());
        self.bind_new(name, Binding { access, is_dependent, ..Binding::new(entity, name.index) })?;
        self[class].fields.push(field);
        Ok(())
    }

    /// The bases that lead from `derived` to `base`. `None` if there is no way, or more than one.
    pub(super) fn path_to_base(&self, derived: ClassId, base: ClassId) -> Option<Vec<Base>> {
        let mut paths = Vec::from([(derived, Vec::new())]);
        let mut found = None;
        // A lattice of bases can have very many paths.
        for _ in 0..1 << 12 {
            let Some((class, path)) = paths.pop() else { break };
            if class == base {
                if found.replace(path).is_some() {
                    return None;
                }
                continue;
            }
            paths.extend(self[class].bases.iter().map(|next| (next.class, [&path[..], &[*next]].concat())));
        }
        found
    }

    pub(super) fn is_final(&self, class: ClassId) -> bool {
        self[class].definition.as_ref().is_some_and(|it| it.is_final)
    }

    /// Whether `base` is among the bases of `derived`, however often.
    pub(super) fn has_base(&self, derived: ClassId, base: ClassId) -> bool {
        let mut seen = Vec::from([derived]);
        let mut next = 0;
        while let Some(&class) = seen.get(next) {
            for direct in &self[class].bases {
                if !seen.contains(&direct.class) {
                    seen.push(direct.class);
                }
            }
            next += 1;
        }
        seen[1..].contains(&base)
    }

    pub(super) fn base_offset(&self, derived: ClassId, base: ClassId) -> Option<u64> {
        self.path_to_base(derived, base).map(|path| path.iter().map(|base| base.offset).sum())
    }

    /// How many derivations lie between two types, if they are one class or a class and its base.
    pub(super) fn derivation(&mut self, derived: Type, base: Type) -> Result<Option<usize>> {
        let (Some(derived), Some(base)) = (self.types.class(derived), self.types.class(base)) else {
            return Ok(None);
        };
        if derived == base {
            return Ok(Some(0));
        }
        self.complete(derived, self.context.blame)?;
        Ok(if self[derived].bases.is_empty() {
            None
        } else {
            self.path_to_base(derived, base).map(|path| path.len())
        })
    }

    /// The part of an object that is of `class`: the object itself, a base, or an anonymous union.
    pub(super) fn subobject(&mut self, object: Expr, class: ClassId) -> Result<Expr> {
        let own = self.types.class(object.ty);
        if own == Some(class) {
            return Ok(object);
        }
        if let Some((outer, index)) = self[class].anonymous_in {
            return self.field(object, outer, index);
        }
        let ty = self.class_type(class).with(object.ty.qualifiers);
        match own.and_then(|own| self.base_offset(own, class)) {
            Some(offset) => Ok(object.part(offset, ty)),
            None => Err(self.cannot_convert(&object.into(), ty)),
        }
    }

    /// A member of a glvalue ([expr.ref]/4).
    pub(super) fn field(&mut self, object: Expr, class: ClassId, index: usize) -> Result<Expr> {
        let slot = self.field_slot(object, class, index)?;
        Ok(match self.types.referent(slot.ty) {
            Some((referent, _)) => slot.loaded().retyped(referent, crate::typed::Category::Lvalue),
            None => slot,
        })
    }

    /// The same, but a reference member is the pointer that it is held as.
    pub(super) fn field_slot(&mut self, object: Expr, class: ClassId, index: usize) -> Result<Expr> {
        let mut object = self.subobject(object, class)?;
        if let Some(flaw) = self[class].flaw.clone() {
            object = self.fault(&flaw, object.at)?.then(object);
        }
        let field = &self[class].fields[index];
        let inherited = if field.is_mutable {
            object.ty.qualifiers.without(Qualifiers::CONST)
        } else {
            object.ty.qualifiers
        };
        let slot = object.part(field.offset, self.types.qualified(field.ty, inherited));
        Ok(match field.bits {
            Some(Bits { shift, width }) => {
                Expr { node: Node::BitField { unit: slot.clone().into(), shift, width }, ..slot }
            }
            None => slot,
        })
    }
}

impl Field {
    pub fn plain(name: Word, ty: Type) -> Self {
        Self {
            name,
            ty,
            offset: 0,
            bits: None,
            alignment: None,
            is_packed: false,
            is_mutable: false,
            access: Access::Public,
            initializer: None,
        }
    }
}
