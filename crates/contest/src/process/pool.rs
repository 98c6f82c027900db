//! Runners on every core.

use super::Runner;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{sync::mpsc, thread};

/// Does `work` for each index below `count` on all cores, and hands the results to `take` in
/// order, so the outcome does not depend on timing. Stops at the first `Some` or error from `take`.
pub fn in_parallel<T: Send, Found>(
    count: u64,
    work: impl Fn(&mut Runner, u64) -> T + Sync,
    mut take: impl FnMut(u64, T) -> Result<Option<Found>>,
) -> Result<Option<Found>> {
    let cores = thread::available_parallelism().map_or(1, usize::from) as u64;
    let runners = (0..cores.min(count)).map(|_| Runner::start()).collect::<Result<Vec<_>>>()?;
    let (next, work) = (&AtomicU64::new(0), &work);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for mut runner in runners {
            let sender = sender.clone();
            scope.spawn(move || {
                while let index = next.fetch_add(1, Relaxed)
                    && index < count
                    && sender.send((index, work(&mut runner, index))).is_ok()
                {}
            });
        }
        drop(sender);

        let (mut out_of_order, mut next_to_take) = (HashMap::new(), 0);
        for (index, result) in results {
            out_of_order.insert(index, result);
            while let Some(result) = out_of_order.remove(&next_to_take) {
                if let Some(found) = take(next_to_take, result)? {
                    return Ok(Some(found));
                }
                next_to_take += 1;
            }
        }
        Ok(None)
    })
}
