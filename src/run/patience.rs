//! How long to wait after a usage limit or an API error, and when to give up.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::Audience;
use crate::host::headless::Setback;
use crate::os::moment::Moment;
use crate::os::process::{Interrupted, was_interrupted};
use crate::report::duration;

const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);
/// With the pauses tripling, this many take 40 minutes.
const MOST_OUTAGES_RUNNING: u32 = 7;

pub struct Patience {
    left: Duration,
    /// Setbacks since the model last answered.
    running: u32,
}

impl Patience {
    pub fn new(longest_wait: Duration) -> Self {
        Self {
            left: longest_wait,
            running: 0,
        }
    }

    pub fn model_answered(&mut self) {
        self.running = 0;
    }

    /// `None` means giving up. A limit with no known reset is polled, as a refused request is free.
    fn pause(&mut self, setback: Setback, now: Moment) -> Option<Duration> {
        let back_off = FIRST_PAUSE.saturating_mul(3u32.saturating_pow(self.running));
        let back_off = back_off.min(LONGEST_PAUSE);
        let pause = match setback {
            Setback::UsageLimit(Some(reset)) => back_off.max(reset.since(now) + FIRST_PAUSE),
            Setback::Outage if self.running >= MOST_OUTAGES_RUNNING => return None,
            _ => back_off,
        };
        self.left = self.left.checked_sub(pause)?;
        self.running += 1;
        Some(pause)
    }

    /// Says whether to try again. It goes by the wall clock, which runs on while a laptop sleeps.
    pub fn wait_out(&mut self, setback: Setback, audience: &mut dyn Audience) -> Result<bool> {
        let cause = match setback {
            Setback::UsageLimit(Some(reset)) => {
                format!("A usage limit holds until {}", reset.to_the_minute())
            }
            Setback::UsageLimit(None) => "The agent is at a usage limit".to_owned(),
            Setback::Outage => "The model's API is failing".to_owned(),
        };
        let began = Moment::now();
        let Some(pause) = self.pause(setback, began) else {
            audience.remark(&format!(
                "{cause}, and goalify waits no longer (see --max-wait). The same command carries on."
            ));
            return Ok(false);
        };
        let length = duration(pause.as_secs());
        audience.remark(&format!("{cause}. Waiting {length}, which costs no turn."));
        while Moment::now().since(began) < pause {
            ensure!(!was_interrupted(), Interrupted);
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn pauses(longest_wait: Duration, setback: Setback) -> Vec<u64> {
        let mut patience = Patience::new(longest_wait);
        let pauses = std::iter::from_fn(|| patience.pause(setback, Moment::default()));
        pauses.map(|pause| pause.as_secs()).collect()
    }

    #[test]
    fn every_wait_is_bounded() {
        let outage = pauses(12 * HOUR, Setback::Outage);
        assert_eq!(outage, [5, 15, 45, 135, 405, 900, 900]);
        let polled: u64 = pauses(12 * HOUR, Setback::UsageLimit(None)).iter().sum();
        assert!((12 * 3600 - 900..=12 * 3600).contains(&polled));
        let until = |hours: i64| Setback::UsageLimit(Some(Moment::from_millis(hours * 3_600_000)));
        assert_eq!(pauses(3 * HOUR, until(2)), [7205]);
        assert!(pauses(12 * HOUR, until(72)).is_empty());
        assert_eq!(pauses(HOUR, until(-1))[..3], [5, 15, 45]);
    }
}
