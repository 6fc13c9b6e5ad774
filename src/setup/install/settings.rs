//! A host's JSON settings file, edited so that everything but our own hooks stays as it is.
//!
//! All hosts share one shape: `{"hooks": {EVENT: [{"matcher": …, "hooks": [HANDLER]}]}}`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use crate::setup::call::Call;
use crate::setup::hosts::{Handler, Setup, Subscription};

const BOM: &str = "\u{feff}";

pub struct Settings<'a> {
    setup: &'a dyn Setup,
    path: PathBuf,
    bom: &'static str,
    root: CstRootNode,
}

/// An entry that runs `goal-hook` for this host.
pub struct Entry {
    pub subscription: &'static Subscription,
    pub program: String,
    pub handler: Handler,
    pub matcher: Option<String>,
    /// The index of its group under the event, and its own within the group.
    pub position: (usize, usize),
    group: CstObject,
    node: CstObject,
}

impl Entry {
    /// Takes it out, with its group if that leaves the group empty.
    fn remove(self) {
        self.node.remove();
        if is_empty(self.group.array_value("hooks")) {
            self.group.remove();
        }
    }
}

impl<'a> Settings<'a> {
    /// Accepts only what the host does: editing a file that it ignores would hide the real fault.
    pub fn parse(setup: &'a dyn Setup, path: &Path, text: &str) -> Result<Self> {
        let options = ParseOptions {
            allow_comments: setup.allows_comments(),
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let root = CstRootNode::parse(&text[bom.len()..], &options)
            .map_err(|error| anyhow!("{} is not valid JSON: {error}", path.display()))?;
        let path = path.to_owned();
        Ok(Self {
            setup,
            path,
            bom,
            root,
        })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.bom, self.root)
    }

    /// Whether a byte order mark keeps the host from reading the file.
    pub fn has_harmful_bom(&self) -> bool {
        !self.bom.is_empty() && !self.setup.allows_bom()
    }

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    pub fn entries(&self) -> Vec<Entry> {
        let subscriptions = self.setup.subscriptions().iter();
        subscriptions.flat_map(|to| self.entries_for(to)).collect()
    }

    fn entries_for(&self, subscription: &'static Subscription) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (group_index, group) in objects(self.groups(subscription)) {
            let matcher = group.get("matcher").and_then(|key| key.to_serde_value());
            for (index, node) in objects(group.array_value("hooks")) {
                if let Some(value) = node.to_serde_value()
                    && let Ok(handler) = serde_json::from_value::<Handler>(value)
                    && let Some(program) = handler.hook_program(self.setup.host())
                {
                    entries.push(Entry {
                        subscription,
                        program,
                        handler,
                        matcher: matcher.as_ref().and_then(Value::as_str).map(Into::into),
                        position: (group_index, index),
                        group: group.clone(),
                        node,
                    });
                }
            }
        }
        entries
    }

    fn groups(&self, subscription: &Subscription) -> Option<CstArray> {
        let events = self.root.object_value()?.object_value("hooks")?;
        events.array_value(subscription.event)
    }

    /// Whether install wrote this entry. A command that the user built around `goal-hook` is theirs.
    fn is_ours(&self, entry: &Entry) -> bool {
        let lines = self.call(&entry.program, entry.subscription).known_lines();
        lines.into_iter().any(|line| {
            let written = self.setup.handler(&entry.program, line);
            (&written.command, &written.args) == (&entry.handler.command, &entry.handler.args)
        })
    }

    fn call<'b>(&self, program: &'b str, subscription: &'b Subscription) -> Call<'b> {
        let host = self.setup.host();
        Call {
            program,
            host,
            subscription,
        }
    }

    pub fn has_our_hooks(&self) -> bool {
        self.entries().iter().any(|entry| self.is_ours(entry))
    }

    /// Makes every subscription run `program`. New entries go last and old ones keep their place,
    /// because Codex knows a trusted hook by its position.
    pub fn add_hooks(&mut self, program: &str) -> Result<()> {
        if self.has_harmful_bom() {
            self.bom = "";
        }
        for subscription in self.setup.subscriptions() {
            let line = self.call(program, subscription).line();
            let handler = self.setup.handler(program, line);
            let entries = self.entries_for(subscription);
            let mut ours = entries.into_iter().find(|entry| self.is_ours(entry));
            // The matcher belongs to the group, which the user's own hooks may share.
            if let Some(stale) =
                ours.take_if(|ours| ours.matcher.as_deref() != subscription.matcher)
            {
                stale.remove();
            }
            match ours {
                Some(entry) if entry.handler == handler => {}
                Some(entry) => drop(entry.node.replace_with(handler_value(handler))),
                None => {
                    let matcher = subscription.matcher.map(|tools| ("matcher", tools.into()));
                    let handlers = CstInputValue::Array(vec![handler_value(handler)]);
                    let group = object([matcher, Some(("hooks", handlers))]);
                    self.groups_or_create(subscription.event)?.append(group);
                }
            }
        }
        Ok(())
    }

    fn groups_or_create(&self, event: &str) -> Result<CstArray> {
        let wrong = |what: &str| anyhow!("in {}, {what}", self.path.display());
        let top = self.root.object_value_or_create();
        let top = top.ok_or_else(|| wrong("the top level is not an object"))?;
        self.refuse_repeated(&top, "hooks")?;
        let events = top.object_value_or_create("hooks");
        let events = events.ok_or_else(|| wrong("\"hooks\" is not an object"))?;
        self.refuse_repeated(&events, event)?;
        let groups = events.array_value_or_create(event);
        groups.ok_or_else(|| wrong(&format!("\"{event}\" is not a list")))
    }

    /// We would edit the first copy of a key, and the host would read the last.
    fn refuse_repeated(&self, object: &CstObject, key: &str) -> Result<()> {
        let keys = object.properties().into_iter();
        let copies = keys.filter(|found| found.decoded_name().as_deref() == Some(key));
        if copies.count() > 1 {
            bail!("in {}, \"{key}\" appears twice", self.path.display());
        }
        Ok(())
    }

    /// Takes out our entries, and whatever that leaves empty.
    pub fn remove_hooks(&self) {
        for entry in self.entries() {
            if !self.is_ours(&entry) {
                continue;
            }
            let subscription = entry.subscription;
            entry.remove();
            if is_empty(self.groups(subscription)) {
                self.remove_event(subscription.event);
            }
        }
    }

    fn remove_event(&self, event: &str) -> Option<()> {
        let hooks = self.root.object_value()?.get("hooks")?;
        let events = hooks.object_value()?;
        events.get(event)?.remove();
        events.properties().is_empty().then(|| hooks.remove())
    }

    /// Whether removing ours would move another hook up its list.
    pub fn has_hooks_after_ours(&self) -> bool {
        let mut ours = self.entries().into_iter().filter(|one| self.is_ours(one));
        ours.any(|entry| {
            let (group, index) = entry.position;
            objects(self.groups(entry.subscription)).any(|(other, _)| other > group)
                || objects(entry.group.array_value("hooks")).any(|(other, _)| other > index)
        })
    }
}

fn is_empty(list: Option<CstArray>) -> bool {
    list.is_some_and(|list| list.elements().is_empty())
}

/// The objects in a list, each with its index.
fn objects(list: Option<CstArray>) -> impl Iterator<Item = (usize, CstObject)> {
    let elements = list.into_iter().flat_map(|list| list.elements());
    elements
        .enumerate()
        .filter_map(|(index, node)| Some((index, node.as_object()?)))
}

fn object<const N: usize>(fields: [Option<(&str, CstInputValue)>; N]) -> CstInputValue {
    let present = fields.into_iter().flatten();
    CstInputValue::Object(present.map(|(key, value)| (key.into(), value)).collect())
}

fn handler_value(handler: Handler) -> CstInputValue {
    object([
        handler.name.map(|name| ("name", name.into())),
        Some(("type", "command".into())),
        Some(("command", handler.command.into())),
        (!handler.args.is_empty()).then(|| ("args", handler.args.into())),
        handler.timeout.map(|timeout| ("timeout", timeout.into())),
    ])
}
