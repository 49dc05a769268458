//! Initialisation ([dcl.init]): from an initialiser to the expression that gives an object its value.

use alloc::{boxed::Box, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{Kind, say};
use cxx_base::limits::MAX_VARIABLE_BYTES;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, ExprKind, Word};

use super::Checker;
use super::class::Subobject;
use super::convert::{BraceList, Operand, UserDefined};
use super::entity::Defaulted;
use super::failure::Result;
use super::overload::{Choice, Chosen, Explicit, Request, constructor_word};
use crate::typed::{Category, Expr, Node, Storage, Temporary};
use crate::types::{ClassId, ReferenceKind, Type};

#[derive(Clone, Debug)]
pub enum Init {
    Default,
    /// `()`.
    Value,
    Copy(Operand),
    Direct(Vec<Operand>),
    DirectList(BraceList),
}

impl Init {
    pub fn direct(operands: Vec<Operand>) -> Self {
        if operands.is_empty() { Self::Value } else { Self::Direct(operands) }
    }
}

impl Checker {
    pub(super) fn init(&mut self, written: &tree::Initializer) -> Result<Init> {
        Ok(match written {
            tree::Initializer::None => Init::Default,
            tree::Initializer::Copy(expr) => Init::Copy(self.operand(expr)?),
            tree::Initializer::Parentheses(exprs) => Init::direct(self.operands(exprs)?),
            tree::Initializer::Braces(expr) => {
                let items =
                    if let ExprKind::Braces(items) = &expr.kind { self.operands(items)? } else { Vec::new() };
                Init::DirectList(BraceList { items, at: expr.at })
            }
        })
    }

    /// A prvalue of type `ty`, or for a reference the glvalue that it binds to.
    pub(super) fn initialize(&mut self, ty: Type, init: Init, at: Position) -> Result<Expr> {
        self.nested(|this| {
            let class = this.types.class(ty);
            let innermost = this.types.innermost(ty);
            if this.types.class(innermost).is_some() {
                this.require_complete(innermost, at)?;
            }
            match (init, class) {
                (Init::Copy(operand), _) => this.copy_initialize(ty, operand),
                (Init::DirectList(list), _) => {
                    this.list_initialize(ty, BraceList { at, ..list }, Explicit::Allowed)
                }
                (Init::Default | Init::Value, _) if this.types.is_reference(ty) => {
                    Err(this.invalid(at, say!("A reference has to be initialised.", "引用必须初始化。")))
                }
                (Init::Default, _) => this.default_initialize(ty, at),
                (Init::Value, _) => this.value_initialize(ty, at),
                (Init::Direct(operands), Some(class)) => this.construct_from(class, operands, at),
                (Init::Direct(mut operands), None) if operands.len() == 1 => {
                    this.direct_initialize(ty, operands.remove(0))
                }
                (Init::Direct(_), None) => {
                    let ty = this.spell(ty);
                    Err(this.invalid(
                        at,
                        say!("A `{ty}` is initialised with one value.", "`{ty}` 只能用一个值初始化。"),
                    ))
                }
            }
        })
    }

    /// The step that initialises an object which has room already. For a reference, `target` is its slot.
    pub(super) fn initialize_object(&mut self, target: Expr, init: Init) -> Result<Expr> {
        let value = self.initialize(target.ty, init, target.at)?;
        Ok(self.initialized(target, value))
    }

    pub(super) fn initialized(&mut self, target: Expr, value: Expr) -> Expr {
        let at = target.at;
        match value.node {
            Node::Indeterminate => Expr::nothing(at),
            _ if self.types.is_compound(target.ty) => {
                Expr::value(Node::Initialize(Box::new([target, value])), Type::VOID, at)
            }
            _ if self.types.is_reference(target.ty) => target.assigned(value.address(), at),
            _ => self.store(target, value, at),
        }
    }

    /// The recipe for a `ty` whose steps `make` gives, for a name of the object.
    pub(super) fn build(
        &mut self,
        ty: Type,
        at: Position,
        make: impl FnOnce(&mut Self, Expr) -> Result<Vec<Expr>>,
    ) -> Result<Expr> {
        let local = self.new_local();
        let steps = make(self, Expr::local(local, ty.plain(), at))?;
        Ok(Expr::value(Node::Build(local, steps), ty.plain(), at))
    }

    /// An object's bytes, without the padding at its end that may belong to another.
    fn own_bytes(&mut self, object: Expr) -> Expr {
        match self.types.class(object.ty).map(|class| self[class].data_size) {
            Some(size) if size != self.types.size(object.ty) => {
                let bytes = self.types.array(Type::CHAR, Some(size));
                object.retyped(bytes, Category::Lvalue)
            }
            _ => object,
        }
    }

    pub(super) fn zeroed(&mut self, object: Expr) -> Expr {
        let at = object.at;
        Expr::value(Node::ZeroBytes(Box::new(self.own_bytes(object))), Type::VOID, at)
    }

    /// Gives `target`, after the bytes of the glvalue `source` have been copied there.
    pub(super) fn copied(&mut self, target: Expr, source: Expr, at: Position) -> Expr {
        let ty = target.ty;
        let target = self.own_bytes(target);
        let bytes = target.ty;
        Expr::lvalue(Node::CopyBytes(Box::new([target, source])), bytes, at).retyped(ty, Category::Lvalue)
    }

    fn default_initialize(&mut self, ty: Type, at: Position) -> Result<Expr> {
        if let Some(class) = self.types.class(ty) {
            return self.construct_from(class, Vec::new(), at);
        }
        if self.types.class(self.types.innermost(ty)).is_none() {
            return Ok(Expr::value(Node::Indeterminate, ty.plain(), at));
        }
        self.build(ty, at, |this, array| this.fill_array(array, 0, &Init::Default))
    }

    /// Initialises the elements from `first` on, all alike.
    pub(super) fn fill_array(&mut self, array: Expr, first: u64, init: &Init) -> Result<Vec<Expr>> {
        let Some((element, Some(len))) = self.types.elements(array.ty).filter(|it| it.1 > Some(first)) else {
            return Ok(Vec::new());
        };
        let rest = self.types.array(element, Some(len - first));
        let rest = array.part(first * self.types.size(element), rest);
        let step = self.each_element([rest], |this, [element]| {
            let step = this.initialize_object(element, init.clone())?;
            let has_effect = |node: &Node| matches!(node, Node::Call(..) | Node::Assign(_) | Node::Fault(_));
            Ok(step.has(&has_effect).then_some(step))
        })?;
        Ok(step.into_iter().collect())
    }

    pub(super) fn value_initialize(&mut self, ty: Type, at: Position) -> Result<Expr> {
        if !self.types.is_compound(ty) {
            return Ok(Expr::constant(ty.plain(), 0, at));
        }
        let Some(class) = self.types.class(ty) else {
            let is_of_classes = self.types.class(self.types.innermost(ty)).is_some();
            return self.build(ty, at, |this, array| {
                let constructed =
                    if is_of_classes { this.fill_array(array.clone(), 0, &Init::Value)? } else { Vec::new() };
                Ok([this.zeroed(array)].into_iter().chain(constructed).collect())
            });
        };
        let constructors = self.constructors(class)?;
        let constructor = self.choose(&constructors, &Request::new(constructor_word(at), &[]))?;
        let value = self.construct(class, constructor, Vec::new(), at)?;
        if self[constructor.function].special.is_none() {
            return Ok(value);
        }
        self.build(ty, at, |this, object| {
            Ok([this.zeroed(object.clone()), this.initialized(object, value)].into())
        })
    }

    fn construct_from(&mut self, class: ClassId, mut operands: Vec<Operand>, at: Position) -> Result<Expr> {
        if let [Operand::Expr(only)] = &operands[..]
            && only.category == Category::Prvalue
            && self.types.class(only.ty) == Some(class)
        {
            return self.operand_value(operands.remove(0));
        }
        let ty = self.class_type(class);
        let constructors = self.constructors(class)?;
        let choice = self.resolve_overloads(&constructors, &Request::new(constructor_word(at), &operands))?;
        // An explicit conversion function may give the class itself ([over.match.copy]/1).
        if let ([Operand::Expr(only)], Choice::None(_) | Choice::Ambiguous(_)) = (&operands[..], &choice)
            && matches!(self.choose_conversion(only, ty, Explicit::Allowed)?, Choice::Best(_))
        {
            let value = self.operand_value(operands.remove(0))?;
            return self.convert_by_function(value, ty, Explicit::Allowed);
        }
        let constructor = self.chosen(choice, constructor_word(at), &operands)?;
        self.construct(class, constructor, operands, at)
    }

    /// The recipe that calls a constructor, which may be inherited or trivial.
    pub(super) fn construct(
        &mut self,
        class: ClassId,
        constructor: Chosen,
        operands: Vec<Operand>,
        at: Position,
    ) -> Result<Expr> {
        let ty = self.class_type(class);
        let function = constructor.function;
        let owner = self[function].owner.unwrap_or(class);
        self.check_access(class, constructor.access, constructor_word(at))?;
        let flaw = self[class].flaw.clone().map(|flaw| self.fault(&flaw, at)).transpose()?;
        self.build(ty, at, |this, object| {
            let step = if owner != class {
                let base = this
                    .path_to_base(class, owner)
                    .and_then(|path| path.first().copied())
                    .map_or(owner, |base| base.class);
                let mut given = Vec::from([(Subobject::Base(base), Init::direct(operands), at)]);
                return this
                    .in_scope(this[class].scope, |this| this.construction(class, &object, &mut given));
            } else if this.defaulted(function)? != Some(Defaulted::Trivial) {
                Some(this.call_exactly(function, object, operands, at)?)
            } else if let Some(source) = operands.into_iter().next() {
                let parameter = this.signature(function)?.ty.parameters[0];
                let source = this.copy_initialize(parameter, source)?;
                Some(this.copied(object, source, at))
            } else {
                None
            };
            Ok(flaw.into_iter().chain(step).collect())
        })
    }

    /// `T x(value)`, for a `T` that is no class.
    pub(super) fn direct_initialize(&mut self, ty: Type, operand: Operand) -> Result<Expr> {
        match operand {
            Operand::Expr(value) if self.types.is_reference(ty) => self.bind_reference(ty, value),
            Operand::Expr(value) if self.types.elements(ty).is_some() && value.ty.plain() == ty.plain() => {
                self.copy_array(value)
            }
            Operand::Expr(value) if self.types.class(value.ty).is_some() => {
                self.convert_by_function(value, ty.plain(), Explicit::Allowed)
            }
            Operand::Expr(value) if ty.plain() == Type::BOOL && value.ty.plain() == Type::NULL => {
                Ok(Expr::constant(Type::BOOL, 0, value.at))
            }
            operand => self.copy_initialize(ty, operand),
        }
    }

    /// Only a class's members, captures and structured bindings copy an array.
    fn copy_array(&mut self, source: Expr) -> Result<Expr> {
        let Expr { ty, category, at, .. } = source;
        if self.is_trivially_copyable(ty, at)? {
            return self.build(ty, at, |this, array| Ok([this.copied(array, source, at)].into()));
        }
        let held = self.new_local();
        let from = Expr::local(held, Type::ADDRESS, at).loaded().retyped(ty, category);
        let copy = self.build(ty, at, |this, array| {
            let step = |this: &mut Self, [to, from]: [Expr; 2]| {
                this.initialize_object(to, Init::Direct([from.into()].into())).map(Some)
            };
            Ok(this.each_element([array, from], step)?.into_iter().collect())
        })?;
        Ok(source.address().held_during(held, copy))
    }

    /// `T x = operand`, which is also how arguments are passed and results returned.
    pub(super) fn copy_initialize(&mut self, ty: Type, operand: Operand) -> Result<Expr> {
        let value = match operand {
            Operand::Expr(value) => value,
            Operand::Braces(list) => {
                return self.nested(|this| this.list_initialize(ty, list, Explicit::Forbidden));
            }
            Operand::Overloads(ref overloads) => match self.function_for(overloads, ty)? {
                Some(function) => self.function_value(function, overloads)?,
                None => return Err(self.cannot_convert(&operand, ty)),
            },
            Operand::Designated(..) => return Err(self.cannot_convert(&operand, ty)),
        };
        if self.types.is_reference(ty) {
            return self.bind_reference(ty, value);
        }
        if self.types.elements(ty).is_some() {
            return self.array_from_string(ty, value);
        }
        let Some(class) = self.types.class(ty) else {
            return match self.types.class(value.ty) {
                Some(_) => self.convert_by_function(value, ty.plain(), Explicit::Forbidden),
                None => self.convert_implicitly(value, ty.plain()),
            };
        };
        let at = value.at;
        self.require_complete(ty, at)?;
        match self.derivation(value.ty, ty)? {
            Some(0) if value.category == Category::Prvalue => Ok(value),
            Some(_) => {
                let operands = Vec::from([value.into()]);
                let constructors = self.constructors(class)?;
                let constructor = self.choose(
                    &constructors,
                    &Request {
                        explicit: Explicit::Forbidden,
                        ..Request::new(constructor_word(at), &operands)
                    },
                )?;
                if self.signature(constructor.function)?.ty.parameters.first() == Some(&ty.plain()) {
                    let message = say!(
                        "A copy constructor must take its argument by reference.",
                        "拷贝构造函数必须以引用方式接受实参。"
                    );
                    return Err(self.invalid(self[constructor.function].name.at, message));
                }
                self.deeper(4, |this| this.construct(class, constructor, operands, at))
            }
            None => self.convert_by_function(value, ty.plain(), Explicit::Forbidden),
        }
    }

    /// Applies a user-defined conversion.
    fn convert_by_function(&mut self, value: Expr, target: Type, explicit: Explicit) -> Result<Expr> {
        let at = value.at;
        let choice = self.choose_conversion(&value, target, explicit)?;
        let mut operands = Vec::from([value.into()]);
        if matches!(choice, Choice::None(_)) {
            return Err(self.cannot_convert(&operands[0], target));
        }
        let best = self.chosen(choice, constructor_word(at), &operands)?;
        let function = best.function;
        if let (sym::CONSTRUCTOR, Some(class)) = (self[function].name.symbol, self.types.class(target)) {
            return self.nested(|this| this.construct(class, best, operands, at));
        }
        let value = self.operand_value(operands.remove(0))?;
        if let Some(owner) = self[function].owner {
            self.check_access(owner, best.access, Word { at, ..self[function].name })?;
        }
        // A lambda without captures becomes a pointer to a function.
        if !self[function].has_this {
            self.want_address(function, at);
            return Ok(self.discarded(value)?.then(Expr::value(Node::Function(function), target, at)));
        }
        let result = self.call_member(function, value, Vec::new(), at)?;
        self.nested(|this| this.copy_initialize(target, result.into()))
    }

    /// [dcl.init.string].
    fn array_from_string(&mut self, ty: Type, value: Expr) -> Result<Expr> {
        let at = value.at;
        let (true, Some((_, len))) = (self.is_string_for(ty, &value), self.types.elements(ty)) else {
            return if value.ty.plain() == ty.plain() && !value.is_glvalue() {
                Ok(value)
            } else {
                Err(self.cannot_convert(&value.into(), ty))
            };
        };
        if len.is_some_and(|len| len < self.types.size(value.ty)) {
            return Err(
                self.invalid(at, say!("This string is too long for its array.", "字符串超出了数组的长度。"))
            );
        }
        let ty = if len.is_some() {
            ty
        } else {
            self.types.array(self.types.innermost(ty), Some(self.types.size(value.ty)))
        };
        self.build(ty, at, |this, array| {
            Ok([this.zeroed(array.clone()), this.copied(array.part(0, value.ty), value, at)].into())
        })
    }

    pub(super) fn is_string_for(&self, array: Type, value: &Expr) -> bool {
        let is_character =
            |ty: Type| ty.arithmetic().is_some() && ty.plain() != Type::BOOL && self.types.size(ty) == 1;
        matches!(value.node, Node::Static(_, Storage::Literal))
            && self.types.elements(array).is_some_and(|it| is_character(it.0))
    }

    /// [dcl.init.ref].
    fn bind_reference(&mut self, ty: Type, value: Expr) -> Result<Expr> {
        let (referent, kind) = self.types.referent(ty).unwrap_or((ty, ReferenceKind::Lvalue));
        if self.value_conversion(&value, ty, UserDefined::Allowed)?.is_none() {
            return Err(self.cannot_convert(&value.into(), ty));
        }
        let is_related = self.relation(value.ty, referent)?.is_some() && !value.is_bit_field();
        let is_by_function =
            !is_related && kind == ReferenceKind::Lvalue && self.types.class(value.ty).is_some();
        let value = match () {
            _ if is_related => value,
            _ if is_by_function && self.user_conversion(&value, ty)?.is_some() => {
                return self.convert_by_function(value, ty, Explicit::Forbidden);
            }
            _ => self.nested(|this| this.copy_initialize(referent.plain(), value.into()))?,
        };
        let object = self.materialized(value)?;
        if let (Some(derived), Some(base)) = (self.types.class(object.ty), self.types.class(referent)) {
            self.check_base_access(derived, base, object.at)?;
        }
        let object = match self.types.class(referent) {
            Some(class) => self.subobject(object, class)?,
            None => object,
        };
        Ok(object.retyped(
            referent,
            if kind == ReferenceKind::Lvalue { Category::Lvalue } else { Category::Xvalue },
        ))
    }

    /// Makes a glvalue of a prvalue ([conv.rval]).
    pub(super) fn materialized(&mut self, value: Expr) -> Result<Expr> {
        if value.is_glvalue() {
            return Ok(value);
        }
        let Expr { ty, at, .. } = value;
        self.require_object(ty, at)?;
        let local = self.new_local();
        let destruction = self.destroy(Expr::local(local, ty.plain(), at))?;
        let temporary = Temporary { local, value, destruction, is_extended: false };
        Ok(Expr { node: Node::Temporary(Box::new(temporary)), ty, category: Category::Xvalue, at })
    }

    /// Makes sure that a whole object of the type can lie in a frame.
    pub(super) fn require_object(&mut self, ty: Type, at: Position) -> Result<()> {
        self.require_concrete(ty, at)?;
        if self.types.size(ty) <= MAX_VARIABLE_BYTES || self.context.is_unevaluated {
            return Ok(());
        }
        let message = say!(
            "A local variable can have {MAX_VARIABLE_BYTES} bytes at most.",
            "局部变量最多只能有 {MAX_VARIABLE_BYTES} 字节。"
        );
        Err(self.failure(Kind::OverBudget, at, message))
    }

    /// Makes sure that a type is complete, and not abstract.
    pub(super) fn require_concrete(&mut self, ty: Type, at: Position) -> Result<()> {
        self.require_complete(ty, at)?;
        if !self.types.class(self.types.innermost(ty)).is_some_and(|class| self[class].is_abstract) {
            return Ok(());
        }
        let ty = self.spell(ty);
        Err(self.invalid(
            at,
            say!("`{ty}` is abstract: it has a pure virtual function.", "`{ty}` 是抽象类：它含有纯虚函数。"),
        ))
    }
}
