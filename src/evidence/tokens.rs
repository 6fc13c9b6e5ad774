//! The tokens that the agent has used since the goal began.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::text::digest;

/// How many responses are remembered.
const RECENT: usize = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tokens {
    pub total: u64,
    /// What has been counted of each recent response, by the digest of its id.
    counted: VecDeque<(u64, u64)>,
}

impl Tokens {
    /// A response's count is repeated on each of its records, and may grow from one to the next.
    pub fn add(&mut self, response: &str, count: u64) {
        let response = digest(&response);
        let known = self.counted.iter().position(|(id, _)| *id == response);
        let before = known
            .and_then(|at| self.counted.remove(at))
            .map_or(0, |(_, count)| count);
        self.total = self.total.saturating_add(count.saturating_sub(before));
        self.counted.truncate(RECENT - 1);
        self.counted.push_front((response, count.max(before)));
    }
}
