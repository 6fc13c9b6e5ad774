//! Follows the host's own `/goal`.

use serde::{Deserialize, Serialize};

use crate::condition::Condition;
use crate::host::transcript::HostGoal;
use crate::text::plain_spaces;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostGoalState {
    #[default]
    Absent,
    /// It holds a goalify condition, and is driving the agent.
    Ours,
    OursPaused,
    Foreign,
    /// The user has cleared it, and ours goes with it.
    Cleared,
}

impl HostGoalState {
    /// What holds for a goal that replaces this one's.
    pub fn carried_over(self) -> Self {
        if self == Self::Cleared {
            Self::Absent
        } else {
            self
        }
    }

    /// `has_begun` is whether the agent has done anything since our goal was set.
    pub(super) fn after(self, change: &HostGoal, has_begun: bool) -> Self {
        use HostGoalState::{Absent, Cleared, Foreign, Ours, OursPaused};
        match (self, change) {
            (_, HostGoal::Set(condition))
                if Condition::read(&plain_spaces(condition)).is_ours() =>
            {
                Ours
            }
            (Cleared, _) => Cleared,
            // A host may write the record of an earlier `/goal clear` after our goal was set.
            (Absent, HostGoal::Cleared) if !has_begun => Absent,
            (_, HostGoal::Set(_)) | (Foreign, HostGoal::Paused) => Foreign,
            (Ours | OursPaused, HostGoal::Paused) => OursPaused,
            (Absent | Ours | OursPaused, HostGoal::Cleared) => Cleared,
            _ => Absent,
        }
    }
}
