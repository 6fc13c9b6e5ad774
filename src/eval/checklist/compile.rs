//! Turns a checklist as written into rules, refusing whatever could not test what it seems to.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use regex::RegexBuilder;

use super::rule::{Rule, Test, Wanted};
use super::scope::{Part, Scope};
use super::syntax::{self, Many};
use super::{Assertion, Checklist};
use crate::eval::locate::Segment::{self, Index, Key};
use crate::eval::text::{Phrase, Stance, Terms, Unit};
use crate::project::tree::LooseGlob;

pub struct Fault {
    pub message: String,
    pub help: &'static str,
    pub path: Vec<Segment>,
}

type Result<T> = std::result::Result<T, Fault>;

fn fault<T>(message: impl Into<String>, help: &'static str) -> Result<T> {
    let (message, path) = (message.into(), Vec::new());
    Err(Fault {
        message,
        help,
        path,
    })
}

/// Records that a fault, if there is one, lies under `segments`.
fn under<T>(segments: &[Segment], result: Result<T>) -> Result<T> {
    result.map_err(|mut fault| {
        fault.path.splice(0..0, segments.iter().copied());
        fault
    })
}

fn each<T, U>(
    key: &'static str,
    items: &[T],
    mut f: impl FnMut(&T) -> Result<U>,
) -> Result<Vec<U>> {
    let items = items.iter().enumerate();
    items
        .map(|(at, item)| under(&[Key(key), Index(at)], f(item)))
        .collect()
}

pub fn checklist(file: &syntax::File) -> Result<Checklist> {
    let mut names = Names::default();
    // A term cannot use another term, nor a scope another scope, or each could double the last.
    let plain = Names::default();
    each("terms", &file.terms.0, |(name, text)| {
        define(&mut names.terms, name, plain.phrase(text)?.into())
    })?;
    for (name, part) in [("skill", Part::Skill), ("body", Part::Body)] {
        names
            .scopes
            .insert(name.to_owned(), Scope::new(name, vec![part]));
    }
    let mut scopes = names.scopes.clone();
    each("scopes", &file.scopes.0, |(name, parts)| {
        let scope = Scope::new(name, vec![Part::Named(names.scope(parts)?)]);
        define(&mut scopes, name, scope)
    })?;
    names.scopes = scopes;
    let mut numbers = HashSet::new();
    let mut assertions = each("assertions", &file.assertions, |written| {
        let title = written
            .title
            .as_deref()
            .filter(|title| !title.trim().is_empty());
        let (Some(number), Some(title)) = (written.number, title) else {
            let help = "give each assertion both, so that results can name it";
            return fault("this assertion lacks a `number` or a `title`", help);
        };
        if !numbers.insert(number) {
            let help = "give each assertion a number of its own";
            return under(
                &[Key("number")],
                fault(format!("the number {number} is used twice"), help),
            );
        }
        let rule = names.rule(written, &names.scopes["skill"])?;
        Ok(Assertion {
            number,
            title: title.to_owned(),
            rule,
        })
    })?;
    if assertions.is_empty() {
        return fault(
            "this checklist has no assertions",
            "add one under `assertions`",
        );
    }
    assertions.sort_by_key(|assertion| assertion.number);
    Ok(Checklist { assertions })
}

fn define<T>(names: &mut BTreeMap<String, T>, name: &str, value: T) -> Result<()> {
    match names.insert(name.to_owned(), value) {
        Some(_) => fault(
            format!("`{name}` is already defined"),
            "choose another name",
        ),
        None => Ok(()),
    }
}

#[derive(Default)]
struct Names {
    terms: Terms,
    scopes: BTreeMap<String, Rc<Scope>>,
}

impl Names {
    fn phrase(&self, text: &str) -> Result<Phrase> {
        let help = "a phrase is words, with `a | b` for a choice, `( )` to group, \
                    ` ... ` for a gap and `<name>` for a term";
        Phrase::parse(text, &self.terms).or_else(|message| fault(message, help))
    }

    fn phrases(&self, key: &'static str, texts: &Many<String>) -> Result<Vec<Phrase>> {
        each(key, &texts.0, |text| self.phrase(text))
    }

    fn scope(&self, written: &Many<syntax::Scope>) -> Result<Rc<Scope>> {
        let parts = written.0.iter().map(|scope| self.part(scope));
        let (names, parts): (Vec<String>, _) = parts.collect::<Result<_>>()?;
        Ok(Scope::new(&names.join(" or "), parts))
    }

    /// The part, and what to call it.
    fn part(&self, written: &syntax::Scope) -> Result<(String, Part)> {
        let help = "use `skill`, `body`, a name from `scopes`, or one of \
                    {field: NAME}, {section: PHRASE}, {block: PHRASE} and {file: GLOB}";
        let part = match written {
            syntax::Scope::Part(part) => part,
            syntax::Scope::Named(name) => {
                return match self.scopes.get(name) {
                    Some(scope) => Ok((name.clone(), Part::Named(scope.clone()))),
                    None => fault(format!("unknown scope `{name}`"), help),
                };
            }
        };
        match (
            &part.field,
            &part.file,
            &part.section.0[..],
            &part.block.0[..],
        ) {
            (Some(name), None, [], []) if !name.is_empty() => {
                Ok((format!("field `{name}`"), Part::Field(name.clone())))
            }
            (None, Some(glob), [], []) => match LooseGlob::new(glob) {
                Ok(parsed) => Ok((format!("file `{glob}`"), Part::File(parsed))),
                Err(error) => fault(error.to_string(), "name files such as references/*.md"),
            },
            (None, None, [first, ..], []) => {
                let phrases = self.phrases("section", &part.section)?;
                Ok((format!("section `{first}`"), Part::Section(phrases)))
            }
            (None, None, [], [first, ..]) => {
                let phrases = self.phrases("block", &part.block)?;
                Ok((format!("block `{first}`"), Part::Block(phrases)))
            }
            _ => fault("a scope names exactly one part of a skill", help),
        }
    }

    /// `outer` is the scope that the rule has unless it names its own.
    fn rule(&self, written: &syntax::Rule, outer: &Rc<Scope>) -> Result<Rule> {
        let scope = match written.scope.0[..] {
            [] => outer.clone(),
            _ => under(&[Key("in")], self.scope(&written.scope))?,
        };
        let inner = |rule: &syntax::Rule| match (rule.number, &rule.title) {
            (None, None) => self.rule(rule, &scope),
            _ => fault(
                "only an assertion has a `number` and a `title`",
                "check the indentation",
            ),
        };
        let list = |key, rules: &[syntax::Rule]| match rules {
            [] => under(
                &[Key(key)],
                fault(format!("this `{key}` is empty"), "list rules under it"),
            ),
            _ => each(key, rules, inner),
        };
        let mut rules = Vec::new();
        if let Some(wanted) = written.exists {
            if scope.always_exists() {
                return fault(
                    "`exists` tests nothing here",
                    "say with `in` what must exist",
                );
            }
            rules.push(Rule::Exists(scope.clone(), wanted));
        }
        rules.extend(
            self.test(written, &scope)?
                .map(|test| Rule::Test(test.into())),
        );
        if let Some(all) = &written.all {
            rules.extend(list("all", all)?);
        }
        if let Some(any) = &written.any {
            rules.push(Rule::Any(list("any", any)?));
        }
        if let Some(not) = &written.not {
            rules.push(Rule::Not(under(&[Key("not")], inner(not))?.into()));
        }
        if rules.is_empty() {
            let help = "add `says`, `rules_out`, `mentions`, `regex`, `format`, `max_chars`, \
                        `max_lines`, `repeated_in` or `exists`";
            return fault("this tests nothing", help);
        }
        Ok(Rule::All(rules))
    }

    fn test(&self, written: &syntax::Rule, scope: &Rc<Scope>) -> Result<Option<Test>> {
        let mut wanted = Vec::new();
        for (key, texts, stance) in [
            ("says", &written.says, Stance::Says),
            ("rules_out", &written.rules_out, Stance::RulesOut),
            ("mentions", &written.mentions, Stance::Either),
        ] {
            let phrases = self.phrases(key, texts)?.into_iter().zip(&texts.0);
            wanted.extend(phrases.map(|(phrase, text)| Wanted {
                phrase,
                stance,
                text: text.clone(),
            }));
        }
        let regex = written.regex.as_deref().map(regex).transpose();
        let repeated_in =
            (!written.repeated_in.0.is_empty()).then(|| self.scope(&written.repeated_in));
        let by_words = !wanted.is_empty() || repeated_in.is_some();
        let test = Test {
            scope: scope.clone(),
            unit: written.within.unwrap_or(if by_words {
                Unit::Sentence
            } else {
                Unit::Whole
            }),
            among_first: written.among_first,
            wanted,
            unless: self.phrases("unless", &written.unless)?,
            repeated_in: under(&[Key("repeated_in")], repeated_in.transpose())?,
            regex: under(&[Key("regex")], regex)?,
            format: written.format,
            max_chars: written.max_chars,
            max_lines: written.max_lines,
        };
        let sized = test.max_chars.or(test.max_lines).is_some();
        if test.among_first == Some(0) {
            fault(
                "`among_first: 0` leaves nothing to test",
                "make it 1 or more",
            )
        } else if sized && !by_words && written.scope.0.is_empty() && scope.name == "skill" {
            fault(
                "it is not clear what this limit applies to",
                "add a scope, such as `in: body`",
            )
        } else if by_words || sized || test.regex.is_some() || test.format.is_some() {
            Ok(Some(test))
        } else if written.within.is_some() || test.among_first.is_some() || !test.unless.is_empty()
        {
            let help = "put it beside the `says`, `rules_out` or `mentions` that it is meant for";
            fault(
                "`within`, `among_first` or `unless` alone tests nothing",
                help,
            )
        } else {
            Ok(None)
        }
    }
}

fn regex(pattern: &str) -> Result<regex::Regex> {
    match RegexBuilder::new(pattern).multi_line(true).build() {
        Ok(regex) if regex.is_match("") && regex.is_match("x") && regex.is_match("!") => fault(
            "this regex matches any text, so it tests nothing",
            "make it need a character",
        ),
        Ok(regex) => Ok(regex),
        Err(error) => {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default();
            fault(
                format!("this regex is not valid: {cause}"),
                "see https://docs.rs/regex for the syntax",
            )
        }
    }
}
