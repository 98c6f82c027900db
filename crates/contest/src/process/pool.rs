//! Runs programs in parallel, with one [`Runner`] for each core.

use super::Runner;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{sync::mpsc, thread};

/// Calls `work` for each index below `count`, on all cores. Passes the results to `take` in the
/// order of their indices, so that the outcome does not depend on timing. Stops at the first `Some`
/// or error from `take`, and returns it.
pub fn in_parallel<T: Send, Found>(
    count: u64,
    work: impl Fn(&mut Runner, u64) -> T + Sync,
    mut take: impl FnMut(u64, T) -> Result<Option<Found>>,
) -> Result<Option<Found>> {
    let cores = thread::available_parallelism().map_or(1, usize::from) as u64;
    let runners = (0..cores.min(count)).map(|_| Runner::start()).collect::<Result<Vec<_>>>()?;
    let next_index = &AtomicU64::new(0);
    let work = &work;
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for mut runner in runners {
            let sender = sender.clone();
            scope.spawn(move || {
                loop {
                    let index = next_index.fetch_add(1, Relaxed);
                    if index >= count {
                        break;
                    }
                    let result = work(&mut runner, index);
                    // Sending fails once `take` has stopped the search.
                    if sender.send((index, result)).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);

        let mut out_of_order = HashMap::new();
        let mut next_to_take = 0;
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
