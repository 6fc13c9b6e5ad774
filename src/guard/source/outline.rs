//! Where a file's tests, groups and helpers start and end.

use std::collections::HashSet;
use std::ops::Range;

use super::conventions::{Blocks, Family, Language, Meaning};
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
}

impl<'a> Outline<'a> {
    pub fn new(tokens: &Tokens<'a>, hits: &[Hit], language: &Language) -> Self {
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
                scope.shape = Shape::Inner;
            }
            innermost[scope.extent.clone()].fill(scopes.len() as u32);
            open.push(scopes.len());
            scopes.push(scope);
        }
        let mut outline = Self { scopes, innermost };
        if matches!(language.family, Family::Python | Family::Ruby | Family::Go) {
            outline.demote_uncollected(tokens, language.family);
        }
        outline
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
    fn demote_uncollected(&mut self, tokens: &Tokens, family: Family) {
        let collected = |class: &Scope| {
            let mentions = || (0..tokens.len()).filter(|&at| tokens.word(at) == class.name);
            let has_base = tokens.is(class.body, b'(')
                && !matches!(tokens.text(class.body + 1), ")" | "object");
            class.name.starts_with("Test")
                || has_base
                || class.name.contains("Mixin")
                || mentions().nth(1).is_some()
        };
        let mut passed_over = vec![false; self.scopes.len()];
        let mut later = HashSet::new();
        let holds_tests = self.holders();
        for (at, scope) in self.scopes.iter().enumerate().rev() {
            let is_def =
                scope.shape == Shape::Test && tokens.word(scope.body.wrapping_sub(2)) == "def";
            passed_over[at] = match family {
                // Of two functions with one name, the later replaces the earlier.
                _ if is_def => !later.insert((scope.parent, scope.name)),
                Family::Python if scope.shape == Shape::Group && holds_tests.contains(&at) => {
                    !collected(scope)
                }
                Family::Go if scope.shape == Shape::Test && scope.arguments.is_none() => {
                    let rest = scope.name.strip_prefix("Test").unwrap_or("");
                    rest == "Main" || rest.starts_with(char::is_lowercase)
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
    let name = tokens.siblings(hit.start).skip(1).find(is_name)?;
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
        name: if named {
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
    let is_under =
        |&next: &usize| next == at || tokens.list[next].indent.is_none_or(|other| other > indent);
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
