//! What about a test's place or form can make a runner pass it over.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::language::Family;
use super::lexer::{Kind, NEARBY, Tokens};
use super::outline::{Outline, Scope, Shape};
use Obstacle::*;

/// Some runners or settings cope with some of these, so only one that is new counts against a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// A later definition takes its name, or that of its class.
    Replaced,
    /// pytest collects it, and unittest does not.
    PytestStyle,
    NoTestClass,
    Nested,
    Private,
    Async,
    Generator,
    /// Its folder has no `__init__.py`.
    NoPackage,
}

pub struct Context<'a> {
    tokens: &'a Tokens<'a>,
    outline: &'a Outline<'a>,
    family: Family,
    /// The last definition of each name in each place.
    latest: HashMap<(Place<'a>, &'a str), usize>,
    /// The names that are deleted or assigned to outside any function.
    rebound: HashSet<&'a str>,
    /// Where each Ruby class changes the visibility of what follows, and whether to public.
    sections: HashMap<usize, Vec<(usize, bool)>>,
}

/// A scope. Ruby reopens classes, so there it goes by its name and what is around it.
type Place<'a> = (usize, &'a str);

impl<'a> Context<'a> {
    pub fn new(tokens: &'a Tokens<'a>, outline: &'a Outline<'a>, family: Family) -> Self {
        let mut context = Self {
            tokens,
            outline,
            family,
            latest: HashMap::new(),
            rebound: HashSet::new(),
            sections: HashMap::new(),
        };
        if matches!(family, Family::Python | Family::Ruby | Family::Shell) {
            context.read_names();
        }
        context
    }

    fn read_names(&mut self) {
        let (tokens, outline) = (self.tokens, self.outline);
        for (at, scope) in outline.scopes.iter().enumerate().skip(1) {
            self.latest.insert((self.place(scope), scope.name), at);
        }
        for at in (0..tokens.len()).filter(|&at| tokens.kind(at) == Some(Kind::Word)) {
            let (word, scope) = (tokens.word(at), outline.at(at));
            if !matches!(outline.scopes[scope].shape, Shape::File | Shape::Group) {
                continue;
            }
            let first = tokens.line_start(at);
            let is_assigned =
                tokens.is(at + 1, b'=') && !tokens.is(at + 2, b'=') && tokens.within(at).is_none();
            let is_removed = tokens.line_end(at) == at + 1
                && matches!(
                    tokens.word(first),
                    "del" | "undef" | "undef_method" | "remove_method" | "private"
                );
            if is_assigned || is_removed {
                self.rebound.insert(word);
            }
            if first == at
                && tokens.line_end(at) == at + 1
                && matches!(word, "private" | "protected" | "public")
            {
                self.sections
                    .entry(scope)
                    .or_default()
                    .push((at, word == "public"));
            }
        }
    }

    fn place(&self, scope: &Scope) -> Place<'a> {
        let parent = &self.outline.scopes[scope.parent];
        // Two Ruby classes of one name that are indented alike are taken to be in the same module.
        if self.family == Family::Ruby && self.keyword(parent) == "class" {
            (
                self.tokens.list[parent.extent.start]
                    .indent
                    .unwrap_or(0)
                    .into(),
                parent.name,
            )
        } else {
            (scope.parent, "")
        }
    }

    /// The word before a scope's name.
    fn keyword(&self, scope: &Scope) -> &'a str {
        self.tokens.word(scope.body.wrapping_sub(2))
    }

    /// Whether one of `words` is among a scope's attributes and modifiers.
    fn is_marked(&self, scope: &Scope, words: &[&str]) -> bool {
        (scope.extent.start..scope.body.saturating_sub(1))
            .take(NEARBY)
            .any(|at| words.contains(&self.tokens.word(at)))
    }

    fn is_replaced(&self, at: usize) -> bool {
        let scope = &self.outline.scopes[at];
        let latest = self.latest.get(&(self.place(scope), scope.name));
        at > 0 && (latest.is_some_and(|&latest| latest > at) || self.rebound.contains(scope.name))
    }

    /// Of the test whose scope is `at`.
    pub fn obstacles(&self, at: usize) -> Vec<Obstacle> {
        let (test, parent) = self.with_parent(at);
        let in_class = self.keyword(parent) == "class";
        let is_abstract = || self.is_marked(parent, &["abstract"]);
        let all: &[(Obstacle, bool)] = match self.family {
            Family::Python => &self.in_python(at),
            Family::Ruby if self.keyword(test) == "def" => &self.in_ruby(at),
            Family::JavaScript => &self.in_javascript(at),
            Family::Jvm => {
                let in_inner_class = in_class && parent.parent > 0;
                let is_hidden = self.is_marked(test, &["private", "static"])
                    || self.is_marked(parent, &["private"]);
                &[
                    (
                        Nested,
                        in_inner_class && !self.is_marked(parent, &["Nested"]),
                    ),
                    (NoTestClass, is_abstract()),
                    (Private, is_hidden),
                ]
            }
            Family::CSharp => {
                let lacks_attribute = self.is_marked(test, &["TestMethod", "DataTestMethod"])
                    && !self.is_marked(parent, &["TestClass"]);
                let is_public = |scope| self.is_marked(scope, &["public"]);
                let is_async = self.is_marked(test, &["async"]);
                &[
                    (NoTestClass, is_abstract() || lacks_attribute),
                    (Private, !is_public(test) || in_class && !is_public(parent)),
                    (Async, is_async && self.keyword(test) == "void"),
                ]
            }
            Family::Php => {
                let lacks_base = in_class && self.tokens.word(parent.body) != "extends";
                &[
                    (NoTestClass, is_abstract() || lacks_base),
                    (Private, self.is_marked(test, &["private", "protected"])),
                ]
            }
            Family::Swift => &[(
                Private,
                self.is_marked(test, &["private", "fileprivate", "static"]),
            )],
            Family::Shell => &[(Replaced, self.is_replaced(at))],
            _ => &[],
        };
        all.iter()
            .filter(|(_, holds)| *holds)
            .map(|(obstacle, _)| *obstacle)
            .collect()
    }

    fn with_parent(&self, at: usize) -> (&'a Scope<'a>, &'a Scope<'a>) {
        let scopes = &self.outline.scopes;
        (&scopes[at], &scopes[scopes[at].parent])
    }

    fn in_python(&self, at: usize) -> [(Obstacle, bool); 5] {
        const AWAITS: &[&str] = &["IsolatedAsyncioTestCase", "asyncio", "anyio", "trio"];
        let (tokens, outline) = (self.tokens, self.outline);
        let (test, parent) = self.with_parent(at);
        let in_class = self.keyword(parent) == "class";
        let is_replaced = self.is_replaced(at) || self.is_replaced(test.parent);
        let left_its_class = !in_class && tokens.word(test.body + 1) == "self";
        // pytest passes over a plain class that has a constructor.
        let has_init = self.latest.contains_key(&((test.parent, ""), "__init__"))
            && self.bases(parent).next().is_none();
        let in_test_case = in_class && parent.parent == 0 && self.may_be_test_case(parent);
        let is_awaited = || {
            self.is_marked(test, AWAITS)
                || self.is_marked(parent, AWAITS)
                || self.bases(parent).any(|base| base.contains("Async"))
                || outline.has_more("pytestmark", 0)
                    && AWAITS.iter().any(|word| outline.has_more(word, 0))
        };
        let yields = (test.body..test.extent.end)
            .any(|token| tokens.word(token) == "yield" && outline.at(token) == at);
        [
            (Replaced, is_replaced),
            (NoTestClass, left_its_class || has_init),
            (PytestStyle, !in_test_case),
            (Async, self.is_marked(test, &["async"]) && !is_awaited()),
            (Generator, yields),
        ]
    }

    fn in_ruby(&self, at: usize) -> [(Obstacle, bool); 3] {
        let (test, parent) = self.with_parent(at);
        let lacks_base = self.keyword(parent) == "class"
            && !self.tokens.is(parent.body, b'<')
            && !self.tokens.is(parent.body, b':');
        let mut sections = self.sections.get(&test.parent).into_iter().flatten();
        let section = sections.rfind(|(start, _)| *start < test.extent.start);
        let is_hidden = section.is_some_and(|(_, is_public)| !is_public)
            || self.is_marked(test, &["private", "protected"]);
        [
            (Replaced, self.is_replaced(at)),
            (NoTestClass, test.parent == 0 || lacks_base),
            (Private, is_hidden),
        ]
    }

    fn in_javascript(&self, at: usize) -> [(Obstacle, bool); 2] {
        let tokens = self.tokens;
        let (test, parent) = self.with_parent(at);
        // `t.test(…)`, or tap's `({ test }) => …`.
        let is_given = |at: usize| {
            tokens.word(at) == "test" && (tokens.is(at + 1, b',') || tokens.is(at + 1, b'}'))
        };
        let is_subtest = tokens.word(test.extent.start) == "t"
            || (parent.body..test.extent.start).take(16).any(is_given);
        let is_nested = parent.shape == Shape::Test && !is_subtest || self.is_never_called(at);
        let mut arguments = test
            .arguments
            .into_iter()
            .flat_map(|open| tokens.siblings(open + 1));
        let is_generator =
            arguments.any(|at| tokens.word(at) == "function" && tokens.is(at + 1, b'*'));
        [(Nested, is_nested), (Generator, is_generator)]
    }

    /// The words between the brackets after a Python class's name.
    fn bases(&self, class: &Scope) -> impl Iterator<Item = &'a str> {
        let tokens = self.tokens;
        let has_bases = class.shape == Shape::Group && tokens.is(class.body, b'(');
        let end = if has_bases {
            tokens.after(class.body)
        } else {
            0
        };
        (class.body..end)
            .take(NEARBY)
            .map(|at| tokens.word(at))
            .filter(|word| !matches!(*word, "" | "object"))
    }

    /// It has a base that is not a plain class of this file, or is a mixin.
    fn may_be_test_case(&self, class: &Scope) -> bool {
        let is_plain = |base: &str| {
            let local = self.latest.get(&((0, ""), base));
            local.is_some_and(|&at| self.bases(&self.outline.scopes[at]).next().is_none())
        };
        self.bases(class).any(|base| !is_plain(base)) || self.outline.is_used(class)
    }

    /// Whether a test is declared in a function that is neither used nor exported.
    fn is_never_called(&self, at: usize) -> bool {
        let mut around = self.outline.outwards(at).map(|at| &self.outline.scopes[at]);
        around.any(|scope| {
            matches!(scope.shape, Shape::Helper | Shape::Inner)
                && matches!(
                    self.tokens.word(self.tokens.line_start(scope.extent.start)),
                    "function" | "async" | "const"
                )
                && !self.outline.is_used(scope)
        })
    }
}
