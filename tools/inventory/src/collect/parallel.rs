//! Running jobs that mostly wait, such as workers, side by side.

use std::{panic, thread};

const AT_ONCE: usize = 16;

/// The results are in the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    for batch in items.chunks(AT_ONCE) {
        thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|item| scope.spawn(|| job(item))).collect();
            for thread in threads {
                results.push(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
        });
    }
    results
}
