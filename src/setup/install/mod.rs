//! Puts the hooks and the skill into a host's settings, and takes them out again.
//!
//! A [`Plan`] works out every change before it makes any. `settings` edits one file's text, and
//! `undo` remembers the little that uninstall cannot tell from the files themselves.

pub mod files;
pub mod script;
pub mod settings;
mod skill;
mod undo;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::goal::Home;
use crate::host::Host;
use crate::os::write::create_private_folder;
use crate::setup::hosts::{self, HOOK_PROGRAM};
use crate::setup::{Places, Scope, programs};
use files::{Changes, real};
use settings::Settings;
use undo::{Layout, Undo};

pub struct Plan<'a> {
    places: &'a Places,
    scope: Scope,
    pub changes: Changes,
    undo: Undo,
    undo_path: PathBuf,
    /// Paths whose folders may be left empty.
    removed: Vec<PathBuf>,
}

#[derive(Serialize)]
pub struct Report {
    pub host: Host,
    pub hooks: Part,
    pub skill: Part,
    /// What is left for the user to do.
    pub next: Vec<String>,
}

#[derive(Serialize)]
pub struct Part {
    pub path: PathBuf,
    #[serde(flatten)]
    pub outcome: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Fate {
    Installed,
    UpToDate,
    Removed,
    Absent,
    /// Another host still uses it.
    Shared {
        with: Host,
    },
    /// The user wrote or edited it, so it is left alone.
    Foreign,
}

impl<'a> Plan<'a> {
    pub fn new(places: &'a Places, scope: Scope) -> Result<Self> {
        let state = std::path::absolute(Home::find()?.0)?;
        let undo_path = real(&state.join("install.json"));
        Ok(Self {
            places,
            scope,
            changes: Changes::default(),
            undo: Undo::parse(&undo_path, files::read(&undo_path)?.as_deref())?,
            undo_path,
            removed: Vec::new(),
        })
    }

    pub fn install(&mut self, host: Host) -> Result<Report> {
        let hooks = self.add_hooks(host).map_err(nothing_changed)?;
        let skill = self.add_skill(host)?;
        let approvals = hosts::of(host).approvals(self.scope).iter();
        let mut next: Vec<String> = approvals.map(|&step| step.into()).collect();
        if hooks.outcome == Fate::Foreign {
            next.push("To get goalify's plugin, move that file away and install again.".into());
        }
        if skill.outcome == Fate::Foreign {
            next.push("To get goalify's skill, move that folder away and install again.".into());
        }
        Ok(Report {
            host,
            hooks,
            skill,
            next,
        })
    }

    /// Every host's hooks go first, since a skill stays while a host that reads it has ours.
    pub fn uninstall(&mut self, hosts: &[Host]) -> Result<Vec<Report>> {
        let mut unhooked = Vec::new();
        for &host in hosts {
            let is_installed = self
                .is_installed(host, self.scope)
                .map_err(nothing_changed)?;
            let next = match hosts::of(host).after_hooks_moved() {
                _ if !is_installed => self.installed_elsewhere(host),
                Some(step) if self.settings(host)?.has_hooks_after_ours() => Some(step),
                _ => None,
            };
            unhooked.push((host, self.remove_hooks(host)?, next));
        }
        let report = |(host, hooks, next): (Host, Part, Option<&str>)| {
            Ok(Report {
                host,
                hooks,
                skill: self.remove_skill(host)?,
                next: next.into_iter().map(Into::into).collect(),
            })
        };
        unhooked.into_iter().map(report).collect()
    }

    /// A hint for a user who uninstalls from one scope while goalify is in the other, or a plugin.
    fn installed_elsewhere(&self, host: Host) -> Option<&'static str> {
        let (other, hint) = match self.scope {
            Scope::User => (
                Scope::Project,
                "goalify is in this project's settings. `goalify uninstall --project` takes it out.",
            ),
            Scope::Project => (
                Scope::User,
                "goalify is in your own settings. `goalify uninstall`, with no --project, takes it out.",
            ),
        };
        if self.is_installed(host, other).unwrap_or(false) {
            return Some(hint);
        }
        let plugin = "goalify is installed as a plugin. Take it out under /plugin.";
        hosts::of(host).has_plugin(self.places).then_some(plugin)
    }

    fn hooks_file(&self, host: Host) -> PathBuf {
        hosts::of(host).hooks_file(self.places, self.scope)
    }

    /// Whether the host has hooks that install wrote, after the changes planned so far.
    fn is_installed(&self, host: Host, scope: Scope) -> Result<bool> {
        let setup = hosts::of(host);
        if setup.script().is_none() {
            return Ok(self.settings_in(host, scope)?.has_our_hooks());
        }
        let text = self
            .changes
            .read(&real(&setup.hooks_file(self.places, scope)))?;
        Ok(text.is_some_and(|text| script::is_ours(&text)))
    }

    /// The host's settings, with the changes planned so far.
    fn settings(&self, host: Host) -> Result<Settings<'static>> {
        self.settings_in(host, self.scope)
    }

    fn settings_in(&self, host: Host, scope: Scope) -> Result<Settings<'static>> {
        let path = hosts::of(host).hooks_file(self.places, scope);
        let text = self.changes.read(&real(&path))?;
        Settings::parse(hosts::of(host), &path, &text.unwrap_or_default())
    }

    fn add_hooks(&mut self, host: Host) -> Result<Part> {
        let program = match self.scope {
            Scope::User => programs::own_hook()?,
            Scope::Project => HOOK_PROGRAM.to_owned(),
        };
        if let Some(source) = hosts::of(host).script() {
            return self.add_script(host, script::render(source, &program));
        }
        let path = self.hooks_file(host);
        let mut settings = self.settings(host)?;
        let (before, had_ours) = (settings.text(), settings.has_our_hooks());
        settings.add_hooks(&program)?;
        let after = settings.text();
        if after == before {
            let outcome = Fate::UpToDate;
            return Ok(Part { path, outcome });
        }
        self.write(&real(&path), after)?;
        if !had_ours {
            // Whatever taking the hooks out again would not bring back is kept for uninstall.
            let rehearsal = self.settings(host)?;
            rehearsal.remove_hooks();
            let layout = Layout::between(&rehearsal.text(), &before);
            self.undo.layouts.insert(real(&path), layout);
        }
        let outcome = Fate::Installed;
        Ok(Part { path, outcome })
    }

    fn remove_hooks(&mut self, host: Host) -> Result<Part> {
        if hosts::of(host).script().is_some() {
            return self.remove_script(host);
        }
        let path = self.hooks_file(host);
        let file = real(&path);
        let settings = self.settings(host)?;
        let layout = self.undo.layouts.remove(&file);
        let created = self.undo.created.remove(&file);
        let outcome = if settings.has_our_hooks() {
            settings.remove_hooks();
            let stripped = settings.text();
            if created && stripped.split_whitespace().collect::<String>() == "{}" {
                self.remove(&file)?;
            } else {
                let original = layout.and_then(|layout| layout.restore(&stripped));
                let text = original.unwrap_or(stripped);
                self.changes.set(&file, Some(text))?;
            }
            Fate::Removed
        } else if settings.entries().is_empty() {
            Fate::Absent
        } else {
            Fate::Foreign
        };
        Ok(Part { path, outcome })
    }

    fn write(&mut self, file: &Path, text: String) -> Result<()> {
        self.note_created(file);
        self.changes.set(file, Some(text))
    }

    fn note_created(&mut self, path: &Path) {
        let missing = path.ancestors().take_while(|path| !path.exists());
        self.undo.created.extend(missing.map(Path::to_owned));
    }

    fn remove(&mut self, file: &Path) -> Result<()> {
        self.undo.created.remove(file);
        self.removed.push(file.to_owned());
        self.changes.set(file, None)
    }

    pub fn apply(mut self) -> Result<()> {
        if self.changes.iter().next().is_none() {
            return Ok(());
        }
        // `install.json` is written before the changes too, so a failure halfway can be undone.
        self.save_undo()?;
        self.changes.apply()?;
        for file in std::mem::take(&mut self.removed) {
            self.prune(&file);
        }
        if self.undo.is_spent() {
            files::put(&self.undo_path, None)?;
            self.prune(&self.undo_path.clone());
            return Ok(());
        }
        self.save_undo()
    }

    fn save_undo(&mut self) -> Result<()> {
        let folder = self.undo_path.with_file_name("");
        self.note_created(&folder);
        create_private_folder(&folder)?;
        let text = serde_json::to_string(&self.undo)?;
        files::put(&self.undo_path, Some(&text))
    }

    /// Removes the folders above `file` that install created and that are now empty.
    fn prune(&mut self, file: &Path) {
        for folder in file.ancestors().skip(1) {
            if !self.undo.created.contains(folder) || std::fs::remove_dir(folder).is_err() {
                break;
            }
            self.undo.created.remove(folder);
        }
    }
}

fn nothing_changed(error: anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}. Nothing was changed; put that right and try again")
}
