//! The one form with a single reading: "Check: `A` or `B` in `dir` must pass".

use super::tokens::{Kind, Token};
use crate::brief::{Check, Expect};
use crate::text::{meant, one_line};

pub struct Explicit<'a> {
    pub alternatives: Vec<&'a str>,
    pub dir: Option<&'a str>,
    pub expect: Expect,
    /// How many tokens it takes, from the command on.
    pub length: usize,
}

/// The form whose command is the token at `at`, if all of it is there.
pub fn read<'a>(tokens: &[Token<'a>], at: usize) -> Option<Explicit<'a>> {
    is_labelled(&tokens[..at]).then_some(())?;
    let (mut alternatives, mut dir) = (Vec::new(), None);
    let mut rest = &tokens[at + 1..];
    while let [word, code, after @ ..] = rest
        && code.is_code()
    {
        match dir {
            None if word.says("or") => alternatives.push(code.text),
            None if word.says("in") => dir = Some(code.text),
            _ => return None,
        }
        rest = after;
    }
    let (expect, after) = match rest.split_first().filter(|(must, _)| must.says("must"))?.1 {
        [verb, after @ ..] if verb.says("pass") => (Expect::Success, after),
        // Read as plain wording, a slip here would ask for the opposite.
        [verb, after @ ..] if meant(&verb.text.to_lowercase(), ["fail"]).is_some() => {
            (Expect::Failure, after)
        }
        [not, verb, after @ ..] if not.says("not") && verb.says("pass") => (Expect::Failure, after),
        [have, no, new, failures, after @ ..]
            if have.says("have")
                && no.says("no")
                && new.says("new")
                && failures.says("failures") =>
        {
            (Expect::NoNewFailures, after)
        }
        [verb, what, after @ ..] if verb.says("print") && what.says("nothing") => {
            (Expect::Empty, after)
        }
        [verb, what, after @ ..] if verb.says("print") && is_literal(what) => {
            let text = what.text.to_owned();
            (Expect::Output { text }, after)
        }
        _ => return None,
    };
    after
        .first()
        .is_none_or(Token::ends_sentence)
        .then(|| Explicit {
            alternatives,
            dir,
            expect,
            length: tokens.len() - at - after.len(),
        })
}

/// Whether the words before a command end with the form's `Check:`.
fn is_labelled(before: &[Token]) -> bool {
    let [before @ .., check, colon] = before else {
        return false;
    };
    // "Type check: …" is a label like any other.
    let starts_sentence = before
        .last()
        .is_none_or(|last| last.ends_sentence() || matches!(last.kind, Kind::Colon | Kind::Close));
    check.says("check") && colon.text == ":" && starts_sentence
}

/// Whether the words around a command begin as the form does, however they end.
pub fn is_attempted(before: &[Token], after: &[Token]) -> bool {
    is_labelled(before) && after.first().is_some_and(Token::is_duty)
}

/// Text in backticks, or a bare number.
fn is_literal(token: &Token) -> bool {
    !token.text.is_empty()
        && (token.is_code() || token.text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The whole sentence, on one line, that asks for this check.
pub fn write(command: &str, expect: &Expect) -> String {
    let check = Check::new(one_line(command, 200), expect.clone());
    format!("Check: {}.", check.explicit_form())
}
