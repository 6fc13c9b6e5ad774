//! Whether a command in plain wording is a check, and what is expected of it.
//!
//! A command that tests, lints or builds must pass unless the words beside it say otherwise.
//! Any other needs a whole phrase from the table. What is left is a doubt, and never a guess.

use super::doubt::Doubt;
use super::folder;
use super::mention::{Mention, SetUp, Setting};
use super::phrase::{Output, Status, Wanted, warns};
use crate::brief::command::{Command, Hazard, Nature, Search, Shape};
use crate::brief::vocabulary::phrases::Caution::{
    Condition, Denial, Exception, Failure, Fault, Limit, Quotation, Waiver,
};
use crate::brief::vocabulary::phrases::{FALSE_OFFERS, OFFERS, PASSING, RUN};
use crate::brief::vocabulary::{fold, says, words};
use crate::brief::{Check, Expect};
use crate::text::among;

/// The checks that `mention` asks for: one, or one for each text that it must print.
/// `heading` is the line that introduces its list or code block.
pub fn checks(mention: &Mention, command: &Command, heading: &str) -> Result<Vec<Check>, Doubt> {
    let (own_folder, tail) = folder::opening(&mention.tail).unwrap_or(("", &mention.tail));
    let mut wanted = wanted(mention, tail, heading);
    // In "finds nothing in `src/`", the folder is what is searched.
    let last_folder = folder::opening(wanted.rest).filter(|_| wanted.output.is_none());
    wanted.rest = last_folder.map_or(wanted.rest, |(_, rest)| rest);
    let wording = Wording {
        mention,
        heading,
        wanted: &wanted,
    };
    wording.refuse(command)?;
    let expectations = match command.nature {
        Nature::Suite => vec![wording.of_suite()?],
        Nature::Checker | Nature::Probe => wording.of_probe()?,
        Nature::Search(search) => wording.of_search(search)?,
        Nature::Viewer | Nature::Count => wording.of_viewer(command)?,
        Nature::Task | Nature::Program => wording.of_program()?,
    };
    let dir = (mention.dir.as_deref())
        .or(Some(own_folder).filter(|folder| !folder.is_empty()))
        .or(last_folder.map(|(folder, _)| folder))
        .or(folder::announced(&mention.lead))
        .or(folder::announced(heading))
        .filter(|_| !command.changes_folder || mention.dir.is_some());
    let is_safe = |other: &&String| Command::read(other).hazard.is_none();
    let check = |expect| Check {
        dir: dir.map(|dir| dir.trim_end_matches('/').to_owned()),
        alternatives: mention
            .alternatives
            .iter()
            .filter(is_safe)
            .cloned()
            .collect(),
        ..Check::new(&mention.code, expect)
    };
    Ok(expectations.into_iter().map(check).collect())
}

/// The nearest words that say how the command ends: its own, a later "Expected:", or a line above.
fn wanted<'a>(mention: &'a Mention, tail: &'a str, heading: &'a str) -> Wanted<'a> {
    let own = Wanted::read(tail);
    let comment = Some(&mention.lead).filter(|_| mention.setting == Setting::Block);
    match &mention.expected {
        _ if own.status.is_some() => own,
        Some(expected) => Wanted::read(expected),
        None if own.is_stated() || warns(tail, &[Failure, Denial]) => own,
        None => (comment.and_then(|comment| Wanted::announced(comment)))
            .or_else(|| Wanted::announced(heading))
            .unwrap_or(own),
    }
}

struct Wording<'a> {
    mention: &'a Mention,
    heading: &'a str,
    wanted: &'a Wanted<'a>,
}

impl Wording<'_> {
    fn refuse(&self, command: &Command) -> Result<(), Doubt> {
        let Mention { lead, tail, .. } = self.mention;
        let needs_set_up = match self.mention.set_up {
            SetUp::None => false,
            SetUp::Skipped => !command.is_suite(),
            SetUp::Elsewhere => true,
        };
        // One word such as `test_login` may name anything, and a script that "contains" text is a file.
        let is_a_name = match Shape::of(&self.mention.code) {
            Some(Shape::Name) => self.mention.setting != Setting::Slot,
            Some(Shape::Lone) => says(tail, "contains includes lists"),
            _ => false,
        };
        // "Passes (do not run `x`)" waives only the second command.
        let waives_itself = warns(tail, &[Waiver]) && self.wanted.status.is_none();
        if warns(lead, &[Waiver])
            || warns(self.heading, &[Waiver])
            || waives_itself
            || tail.contains("(optional")
        {
            Err(Doubt::Waived)
        } else if let Some(hazard) = &command.hazard {
            Err(Doubt::Hazard(hazard.clone()))
        } else if needs_set_up {
            Err(Doubt::Hazard(Hazard::NeedsSetUp))
        } else if self.mention.setting == Setting::Aside || is_a_name {
            Err(Doubt::Mentioned)
        } else if self.mention.is_excused || warns(self.wanted.rest, &[Exception]) {
            Err(Doubt::Unclear)
        } else {
            Ok(())
        }
    }

    /// Whether the command is put forward as proof, as in "Tests pass: `npm test`".
    fn is_offered(&self) -> bool {
        let lead = fold(self.mention.lead.trim_end());
        let ends_with = |offer: &str| {
            let before = lead.strip_suffix(offer);
            let is_word = offer.starts_with(|c: char| c.is_ascii_alphabetic());
            before.is_some_and(|before| !is_word || !before.ends_with(char::is_alphabetic))
        };
        let has_offer =
            OFFERS.split(' ').any(ends_with) && !FALSE_OFFERS.iter().copied().any(ends_with);
        let is_set_apart = matches!(self.mention.setting, Setting::Block | Setting::Slot);
        // An id such as "SC-002" or "#3" is no word.
        let is_first = words(&lead).all(|word| word.contains(|c: char| c.is_ascii_digit()));
        (is_set_apart || has_offer || is_first) && !warns(self.heading, &[Quotation])
    }

    /// Whether it is offered, and nothing is said of how it ends.
    fn is_bare(&self) -> bool {
        let is_silent = !self.wanted.is_stated() && words(self.wanted.rest).next().is_none();
        is_silent && self.is_offered()
    }

    fn of_suite(&self) -> Result<Expect, Doubt> {
        let Mention { lead, tail, .. } = self.mention;
        let Wanted {
            status,
            output,
            rest,
        } = self.wanted;
        match status {
            Some(Status::Pass | Status::Clean) => return Ok(Expect::Success),
            Some(Status::NoNewFailures) => return Ok(Expect::NoNewFailures),
            Some(Status::Fail) => return Err(Doubt::Failing),
            None => {}
        }
        // One word, such as `pytest`, may only name the tool.
        let is_only_named = Shape::of(&self.mention.code) == Some(Shape::Lone)
            && self.mention.setting == Setting::Sentence
            && !self.wanted.is_stated()
            && !says(lead, PASSING)
            && !says(lead, RUN)
            && words(lead).chain(words(tail)).next().is_some();
        // "The failing test now passes: `pytest -k tz`".
        let is_mended = words(lead).last().is_some_and(|last| among(PASSING, last));
        if [if is_mended { "" } else { lead }, tail, rest]
            .iter()
            .any(|words| warns(words, &[Failure]))
            || self.heading_fails()
        {
            Err(Doubt::Failing)
        } else if !self.is_offered() || is_only_named || warns(rest, &[Quotation]) {
            Err(Doubt::Mentioned)
        } else if warns(rest, &[Fault, Denial])
            || matches!(output, Some(Output::Number("1" | "2") | Output::Something))
        {
            Err(Doubt::Unclear)
        } else {
            Ok(Expect::Success)
        }
    }

    /// "Run it and watch it fail:". "If it fails, fix it:" asks for a pass.
    fn heading_fails(&self) -> bool {
        warns(self.heading, &[Failure]) && !warns(self.heading, &[Condition])
    }

    /// A probe is written for its exit status, so it is a suite that may also print or fail.
    fn of_probe(&self) -> Result<Vec<Expect>, Doubt> {
        // "Shows the right version" is about the output, which exit 0 does not prove.
        let is_described = self.wanted.output == Some(Output::Something);
        let is_specific =
            self.wanted.status == Some(Status::Fail) || self.printed().is_some() || is_described;
        let is_plain = self.is_bare() && !warns(&self.mention.lead, &[Fault]);
        match is_specific {
            true => self.of_program(),
            false if !self.wanted.is_stated() && !is_plain => Err(Doubt::Unclear),
            false => Ok(vec![self.of_suite()?]),
        }
    }

    fn of_search(&self, search: Search) -> Result<Vec<Expect>, Doubt> {
        let Wanted {
            status,
            output,
            rest,
        } = self.wanted;
        let lead = &self.mention.lead;
        let nothing = match (search.is_quiet, search.counts) {
            (true, _) => Expect::Failure,
            (_, true) => printing("0"),
            _ => Expect::Empty,
        };
        // "No matches in the touched lines" allows some elsewhere.
        let is_unqualified =
            (self.wanted.is_whole() || words(rest).count() <= 1) && !warns(rest, &[Condition]);
        let is_denied = |words: &str| warns(words, &[Denial, Failure, Limit]);
        let expect = match (output, status) {
            _ if warns(rest, &[Limit]) => return Err(Doubt::Unclear),
            (None | Some(Output::Something), None) if self.asks_for_other_text() => {
                return Err(Doubt::Unclear);
            }
            (Some(Output::Nothing), _) | (None, Some(Status::Clean)) if is_unqualified => nothing,
            (Some(Output::Number(count)), None) if search.counts && self.wanted.is_whole() => {
                printing(count)
            }
            (Some(Output::Texts(_)), None | Some(Status::Pass))
                if let Some(texts) = self.printed() =>
            {
                return Ok(texts);
            }
            (Some(Output::Number("0")), _) => return Err(Doubt::Unclear),
            (Some(Output::Texts(texts)), _)
                if texts.iter().any(|text| *text == "0" || is_denied(text)) =>
            {
                return Err(Doubt::Unclear);
            }
            (Some(Output::Number(_) | Output::Something | Output::Texts(_)), None)
                if !is_denied(rest) =>
            {
                Expect::Success
            }
            (_, Some(Status::Pass)) if !is_denied(rest) => Expect::Success,
            (None, Some(Status::Fail)) if self.wanted.is_whole() => Expect::Failure,
            // Only a quiet search is written for its exit status. Others are as often meant to find nothing.
            _ if search.is_quiet
                && self.is_bare()
                && !is_denied(lead)
                && !is_denied(self.heading) =>
            {
                Expect::Success
            }
            _ => return Err(Doubt::Unclear),
        };
        match expect {
            Expect::Success if self.asks_for_several() => Err(Doubt::Unclear),
            expect => Ok(vec![expect]),
        }
    }

    /// "At least 3 matches", which a search that exits 0 on the first does not prove.
    fn asks_for_several(&self) -> bool {
        let said = self.mention.expected.as_ref().unwrap_or(&self.mention.tail);
        words(said).any(|word| word.parse().is_ok_and(|count: u32| count > 1))
    }

    /// Whether its words name text that a search does not look for, so that any match proves too little.
    fn asks_for_other_text(&self) -> bool {
        let mut spans = self.wanted.rest.split('`').skip(1).step_by(2);
        spans.any(|text| !self.mention.code.contains(text))
    }

    /// Its exit status proves nothing, so only its output can be checked.
    fn of_viewer(&self, command: &Command) -> Result<Vec<Expect>, Doubt> {
        let counts = command.nature == Nature::Count;
        // `test -f a && echo PASS || echo FAIL` says itself which answer is the good one.
        let is_good = |answer: &&String| Wanted::read(answer).status == Some(Status::Pass);
        let good_answer = command
            .answers
            .iter()
            .find(is_good)
            .filter(|_| self.is_offered());
        let expect = match (&self.wanted.output, self.wanted.status) {
            _ if !self.wanted.is_whole() || warns(self.wanted.rest, &[Limit, Condition]) => None,
            (Some(Output::Nothing), None | Some(Status::Pass)) => {
                Some(if counts { printing("0") } else { Expect::Empty })
            }
            (Some(Output::Number(number)), None) => Some(printing(number)),
            (None, Some(Status::Clean)) if command.lists_changes => Some(Expect::Empty),
            (None, None | Some(Status::Pass)) => good_answer.map(|answer| printing(answer)),
            _ => return self.printed().ok_or(Doubt::CannotFail),
        };
        expect.map(|expect| vec![expect]).ok_or(Doubt::CannotFail)
    }

    fn of_program(&self) -> Result<Vec<Expect>, Doubt> {
        let Wanted {
            status,
            output,
            rest,
        } = self.wanted;
        let lead = fold(&self.mention.lead);
        let is_conditional = warns(rest, &[Condition, Limit])
            || warns(lead.trim_start_matches("when running"), &[Condition]) && !self.is_offered();
        // "The contract tests pass: `./contract`".
        let is_vouched_for = self.mention.setting == Setting::Slot
            || (self.is_offered()
                && says(&lead, PASSING)
                && !warns(&lead, &[Failure, Fault, Denial]));
        // In "`old words` → `new words`", neither is a command.
        let is_rewording = Shape::of(&self.mention.code) == Some(Shape::Unknown)
            && self.mention.setting == Setting::Sentence
            && !self.mention.code.contains(['-', '/'])
            && self.mention.tail.trim_start().starts_with(['→', '-', '=']);
        let expect = match (status, output) {
            _ if is_rewording && status.is_none() => return Err(Doubt::Mentioned),
            _ if is_conditional || !self.wanted.is_whole() => return Err(Doubt::Unclear),
            (Some(Status::Fail), _) => Expect::Failure,
            _ if warns(rest, &[Failure, Fault]) => return Err(Doubt::Unclear),
            _ if let Some(texts) = self.printed() => return Ok(texts),
            (Some(Status::NoNewFailures), _) => Expect::NoNewFailures,
            (None | Some(Status::Pass), Some(Output::Nothing)) => Expect::Empty,
            (Some(Status::Pass | Status::Clean), _) => Expect::Success,
            (None, None) if is_vouched_for && words(rest).next().is_none() => Expect::Success,
            _ => return Err(Doubt::Unclear),
        };
        Ok(vec![expect])
    }

    /// The texts that it must print, if they are whole and none is a sample such as `Saved <n> rows`.
    fn printed(&self) -> Option<Vec<Expect>> {
        let is_shown = self.mention.setting == Setting::Block && self.mention.tail.contains('→');
        let texts = match self.wanted.output.as_ref()? {
            Output::Texts(texts) => texts.clone(),
            Output::Word(word)
                if is_shown || among("true false", word) || self.mention.code.contains(word) =>
            {
                vec![*word]
            }
            _ => return None,
        };
        let is_sample = |text: &&str| {
            text.is_empty()
                || ["...", "…", "<", "*", "\\n"]
                    .iter()
                    .any(|gap| text.contains(gap))
        };
        // `ls` prints each name on a line of its own.
        let is_a_listing =
            self.mention.code.starts_with("ls ") && texts.iter().any(|text| text.contains(' '));
        let is_exact = !is_a_listing && self.wanted.is_whole() && !texts.iter().any(is_sample);
        is_exact.then(|| texts.into_iter().map(printing).collect())
    }
}

fn printing(text: &str) -> Expect {
    let text = text.to_owned();
    Expect::Output { text }
}
