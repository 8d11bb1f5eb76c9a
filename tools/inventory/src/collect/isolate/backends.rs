//! Asking CUDA and Level Zero, each in a worker of its own.

use super::job::Job;
use super::supervise;
use crate::collect::parallel;
use crate::collect::plan::Request;
use crate::model::{Backend, Inventory};
use std::io;

/// Asks them all at once. Each gives an inventory in which its library stands for the loader.
pub fn ask_backends(job: Job, backends: &[Backend]) -> io::Result<Vec<Inventory>> {
    let ask =
        |&backend: &Backend| supervise::run(Job { request: &Request::of_backend(backend), ..job });
    parallel::map(backends, ask).into_iter().collect()
}
