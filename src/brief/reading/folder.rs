//! The folder in which the words around a command say to run it.

use super::tokens::{Kind, Token, significant};
use crate::brief::command::Role;
use crate::brief::vocabulary::wordings::{Cue, NOT_FOLDERS};

/// The folder in "From `api/`, run …" or "… run in `api/`:".
pub fn before<'a>(topic: &[Token<'a>]) -> Option<&'a str> {
    (0..topic.len()).rev().find_map(|at| {
        let opener = topic[..at]
            .iter()
            .rev()
            .find(|token| !token.is(Cue::Filler));
        let opens = opener.is_none_or(|token| {
            token.ends_sentence() || token.is(Cue::Run) || token.kind == Kind::Open
        });
        named(&topic[at..]).filter(|_| opens)
    })
}

/// The folder in "… from `api/` passes" or "… passes in `api/`".
pub fn after<'a>(tail: &[Token<'a>], role: Role) -> Option<&'a str> {
    // A search "in `src/`" names what is searched.
    let is_passed_over = |token: &Token| {
        matches!(
            token.kind,
            Kind::Open | Kind::Comma | Kind::Cue(Cue::Run | Cue::Filler | Cue::When)
        ) || (!role.lists() && matches!(token.cue(), Some(Cue::Pass | Cue::NoErrors | Cue::By)))
    };
    named(&tail[tail.iter().position(|token| !is_passed_over(token))?..])
}

/// The folder that "in …" at the start of `tokens` names.
fn named<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let (preposition, rest) = tokens
        .split_first()
        .filter(|(first, _)| first.is(Cue::In))?;
    let (mut name, mut rest) = significant(rest)?;
    let mut is_called_one = name.is(Cue::Folder);
    if is_called_one {
        (name, rest) = significant(rest)?;
    }
    is_called_one |= rest.first().is_some_and(|next| next.is(Cue::Folder));
    let is_followed_by_noun = rest.first().is_some_and(|next| next.kind == Kind::Word);
    let text = name.text;
    let has_extension = text
        .rsplit('/')
        .next()?
        .get(1..)
        .is_some_and(|name| name.contains('.'));
    let is_path = !has_extension && !text.contains(['<', '{', '*', '$', ':', '(']);
    let is_folder = match name.kind {
        Kind::Code(_) | Kind::Quote => {
            let is_plain_name =
                text.chars().all(|c| c.is_lowercase() || c == '-') && !is_followed_by_noun;
            is_called_one
                || text.contains('/')
                || (is_plain_name && (preposition.says("from") || !NOT_FOLDERS.has(text)))
        }
        Kind::Word => {
            (is_called_one || text.contains('/') && text.starts_with(char::is_lowercase))
                && !NOT_FOLDERS.has(text)
        }
        _ => false,
    };
    (is_path && is_folder && !text.is_empty()).then_some(text)
}
