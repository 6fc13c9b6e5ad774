//! What the words after a command say about its result.

use super::tokens::{Kind, Token, significant};
use crate::brief::command::{Role, Shape};
use crate::brief::vocabulary::outcomes::{CEASES, EARLIER, PASSES};
use crate::brief::vocabulary::wordings::{AT_PRESENT, Cue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    /// Something fails, but perhaps not this command, or not always.
    Unclear,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict<'a> {
    /// The first thing said about how it ends.
    pub status: Option<Status>,
    /// Whether the status is an exit code above 1.
    pub names_code: bool,
    pub is_empty: bool,
    pub literals: Vec<&'a str>,
    /// Whether something is said of the output that is no literal.
    pub describes_output: bool,
    /// Whether there is a figure, which an exit status does not prove.
    pub has_figure: bool,
    /// `Bound` or `AtMost`, if a figure is one.
    pub bound: Option<Cue>,
    pub has_other_words: bool,
    /// Whether a further demand follows: "passes and looks right".
    pub adds_demand: bool,
    /// Whether it allows some matches and not others.
    pub has_exception: bool,
}

impl<'a> Verdict<'a> {
    /// Words in brackets are an aside, unless there is no verdict outside them.
    pub fn read(tokens: &[Token<'a>], role: Role, code: &str) -> Self {
        let mut depth = 0_usize;
        let is_outside = |token: &&Token| {
            depth += usize::from(token.kind == Kind::Open);
            let is_outside = depth == 0;
            depth = depth.saturating_sub((token.kind == Kind::Close).into());
            is_outside
        };
        let outside: Vec<Token> = tokens.iter().filter(is_outside).copied().collect();
        let plain = Scanner::scan(&outside, role, code);
        if outside.len() == tokens.len() {
            return plain;
        }
        let whole = Scanner::scan(tokens, role, code);
        let adds_output = plain.status == Some(Status::Success) && whole.is_empty && role.lists();
        // "Imports the helper (not a copy)" does not say that a search finds nothing.
        let says_nothing = |token: &Token| token.is(Cue::Nothing) || token.is(Cue::NoOutput);
        let is_stray = plain.has_other_words && whole.is_empty && !tokens.iter().any(says_nothing);
        if !is_stray && ((!plain.is_stated() && whole.is_stated()) || adds_output) {
            return whole;
        }
        Self {
            has_figure: whole.has_figure,
            ..plain
        }
    }

    pub fn success() -> Self {
        Self {
            status: Some(Status::Success),
            ..Self::default()
        }
    }

    pub fn is_stated(&self) -> bool {
        self.status.is_some() || self.is_empty || !self.literals.is_empty()
    }
}

/// Reads from the left, one clause at a time.
struct Scanner<'a, 'c> {
    verdict: Verdict<'a>,
    role: Role,
    code: &'c str,
    /// Whether the command is still the subject: no other word has come since the clause began.
    is_subject: bool,
    is_negated: bool,
    /// Whether a "not" has come in this clause, which may reach past the next word: "not always".
    follows_not: bool,
    follows_and: bool,
    /// The cue before a literal, if a literal could stand here.
    announced: Option<Cue>,
}

impl<'a, 'c> Scanner<'a, 'c> {
    fn scan(mut tokens: &[Token<'a>], role: Role, code: &'c str) -> Verdict<'a> {
        let mut scanner = Self {
            verdict: Verdict::default(),
            role,
            code,
            is_subject: true,
            is_negated: false,
            follows_not: false,
            follows_and: false,
            announced: None,
        };
        while let Some((token, rest)) = tokens.split_first() {
            tokens = scanner.token(token, rest);
        }
        scanner.new_clause(None);
        scanner.verdict
    }

    /// Returns the tokens that are still to be read.
    fn token<'t>(&mut self, token: &Token<'a>, rest: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let next = rest.first();
        if self.announced.is_some() && !self.is_negated && self.is_echoed(token) {
            self.verdict.literals.push(token.text);
            return rest;
        }
        match token.kind {
            Kind::Cue(Cue::Exit) => return self.exit(rest),
            Kind::Cue(cue) => self.cue(cue, token, rest),
            Kind::Code(_) | Kind::Quote => self.literal(token.text, next),
            Kind::Number => self.number(token.text, rest),
            Kind::Word if token.is_among(AT_PRESENT) => {}
            Kind::Word if token.is_among(CEASES) && next.is_some_and(|next| next.is(Cue::Fail)) => {
                self.is_negated = true
            }
            Kind::Word if token.says("but") && self.follows_not => self.new_clause(None),
            Kind::Word if is_value(token.text) && next.is_none_or(Token::ends_sentence) => {
                self.literal(token.text, None)
            }
            Kind::Word => {
                self.verdict.has_figure |= token.text.starts_with(|c: char| c.is_ascii_digit());
                self.other_word();
            }
            Kind::Break if self.announced.is_some() && self.verdict.literals.is_empty() => {}
            Kind::Comma if !self.verdict.literals.is_empty() => {}
            Kind::Open if self.announced.is_some() && self.verdict.literals.is_empty() => {}
            Kind::Comma | Kind::Stop | Kind::Break | Kind::Open | Kind::Close => {
                self.new_clause(None)
            }
            Kind::Colon | Kind::Block(_) => {}
        }
        rest
    }

    fn cue(&mut self, cue: Cue, token: &Token, rest: &[Token<'a>]) {
        let qualifies_a_noun = rest.first().is_some_and(|next| next.kind == Kind::Word);
        let has_own_verb = significant(rest).is_some_and(|(next, _)| {
            next.kind == Kind::Word || next.cue().is_some_and(|cue| cue != Cue::Prints)
        });
        let lists = self.role.lists();
        match cue {
            Cue::Pass if lists && token.says("clean") => self.verdict.is_empty = true,
            Cue::Pass if self.is_negated && self.is_subject => self.failure(rest),
            Cue::Pass | Cue::NoErrors => self.conclude(Status::Success),
            Cue::Fail
                if self.is_negated && rest.first().is_some_and(|next| next.says("silently")) =>
            {
                self.conclude(Status::Unclear)
            }
            Cue::Fail if self.is_negated => self.conclude(Status::Success),
            Cue::Fail if qualifies_a_noun && (token.says("failing") || token.says("failure")) => {
                self.other_word()
            }
            Cue::NonZero if lists && self.announced.is_some() => {
                self.verdict.bound = Some(Cue::Bound)
            }
            Cue::NonZero if self.is_negated => self.conclude(Status::Success),
            Cue::Fail | Cue::NonZero => self.failure(rest),
            Cue::NoOutput | Cue::Nothing if self.is_negated && lists => {
                self.conclude(Status::Success)
            }
            Cue::NoOutput | Cue::Nothing if self.is_negated => self.verdict.describes_output = true,
            Cue::Found | Cue::Exists if lists && self.is_negated => {
                self.verdict.is_empty |= !self.verdict.is_stated()
            }
            Cue::Found | Cue::Exists if lists => self.conclude(Status::Success),
            Cue::Except => self.verdict.has_exception = true,
            Cue::NoOutput => self.verdict.is_empty |= self.verdict.literals.is_empty(),
            Cue::Gone if lists && self.is_negated => self.conclude(Status::Unclear),
            // "Shows the commits, and nothing is pushed."
            Cue::Nothing | Cue::Gone if self.verdict.describes_output && self.follows_and => {
                self.other_word()
            }
            Cue::Nothing | Cue::Gone if lists => {
                self.verdict.is_empty |= self.is_subject || !self.verdict.is_stated()
            }
            // "Reports no changes" is a way to pass, and is usually said in a line of output.
            Cue::Nothing if token.text.contains(' ') => self.conclude(Status::Success),
            // "Passes, and nothing is skipped."
            Cue::Nothing if self.announced.is_none() && has_own_verb => self.other_word(),
            Cue::Nothing if self.is_subject && !qualifies_a_noun => self.verdict.is_empty = true,
            Cue::Not | Cue::Forbid => {
                self.is_negated = true;
                self.follows_not |= !token.denies_a_noun();
            }
            // "Passes, including `test_a`" speaks of the suite, and not of its output.
            Cue::Holds if self.verdict.status.is_some() && self.announced.is_none() => {
                self.other_word()
            }
            Cue::Prints | Cue::Returns | Cue::Holds
                if self.is_subject || self.announced.is_some() =>
            {
                self.announced = Some(cue);
            }
            Cue::Expected => self.new_clause(Some(cue)),
            Cue::And => {
                self.new_clause(self.announced.filter(|_| !self.verdict.literals.is_empty()));
                self.follows_and = true;
            }
            Cue::Or if !self.verdict.literals.is_empty() => {
                self.verdict.literals.clear();
                self.other_word();
            }
            Cue::Bound | Cue::AtMost => {
                self.verdict.bound = Some(cue);
                self.verdict.has_figure |= !lists;
                self.announced = None;
            }
            // "Expect `a` to build" names a thing, and not what is printed.
            Cue::Filler if token.says("to") && self.announced == Some(Cue::Expected) => {
                self.verdict.literals.clear()
            }
            Cue::Filler | Cue::By | Cue::Run => {}
            _ => self.other_word(),
        }
    }

    fn new_clause(&mut self, announced: Option<Cue>) {
        self.verdict.is_empty |= self.finds_none();
        (self.is_subject, self.is_negated, self.follows_and) = (true, false, false);
        (self.follows_not, self.announced) = (false, announced);
    }

    /// "Finds no references", "returns none".
    fn finds_none(&self) -> bool {
        let is_search = self.role.lists() && self.role != Role::Viewer;
        is_search && self.is_negated && self.is_subject && !self.verdict.is_stated()
    }

    fn other_word(&mut self) {
        self.verdict.adds_demand |= self.follows_and;
        if self.finds_none() {
            self.verdict.is_empty = true;
        } else if self.verdict.literals.is_empty() && !self.verdict.is_empty {
            self.verdict.describes_output |= self.announced.is_some();
            self.verdict.has_other_words = true;
        }
        // The word uses a negation up, except in what a search finds: "no stale matches".
        self.is_negated &= self.role.lists();
        (self.is_subject, self.announced) = (false, None);
    }

    fn conclude(&mut self, status: Status) {
        let is_in_doubt = self.follows_not && !self.is_negated;
        let status = if is_in_doubt { Status::Unclear } else { status };
        self.verdict.status.get_or_insert(status);
        (self.is_negated, self.follows_not, self.announced) = (false, false, None);
    }

    fn failure(&mut self, rest: &[Token]) {
        let sentence = rest.split(Token::ends_sentence).next().unwrap_or_default();
        let is_earlier = sentence.iter().any(|word| word.is_among(EARLIER));
        let is_suite = self.role == Role::Suite;
        let lasts_until = |word: &Token| word.is(Cue::If) && !word.says("if");
        let status = match sentence.iter().any(|word| word.is_among(PASSES)) {
            // "Fails before the fix and passes after it."
            true if is_earlier => Status::Success,
            _ if is_suite && sentence.iter().any(lasts_until) => Status::Success,
            // It may be said of what the tests try.
            _ if is_suite && !self.is_subject => return self.other_word(),
            false if self.is_subject => Status::Failure,
            _ => Status::Unclear,
        };
        self.conclude(status);
    }

    fn exit<'t>(&mut self, rest: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let is_between = |token: &Token| {
            token.is_slight()
                || token.is(Cue::Exit)
                || token.is(Cue::Returns)
                || token.says("status")
        };
        let at = rest
            .iter()
            .position(|token| !is_between(token))
            .unwrap_or(rest.len());
        let Some((token, after)) = rest[at..].split_first() else {
            return rest;
        };
        let code = if token.says("zero") {
            Some(0)
        } else {
            token.text.parse::<u8>().ok()
        };
        self.is_subject = true;
        match code {
            // "Must not exit 139" allows other failures.
            Some(2..) if self.is_negated => self.conclude(Status::Unclear),
            Some(code) if (code == 0) != self.is_negated => {
                self.conclude(Status::Success);
                // "Exit 0, `1 passed`" goes on to the output.
                if let [comma, shown, end @ ..] = after
                    && comma.kind == Kind::Comma
                    && (shown.is_code() || shown.kind == Kind::Quote)
                    && end.first().is_none_or(Token::ends_sentence)
                {
                    self.announced = Some(Cue::Prints);
                    return &after[1..];
                }
            }
            Some(code) => {
                self.verdict.names_code |= code > 1 && self.verdict.status.is_none();
                self.failure(after);
            }
            // "Exit code is not 0".
            None if token.is(Cue::Not)
                && significant(after).is_some_and(|(next, _)| next.text == "0") =>
            {
                self.failure(after);
                return &after[1..];
            }
            None => return rest,
        }
        after
    }

    fn literal(&mut self, text: &'a str, next: Option<&Token>) {
        let is_conditional = next
            .and_then(Token::cue)
            .is_some_and(|cue| matches!(cue, Cue::If | Cue::When));
        if self.announced.is_some() && self.is_negated && !self.role.lists() {
            self.conclude(Status::Unclear);
        } else if self.announced.is_some() && text.is_empty() {
            self.verdict.is_empty = true;
        } else if self.announced.is_none()
            || self.is_negated
            || is_conditional
            || !may_be_printed(text, self.role, self.code)
        {
            // In "`a -x`, `b` pass", `b` may be a command that was not recognised.
            self.verdict.adds_demand |= self.is_subject && !self.verdict.is_stated();
            self.other_word();
        } else {
            self.verdict.literals.push(text);
        }
    }

    fn number(&mut self, text: &'a str, rest: &[Token<'a>]) {
        let next = rest.first();
        let counts = matches!(self.role, Role::Count | Role::SearchCount);
        let is_bounded = self.verdict.bound.is_some()
            || next
                .and_then(Token::cue)
                .is_some_and(|cue| matches!(cue, Cue::Bound | Cue::AtMost | Cue::Or));
        let is_alone = next.is_none_or(|next| {
            !matches!(
                next.kind,
                Kind::Word | Kind::Cue(Cue::Pass | Cue::Fail | Cue::Found)
            )
        });
        let may_be_status = matches!(self.announced, Some(Cue::Returns | Cue::Expected))
            && matches!(text, "0" | "1" | "2");
        if counts && !is_bounded && self.is_subject {
            self.verdict.literals.push(text);
        } else if self.announced.is_none() || is_bounded || !is_alone {
            self.verdict.has_figure |=
                text != "0" && !(text == "1" && is_bounded && self.role.lists());
            self.is_negated |= text == "0" && !is_bounded;
            self.announced = None;
        } else if may_be_status
            && self.role != Role::Viewer
            && (self.announced == Some(Cue::Returns) || self.role != Role::Other)
        {
            let is_plain = text == "0" && !self.role.lists() && !self.is_negated;
            self.conclude(if is_plain {
                Status::Success
            } else {
                Status::Unclear
            });
        } else {
            self.literal(text, next);
        }
    }

    /// Whether the command itself prints this word, as in `… && echo OK`.
    fn is_echoed(&self, token: &Token) -> bool {
        let printers = ["echo ", "print(", "log("].iter();
        let mut printed = printers.flat_map(|printer| self.code.split(printer).skip(1));
        matches!(
            token.kind,
            Kind::Word
                | Kind::Cue(
                    Cue::Pass | Cue::Fail | Cue::Not | Cue::Exists | Cue::Gone | Cue::Found
                )
        ) && printed.any(|text| {
            let rest = text
                .trim_start_matches(['"', '\''])
                .strip_prefix(token.text);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        })
    }
}

/// `true`, `v1.2.0` or `3ms`, which can be a literal with no quotes around it.
fn is_value(word: &str) -> bool {
    let is_figure = (word.trim_start_matches('v')).starts_with(|c: char| c.is_ascii_digit());
    matches!(word, "true" | "false" | "True" | "False") || (is_figure && !word.contains('/'))
}

/// Whether `code` could print this text just as it stands.
fn may_be_printed(text: &str, role: Role, code: &str) -> bool {
    let has_gap = text.contains("...")
        || text.contains('…')
        || (text.contains('<') && text.ends_with('>') && !text.contains("</"));
    // What a suite builds or runs is not its output.
    let is_its_work = role == Role::Suite
        && (text.contains('/') && !text.contains(' ') || Shape::of(text) == Some(Shape::Known));
    let is_status = text.len() == 3
        && text.parse::<u16>().is_ok()
        && code.contains("curl")
        && !code.contains("http_code");
    // Each name has a line of its own.
    let is_listing = code.starts_with("ls ") && text.contains(' ');
    !(has_gap || is_its_work || is_status || is_listing)
}
