//! Where a file's tests, groups and helpers start and end.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::language::{Blocks, Family, Language, Meaning};
use super::lexer::{Kind, NEARBY, Tokens};
use super::pattern::Hit;

/// Anything nested deeper counts as part of what is around it.
const DEEPEST: usize = 24;

/// `test.use(…)` and the like, which declare no test.
const NOT_TESTS: &[&str] = &[
    "before", "after", "use", "extend", "step", "set", "info", "slow", "mock", "config", "on",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    File,
    Group,
    Test,
    Helper,
    /// A function inside a test or a helper.
    Inner,
}

pub struct Scope<'a> {
    pub shape: Shape,
    pub name: &'a str,
    /// With the attributes before it.
    pub extent: Range<usize>,
    /// Where what follows its name starts.
    pub body: usize,
    /// The bracket that opens its arguments, for one declared by a call.
    pub arguments: Option<usize>,
    pub parent: usize,
}

pub struct Outline<'a> {
    /// The file, then the rest in the order of their starts.
    pub scopes: Vec<Scope<'a>>,
    innermost: Vec<u32>,
    tokens: &'a Tokens<'a>,
    /// How often each word is in the file.
    uses: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> Outline<'a> {
    pub fn new(tokens: &'a Tokens<'a>, hits: &[Hit], language: &Language) -> Self {
        let mut scopes = vec![Scope {
            shape: Shape::File,
            name: "",
            extent: 0..tokens.len(),
            body: 0,
            arguments: None,
            parent: 0,
        }];
        let mut innermost = vec![0; tokens.len()];
        let mut open = vec![0];
        let mut attribute = None;
        let mut nested_tests = Vec::new();
        let mut declared = None;
        for hit in hits {
            if hit.meaning == Meaning::TestAttribute {
                attribute = Some(hit.start);
            }
            if declared == Some(hit.start) {
                continue;
            }
            let scope = match hit.meaning {
                Meaning::Function | Meaning::TestFunction | Meaning::Group => {
                    declaration(tokens, hit, language)
                }
                Meaning::TestCall | Meaning::GroupCall => call(tokens, hit, language),
                _ => None,
            };
            let Some(mut scope) = scope else { continue };
            declared = Some(hit.start);
            // Only a neighbour's end tells where attributes start in a language without semicolons.
            while let Some(ended) = open.pop_if(|last| scopes[*last].extent.end <= hit.start) {
                scope.extent.start = scope.extent.start.max(scopes[ended].extent.end);
            }
            if open.len() > DEEPEST {
                continue;
            }
            scope.parent = open.last().copied().unwrap_or(0);
            let parent = &scopes[scope.parent];
            scope.extent.start = scope.extent.start.max(parent.body.min(hit.start));
            scope.extent.end = scope.extent.end.min(parent.extent.end);
            let in_function = !matches!(parent.shape, Shape::File | Shape::Group);
            if scope.shape == Shape::Helper
                && attribute.take().is_some_and(|at| at >= scope.extent.start)
            {
                scope.shape = Shape::Test;
            }
            if in_function && !matches!(hit.meaning, Meaning::TestCall | Meaning::GroupCall) {
                if scope.shape == Shape::Test {
                    nested_tests.push(scopes.len());
                }
                scope.shape = Shape::Inner;
            }
            innermost[scope.extent.clone()].fill(scopes.len() as u32);
            open.push(scopes.len());
            scopes.push(scope);
        }
        let mut outline = Self {
            scopes,
            innermost,
            tokens,
            uses: OnceCell::new(),
        };
        // What a test asserts does not pass to the function that it is put in.
        for at in nested_tests {
            let scope = &outline.scopes[at];
            if !outline.is_used(scope) && !tokens.is(scope.extent.start, b'@') {
                outline.scopes[at].shape = Shape::Helper;
            }
        }
        if matches!(language.family, Family::Python | Family::Go) {
            outline.demote_uncollected(language.family);
        }
        outline
    }

    /// Whether a word is anywhere in the file more than `times`.
    pub fn has_more(&self, word: &str, times: usize) -> bool {
        let uses = self.uses.get_or_init(|| {
            let mut uses = HashMap::new();
            (0..self.tokens.len())
                .for_each(|at| *uses.entry(self.tokens.word(at)).or_default() += 1);
            uses
        });
        uses.get(word).is_some_and(|&uses| uses > times)
    }

    /// Whether a scope's name is anywhere but in its declaration.
    pub fn is_used(&self, scope: &Scope) -> bool {
        self.has_more(scope.name, 1)
    }

    /// Whether a token is the name in a declaration.
    pub fn is_name(&self, token: usize) -> bool {
        self.scopes[self.at(token)].body == token + 1
    }

    /// The innermost scope around a token.
    pub fn at(&self, token: usize) -> usize {
        self.innermost[token] as usize
    }

    /// A scope, then those around it, ending with the file.
    pub fn outwards(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&at| (at > 0).then(|| self.scopes[at].parent))
    }

    /// The test or helper that a token counts for; failing those, the file.
    pub fn owner(&self, token: usize) -> usize {
        let owns = |&at: &usize| matches!(self.scopes[at].shape, Shape::Test | Shape::Helper);
        self.outwards(self.at(token)).find(owns).unwrap_or(0)
    }

    /// The scopes that have a test directly in them.
    pub fn holders(&self) -> HashSet<usize> {
        let tests = self
            .scopes
            .iter()
            .filter(|scope| scope.shape == Shape::Test);
        tests.map(|test| test.parent).collect()
    }

    /// A function with a test's name is no test if its runner passes it over.
    fn demote_uncollected(&mut self, family: Family) {
        let tokens = self.tokens;
        let collected = |class: &Scope| {
            let has_base = tokens.is(class.body, b'(')
                && !matches!(tokens.text(class.body + 1), ")" | "object");
            class.name.starts_with("Test")
                || has_base
                || class.name.contains("Mixin")
                || self.is_used(class)
        };
        let mut passed_over = vec![false; self.scopes.len()];

        let holds_tests = self.holders();
        for (at, scope) in self.scopes.iter().enumerate().rev() {
            passed_over[at] = match family {
                Family::Python if scope.shape == Shape::Group && holds_tests.contains(&at) => {
                    !collected(scope)
                }
                Family::Go if scope.shape == Shape::Test && scope.arguments.is_none() => {
                    let rest = scope.name.strip_prefix("Test").unwrap_or("");
                    let is_method = tokens.follows(scope.body - 1, b')');
                    let has_suite = || {
                        ["suite", "Suite", "check"]
                            .iter()
                            .any(|word| self.has_more(word, 0))
                    };
                    rest == "Main"
                        || rest.starts_with(char::is_lowercase)
                        || is_method && !has_suite()
                }
                _ => false,
            };
        }
        for (at, scope) in self.scopes.iter_mut().enumerate() {
            if scope.shape == Shape::Test
                && (passed_over[at] || passed_over[scope.parent] && family == Family::Python)
            {
                scope.shape = Shape::Helper;
            }
        }
    }
}

fn declaration<'a>(tokens: &Tokens<'a>, hit: &Hit, language: &Language) -> Option<Scope<'a>> {
    let is_name = |&at: &usize| matches!(tokens.kind(at), Some(Kind::Word | Kind::Text));
    // The shell needs no keyword: `name() {`.
    let is_bare = language.family == Family::Shell && tokens.is(hit.start + 1, b'(');
    let name = tokens
        .siblings(hit.start)
        .skip(usize::from(!is_bare))
        .find(is_name)?;
    let end = match language.blocks {
        Blocks::Indentation => indented_end(tokens, hit.start),
        Blocks::Braces | Blocks::AnnotatedBraces => braced_end(tokens, name)?,
    };
    Some(Scope {
        shape: match hit.meaning {
            Meaning::TestFunction => Shape::Test,
            Meaning::Group => Shape::Group,
            _ => Shape::Helper,
        },
        name: tokens.text(name),
        extent: attributes_start(tokens, hit.start, language.blocks)..end,
        body: name + 1,
        arguments: None,
        parent: 0,
    })
}

/// `it("adds", …)`, `it.each([…])("adds", …)`, `it "adds" do`.
fn call<'a>(tokens: &Tokens<'a>, hit: &Hit, language: &Language) -> Option<Scope<'a>> {
    let mut shape = if hit.meaning == Meaning::TestCall {
        Shape::Test
    } else {
        Shape::Group
    };
    let indented = language.blocks == Blocks::Indentation;
    let mut at = hit.end;
    loop {
        let next = tokens.after(at);
        if tokens.is(at, b'.') && !indented {
            let member = tokens.word(next);
            if NOT_TESTS.iter().any(|verb| member.starts_with(verb)) && member != "only" {
                return None;
            }
            if member == "describe" {
                shape = Shape::Group;
            }
            at = next + 1;
        } else if at > hit.end && tokens.is(next, b'(') && !tokens.starts_line(next) {
            at = next;
        } else {
            break;
        }
    }
    let arguments = tokens.is(at, b'(').then_some(at);
    let first = arguments.map_or(at, |open| open + 1);
    let titled = tokens.kind(first) == Some(Kind::Text);
    let end = if indented {
        let declares = titled
            || tokens.kind(first) == Some(Kind::Word)
            || tokens.opens(at)
            || tokens.is(first, b':');
        declares.then(|| indented_end(tokens, hit.start))?
    } else {
        let has_callback = || {
            tokens
                .siblings(first)
                .any(|at| tokens.is(at, b',') || tokens.is(at, b'{'))
        };
        let next = tokens.after(arguments.filter(|_| titled || has_callback())?);
        if tokens.is(next, b'{') {
            tokens.after(next)
        } else {
            next
        }
    };
    let named = titled
        || !(tokens.opens(first) || matches!(tokens.word(first), "do" | "async" | "function"));
    Some(Scope {
        shape,
        name: if language.family == Family::C && !titled {
            // `TEST(Suite, Name)`
            tokens.text(tokens.after(at).saturating_sub(2))
        } else if named {
            tokens.text(first)
        } else {
            tokens.text(hit.start)
        },
        extent: hit.start..end,
        body: (first + usize::from(titled)).min(end),
        arguments,
        parent: 0,
    })
}

/// Just past the lines that are indented under the one that `at` is on.
pub fn indented_end(tokens: &Tokens, at: usize) -> usize {
    let indent = tokens.list[tokens.line_start(at)]
        .indent
        .unwrap_or(u16::MAX);
    // Ruby's handlers stand level with the `def` or `begin` that they belong to.
    let is_handler = |next: usize| matches!(tokens.word(next), "rescue" | "ensure");
    let is_under = |&next: &usize| {
        next == at
            || tokens.list[next]
                .indent
                .is_none_or(|other| other > indent || other == indent && is_handler(next))
    };
    let last = tokens.siblings(at).take_while(is_under).last();
    tokens.after(last.unwrap_or(at))
}

/// Just past the body of the declaration whose name is at `name`.
fn braced_end(tokens: &Tokens, name: usize) -> Option<usize> {
    let mut is_expression = false;
    for at in tokens.siblings(name).take(NEARBY) {
        if tokens.is(at, b'{') {
            return Some(tokens.after(at));
        }
        let starts_another =
            tokens.starts_line(at) && !tokens.follows(at, b'=') && !tokens.follows(at, b'>');
        if tokens.is(at, b';')
            || is_expression && starts_another && !tokens.is(at, b'.') && !tokens.is(at, b'=')
        {
            return is_expression.then_some(at);
        }
        is_expression |= tokens.is(at, b'=');
    }
    is_expression.then(|| tokens.line_end(name))
}

/// The first of the attributes, decorators and modifiers before the keyword at `keyword`.
pub fn attributes_start(tokens: &Tokens, keyword: usize, blocks: Blocks) -> usize {
    let mut start = keyword;
    match blocks {
        Blocks::Braces => {}
        Blocks::Indentation => {
            start = tokens.line_start(keyword);
            while start > 0 && tokens.is(tokens.line_start(start - 1), b'@') {
                start = tokens.line_start(start - 1);
            }
        }
        Blocks::AnnotatedBraces => {
            while start > 0 && keyword - start < 10 * NEARBY {
                let previous = tokens
                    .partner(start - 1)
                    .map_or(start - 1, |partner| partner.min(start - 1));
                let inner_attribute = tokens.is(previous, b'[') && tokens.follows(previous, b'!');
                if tokens.is(previous, b';')
                    || tokens.is(previous, b'{')
                    || tokens.opens(start - 1)
                    || inner_attribute
                {
                    break;
                }
                start = previous;
            }
        }
    }
    start
}
