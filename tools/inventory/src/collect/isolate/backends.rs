//! Asking CUDA and Level Zero, each in a worker of its own.

use super::job::Job;
use super::supervise;
use crate::collect::plan::Request;
use crate::model::{Backend, Inventory};
use std::{io, thread};

/// Asks them all at once. Each gives an inventory in which its library stands for the loader.
pub fn ask_backends(job: Job, backends: &[Backend]) -> io::Result<Vec<Inventory>> {
    let ask = |backend| supervise::run(Job { request: &Request::of_backend(backend), ..job });
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for &backend in backends {
            threads.push(scope.spawn(move || ask(backend)));
        }
        threads
            .into_iter()
            .map(|thread| thread.join().expect("supervising does not panic"))
            .collect()
    })
}
