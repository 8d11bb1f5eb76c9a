//! The work that needs a context, done on each chosen device.

use super::session::Session;
use super::test_programs::TestPrograms;
use super::{build, kernel_test, objects};
use crate::event::{Event, Phase, Place};
use crate::ffi::Device;
use crate::reporter::Reporter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// How many devices are worked on at once. The threads mostly wait for their drivers.
const MAX_THREADS: usize = 16;
/// Drivers run their compilers on our stack, and count on as much as a main thread has.
const STACK_SIZE: usize = 8 << 20;

pub fn work_on(reporter: &Reporter, devices: &[(Place, Device)]) {
    let next = AtomicUsize::new(0);
    let programs = TestPrograms::new(devices.iter().map(|(place, _)| *place).collect());
    let take_devices = || {
        while let Some(&(place, device)) = devices.get(next.fetch_add(1, Ordering::Relaxed)) {
            work_on_one(reporter, place, device, &programs);
        }
    };
    let threads = if reporter.plan.side_by_side { devices.len().min(MAX_THREADS) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If no thread can be started, this one does all the work.
            let _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, take_devices);
        }
        take_devices();
    });
}

fn work_on_one(reporter: &Reporter, place: Place, device: Device, programs: &TestPrograms) {
    let plan = reporter.plan;
    if plan.request.tests_kernel && !plan.done.contains(&(place, Phase::KernelTest)) {
        kernel_test::run(&Session::new(reporter, place, device), programs);
        reporter.report(Event::Done(place, Phase::KernelTest));
    }
    if let Some(order) = &plan.request.build {
        build::run(&Session::new(reporter, place, device), order);
    }
    if plan.request.makes_objects() && !plan.done.contains(&(place, Phase::Objects)) {
        objects::make_and_ask(&Session::new(reporter, place, device));
        reporter.report(Event::Done(place, Phase::Objects));
    }
}
