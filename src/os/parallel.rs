//! Work on other threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Instant;

use anyhow::{Result, bail};

/// Maps `items` in order, on several threads when there are enough to pay for them.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const FEW: usize = 48;
    const MOST_THREADS: usize = 8;
    if items.len() < FEW {
        return items.iter().map(work).collect();
    }
    let threads = std::thread::available_parallelism().map_or(1, |n| n.get().min(MOST_THREADS));
    let batches: Vec<&[T]> = items.chunks(items.len().div_ceil(threads * 16)).collect();
    let next = AtomicUsize::new(0);
    let take_batches = || {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(batch) = batches.get(at) else {
                return done;
            };
            done.push((at, batch.iter().map(&work).collect::<Vec<R>>()));
        }
    };
    let mut done = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(take_batches)).collect();
        let mut done = take_batches();
        for other in others {
            let joined = other.join();
            done.extend(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().flat_map(|(_, results)| results).collect()
}

/// Does `work` on a thread of its own, which is left behind if it is not done by `deadline`.
pub fn within<R: Send + 'static>(
    deadline: Instant,
    work: impl FnOnce() -> R + Send + 'static,
) -> Result<R> {
    let (sender, receiver) = channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    match receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Ok(done) => Ok(done),
        Err(RecvTimeoutError::Timeout) => {
            bail!("the hook ran out of time while looking at the project")
        }
        Err(RecvTimeoutError::Disconnected) => {
            bail!("the hook failed while looking at the project; please report this")
        }
    }
}
