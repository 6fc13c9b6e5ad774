//! What keeps a test from running, or from failing.

use serde::{Deserialize, Serialize};

use super::language::{Blocks, Family, Language, Meaning};
use super::lexer::{Kind, NEARBY, Tokens, mix};
use super::outline::{Outline, Scope, Shape};
use super::pattern::Hit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Skip,
    Focus,
    ExpectedFailure,
    /// Passes by throwing, which is an ordinary way to write a new test.
    Panics,
    EarlyReturn,
    Exit,
    Swallow,
    /// The assertion or test functions are replaced.
    Stub,
}

/// An effect, and a hash of the condition that it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark(pub Effect, pub Option<u32>);

pub struct Marks<'a> {
    pub tokens: &'a Tokens<'a>,
    pub outline: &'a Outline<'a>,
    pub language: &'a Language,
    /// Where each assertion starts, in order.
    pub assertions: Vec<usize>,
}

impl Marks<'_> {
    pub fn read(&self, hit: &Hit) -> Option<Mark> {
        if matches!(hit.meaning, Meaning::Has(_) | Meaning::HasIf(_)) && self.is_on_other_item(hit)
        {
            return None;
        }
        match hit.meaning {
            Meaning::Has(Effect::EarlyReturn) => self
                .returns_early(hit)
                .then_some(Mark(Effect::EarlyReturn, None)),
            Meaning::HasIf(Effect::Exit) => {
                let succeeds =
                    self.tokens.text(hit.end) == "0" || self.tokens.line_end(hit.start) == hit.end;
                succeeds.then_some(Mark(Effect::Exit, Some(0)))
            }
            Meaning::Has(Effect::Stub) if self.tokens.are_commands => {
                let end = self.outline.scopes[self.outline.at(hit.start)].extent.end;
                (!self.asserts_in(hit.start, end)).then_some(Mark(Effect::Stub, None))
            }
            Meaning::Has(effect) => Some(Mark(effect, self.is_conditional(hit).then_some(0))),
            Meaning::HasIf(effect) => condition(self.tokens, hit, self.language.family)
                .map(|hash| Mark(effect, Some(hash))),
            Meaning::OptionKey(effect) => self.option(hit.start, effect),
            Meaning::Try => self.swallows(hit).then_some(Mark(Effect::Swallow, None)),
            Meaning::Rescue => self.rescues(hit).then_some(Mark(Effect::Swallow, None)),
            Meaning::Catch => self.catches(hit).then_some(Mark(Effect::Swallow, None)),
            _ => None,
        }
    }

    /// The name given to a mark outside any test, as in `needs_db = pytest.mark.skipif(…)`.
    /// Such a mark acts only where the name is used.
    pub fn alias(&self, hit: &Hit) -> Option<u32> {
        let tokens = self.tokens;
        let first = tokens.line_start(hit.start);
        let name = first + usize::from(matches!(tokens.word(first), "const" | "let"));
        let is_outside = matches!(
            self.outline.scopes[self.outline.at(hit.start)].shape,
            Shape::File | Shape::Group
        );
        let acts = matches!(
            tokens.word(name),
            "pytestmark" | "marks" | "it" | "test" | "describe"
        ) || tokens.word(hit.start) == "importorskip";
        (is_outside && name < hit.start && tokens.is(name + 1, b'=') && !acts)
            .then(|| tokens.list[name].hash)
    }

    /// A Rust attribute on an import, a type or the like, which leaves the tests around it alone.
    fn is_on_other_item(&self, hit: &Hit) -> bool {
        let tokens = self.tokens;
        let scope = &self.outline.scopes[self.outline.at(hit.start)];
        let gates_assertion = || {
            scope.shape == Shape::Test
                && self.asserts_in(hit.start, tokens.line_end(tokens.after(hit.start + 1)))
        };
        tokens.is(hit.start, b'#')
            && tokens.is(hit.start + 1, b'[')
            && hit.start >= scope.body
            && !gates_assertion()
    }

    pub(super) fn asserts_in(&self, start: usize, end: usize) -> bool {
        let next = self.assertions.partition_point(|&at| at < start);
        self.assertions.get(next).is_some_and(|&at| at < end)
    }

    /// Whether a call such as `t.Skip()` has an `if` before it or on its line.
    fn is_conditional(&self, hit: &Hit) -> bool {
        let tokens = self.tokens;
        let scope = &self.outline.scopes[self.outline.at(hit.start)];
        if hit.start < scope.body {
            // `xfail(sys.platform == …)`
            return tokens.is(hit.end, b'(')
                && tokens.kind(hit.end + 1) == Some(Kind::Word)
                && !tokens.is(hit.end + 2, b'=');
        }
        // A hook runs before tests that were there already, so its condition is no excuse.
        let is_hook = scope.name.to_lowercase().contains("setup")
            || (scope.extent.start..scope.body).any(|at| tokens.word(at) == "autouse");
        let start = scope.body.max(hit.start.saturating_sub(40));
        !is_hook
            && (start..tokens.line_end(hit.start)).any(|at| {
                matches!(
                    tokens.word(at),
                    "if" | "unless" | "except" | "catch" | "rescue" | "case"
                )
            })
    }

    /// A `return` of nothing much from the test itself, with assertions still to come.
    fn returns_early(&self, hit: &Hit) -> bool {
        let tokens = self.tokens;
        let scope = &self.outline.scopes[self.outline.at(hit.start)];
        let value = tokens.word(hit.end);
        let bare = tokens.line_end(hit.start) == hit.end
            || matches!(tokens.text(hit.end), "0" | "EXIT_SUCCESS")
            || matches!(
                value,
                "Ok" | "None"
                    | "True"
                    | "true"
                    | "undefined"
                    | "null"
                    | "done"
                    | "if"
                    | "unless"
                    | "Promise"
                    | "Task"
            );
        let mut brackets =
            std::iter::successors(tokens.within(hit.start), |&open| tokens.within(open))
                .take_while(|&open| open >= scope.body);
        let block = tokens.within(hit.start).filter(|&open| open >= scope.body);
        let is_callback = |open: usize| {
            let is_outermost = tokens.within(open).is_none_or(|outer| outer < scope.body);
            let head = tokens.line_start(open);
            let is_closure = || {
                (head..open).any(|at| {
                    matches!(tokens.word(at), "func" | "function")
                        || tokens.is(at, b'>') && tokens.follows(at, b'=')
                }) || tokens.follows(open, b'|')
            };
            tokens.is(open, b'(') || !is_outermost && is_closure()
        };
        // `if wantErr { assert(err); return }` ends a branch that has been checked.
        let branch = match (block, self.language.blocks) {
            (_, Blocks::Indentation) => self.branch_start(hit.start, scope.body),
            (Some(open), _) if tokens.within(open).is_some_and(|outer| outer >= scope.body) => open,
            _ => hit.start,
        };
        let is_shell_helper =
            tokens.are_commands && tokens.starts_line(hit.start) && tokens.follows(hit.start, b'{');
        bare && (is_shell_helper || matches!(scope.shape, Shape::Test | Shape::Group | Shape::File))
            && !brackets.any(is_callback)
            && !self.asserts_in(branch, hit.start)
            && self.asserts_in(hit.end, scope.extent.end)
    }

    /// The line that `at` is indented under, if that is inside the function.
    fn branch_start(&self, at: usize, body: usize) -> usize {
        let indent = self.tokens.list[at].indent.unwrap_or(0);
        let mut earlier = (body..at).rev().take(NEARBY);
        earlier
            .find(|&other| {
                self.tokens.list[other]
                    .indent
                    .is_some_and(|other| other < indent)
            })
            .unwrap_or(at)
    }

    /// `{ skip: true }` among the arguments of a test call, or `:skip` on its line in Ruby.
    fn option(&self, key: usize, effect: Effect) -> Option<Mark> {
        let tokens = self.tokens;
        let scope = &self.outline.scopes[self.outline.at(key)];
        let listed = if self.language.blocks == Blocks::Indentation {
            matches!(scope.shape, Shape::Test | Shape::Group)
                && key < tokens.line_end(scope.extent.start)
                && (tokens.follows(key, b':') || tokens.is(key + 1, b':'))
        } else {
            let object = tokens.within(key).filter(|&open| tokens.is(open, b'{'))?;
            scope.arguments.is_some()
                && tokens.within(object) == scope.arguments
                && (tokens.follows(object, b',') || tokens.follows(object, b'('))
                && (tokens.follows(key, b',') || tokens.follows(key, b'{'))
        };
        let value = if tokens.is(key + 1, b':') {
            key + 2
        } else {
            key
        };
        let always = tokens.word(value) == "true"
            || tokens.kind(value) == Some(Kind::Text)
            || tokens.follows(key, b':');
        (listed && tokens.word(value) != "false")
            .then(|| Mark(effect, (!always).then(|| tokens.digest(value..value + 1))))
    }

    /// What a function with a special name does to the tests that are handed to it.
    pub fn of_hook(&self, scope: &Scope) -> Option<Mark> {
        let tokens = self.tokens;
        let mut body = scope.body..scope.extent.end;
        match scope.name {
            _ if scope.shape != Shape::Helper => None,
            // Go hands it the whole package, which it has to run.
            "TestMain" => {
                let runs = |at| {
                    tokens.word(at) == "Run"
                        || tokens.word(at) == "m" && tokens.follows(at, b'(') && at > scope.body + 1
                };
                (!body.any(runs)).then_some(Mark(Effect::Exit, None))
            }
            // unittest runs what it returns in place of its second argument.
            "load_tests" => {
                let given = tokens.word(scope.body + 3);
                let is_other = |at| match tokens.word(at) {
                    "return" => tokens.word(at + 1) != given || tokens.line_end(at) > at + 2,
                    word => word == given && tokens.is(at + 1, b'='),
                };
                let returns = body.clone().any(|at| tokens.word(at) == "return");
                let hash = tokens.digest(body.clone());
                (!returns || body.any(is_other)).then_some(Mark(Effect::Focus, Some(hash)))
            }
            _ => None,
        }
    }

    /// A shell test without `set -e` fails only by its last command, so nothing may follow that.
    pub fn of_script(&self) -> Option<Mark> {
        let tokens = self.tokens;
        let &last = self.assertions.last().filter(|_| tokens.are_commands)?;
        let (start, end) = (tokens.line_start(last), tokens.line_end(last));
        let is_soft = matches!(
            tokens.text(start),
            "[" | "test" | "grep" | "diff" | "cmp" | "bash" | "sh" | "."
        ) || start < last;
        let has_way_out = (start..end).any(|at| matches!(tokens.word(at), "exit" | "fail" | "die"));
        let stops = self.assertions.iter().any(|&at| tokens.word(at) == "set");
        let is_followed = matches!(
            tokens.text(end + usize::from(tokens.is(end, b';'))),
            "echo" | "printf" | "true" | ":"
        );
        (self.outline.at(last) == 0 && is_soft && is_followed && !has_way_out && !stops)
            .then_some(Mark(Effect::Swallow, None))
    }
}

/// A hash of the condition at `hit`, without the reason given for it. `#[cfg(test)]` is no condition.
pub fn condition(tokens: &Tokens, hit: &Hit, family: Family) -> Option<u32> {
    let open = (hit.start..=hit.end).find(|&at| tokens.is(at, b'(') && family != Family::Go);
    let Some(open) = open else {
        return Some(tokens.digest(hit.end..tokens.line_end(hit.start)));
    };
    if tokens.word(open + 1) == "test" && tokens.is(open + 2, b')') {
        return None;
    }
    let first_argument = tokens
        .siblings(open + 1)
        .take_while(|&at| !tokens.is(at, b','));
    Some(first_argument.fold(0, |hash, at| mix(hash, tokens.digest(at..tokens.after(at)))))
}
