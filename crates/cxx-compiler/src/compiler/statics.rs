//! When variables of static storage get their values ([basic.start.dynamic], [stmt.dcl]/4).
//!
//! Globals are initialised while compiling, in the order of their definitions, and a program starts from that memory.
//! So an initialiser may compute and change other globals, but may not print or call the runtime.

use alloc::vec::Vec;

use super::expr::{Category, Code, Expr};
use super::heads::Head;
use super::scopes::Entity;
use super::specifiers::Specifiers;
use super::types::{ClassId, Progress};
use super::variables::Global;
use super::{Compiler, Type};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::syntax::{Position, Token, sym};
use crate::vm::{Op, Scalar};

impl Compiler {
    /// Initialises the user's globals. A fault is met again by whatever uses the variable.
    pub(super) fn initialize_statics(&mut self) {
        for class in (0..self.types.classes.len() as u32).map(ClassId) {
            if self.has_inline_variable(class) {
                let _ = self.complete(class, self.types[class].at);
            }
        }
        let is_due = |number: &u32| {
            let global = &self.globals[*number as usize];
            global.name.at.is_users()
                && !global.is_declared_only
                && !global.is_constexpr
                && !self.is_in_template(global.scope)
        };
        let mut due: Vec<u32> = (0..self.globals.len() as u32).filter(is_due).collect();
        due.sort_by_key(|number| self.globals[*number as usize].initializer);
        for number in due {
            let global = self.globals[number as usize];
            if let Err(error) = self.global(number, global.name.at)
                && error.kind == Kind::Unsupported
                && self.may_have_effects(global.ty, global.initializer)
            {
                self.startup_refusal.get_or_insert(error);
            }
        }
    }

    fn has_inline_variable(&self, class: ClassId) -> bool {
        let Some(start) = self.types[class].body.filter(|_| self.types[class].at.is_users()) else {
            return false;
        };
        let open = (start..self.tokens.len())
            .find(|index| self.tokens[*index].symbol == sym::LBRACE)
            .unwrap_or(start);
        let is_variable = |index: usize| {
            self.tokens[index..]
                .iter()
                .map(|it| it.symbol)
                .find(|it| matches!(*it, sym::LPAREN | sym::ASSIGN | sym::LBRACE | sym::SEMICOLON))
                != Some(sym::LPAREN)
        };
        (open..self.after(open)).any(|index| self.tokens[index].symbol == sym::INLINE && is_variable(index))
    }

    /// A variable whose declaration cannot be read may still have a constructor of the user's to run.
    pub(super) fn note_unread_variable(&mut self, head: &Head, refusal: &Diagnostic) {
        let specifiers = &self.tokens[head.start..head.qualified];
        let is_object = specifiers.iter().all(|it| {
            !matches!(it.symbol, sym::USING | sym::TYPEDEF | sym::EXTERN | sym::CONSTEXPR | sym::STAR)
        });
        let is_users = |name: &Token| matches!(self.peek_name(name.symbol), Some(Entity::Template(template)) if self.template_name(template).at.is_users());
        if is_object && specifiers.iter().any(is_users) {
            self.startup_refusal.get_or_insert_with(|| refusal.clone().into());
        }
    }

    /// Whether making a `ty` by the initialiser at token `start` may run code of the user's.
    fn may_have_effects(&self, ty: Type, start: usize) -> bool {
        let mut end = start;
        while !self.is_boundary(end) {
            end = self.after(end);
        }
        let is_users_function = |name: &Token| {
            self.declarations
                .iter()
                .any(|it| it.head.name.symbol == name.symbol && it.head.name.at.is_users())
        };
        let is_users_class =
            |name: &Token| self.types.classes.iter().any(|it| it.name == name.symbol && it.at.is_users());
        let is_printing = |name: &Token| matches!(&*self.text(name.symbol), "printf" | "puts" | "cout");
        self.types.innermost_class(ty).is_some_and(|class| class.at.is_users())
            || self.tokens[start..end].iter().any(|it| {
                it.symbol == sym::INCREMENT
                    || (it.is_name() && (is_users_function(it) || is_users_class(it) || is_printing(it)))
            })
    }

    /// A global is initialised when code that names it is compiled. That is too early if an earlier global's initialiser
    /// is what needs the code.
    pub(super) fn refuse_early_initialization(&self, number: u32, code: &Code) -> Result<()> {
        let global = &self.globals[number as usize];
        let is_earlier = |other: &Global| {
            other.progress == Progress::Underway
                && other.name.at.is_users()
                && other.name.at.file == global.name.at.file
                && other.initializer < global.initializer
        };
        if self.calls_users_run_time_function(code) && self.globals.iter().any(is_earlier) {
            return Err(self.unsupported(
                global.name.at,
                "Using a global in the initialiser of an earlier one",
                "在较早定义的全局变量的初始化过程中使用这个全局变量",
            ));
        }
        Ok(())
    }

    /// Nothing runs after `main`.
    pub(super) fn refuse_static_destructor(&self, ty: Type, at: Position) -> Result<()> {
        match self.types.innermost_class(ty).is_some_and(|class| class.has_users_destructor) {
            true => Err(self.unsupported(at, "A static object with a destructor", "带析构函数的静态对象")),
            false => Ok(()),
        }
    }

    /// A `static` variable of a block, whose initialiser is at the cursor.
    pub(super) fn static_local(&mut self, name: Token, ty: Type, specifiers: &Specifiers) -> Result<()> {
        let start = self.context.next;
        let (ty, initializer) = self.variable_initializer(name, ty)?;
        let address = self.static_storage(ty, name.at)?;
        self.refuse_static_destructor(ty, name.at)?;
        let place = Expr::of(ty, Category::Place, Op::Constant(address), name.at);
        let code = self.initialize(&place, initializer)?;
        let is_constant = self.may_be_constant(&code)
            && !code.iter().any(|it| matches!(it.op, Op::Frame { .. }))
            && self.evaluate(place.after(code.clone()).code)?.is_some();
        if !is_constant {
            self.run_once(code, name.at)?;
        }
        self.declare_global(name, ty, start, specifiers)?;
        if let Some(global) = self.globals.last_mut() {
            global.address = address;
            global.is_dynamic = !is_constant;
            global.progress = Progress::Done;
        }
        Ok(())
    }

    /// Appends `code` so that it runs only when the program first gets here.
    fn run_once(&mut self, code: Code, at: Position) -> Result<()> {
        let has_run =
            Expr::of(Type::BOOL, Category::Place, Op::Global(self.static_storage(Type::BOOL, at)?), at);
        let first_time =
            has_run.clone().assigned(Scalar::Bool, Expr::constant(Type::BOOL, 1, at)).after(code);
        let either = has_run.loaded(Scalar::Bool).choosing(Expr::void(Code::new(), at), first_time);
        self.append(either.discarded());
        Ok(())
    }
}
