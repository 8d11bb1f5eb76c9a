//! Contexts, queues, events and samplers.

use super::call::{Id, check, create, exported};
use super::handle::{Handle, Owned, owns};
use super::platform::Device;
use cl_info::types::{
    AddressingMode, CommandQueueProperties, ContextProperties, FilterMode, QueueProperties,
};
use cl_info::{
    CommandQueueInfo, ContextInfo, EventInfo, EventProfilingInfo, LiveInfo, SamplerInfo, raw, sys,
};
use cl_machine::Failure;
use std::ptr::{null, null_mut};

/// A context with one device.
pub struct Context {
    object: Owned,
    pub device: Device,
}
owns!(Context, "cl_context");

impl Context {
    pub fn new(device: Device) -> Result<Self, Failure> {
        let (make, release) =
            (exported(sys::clCreateContext)?, exported(sys::clReleaseContext).ok());
        let platform = device.platform.id() as isize;
        let properties = [ContextProperties::PLATFORM.as_raw() as isize, platform, 0];
        // SAFETY: the properties end in a zero, there is one device, and the context is ours.
        let object = unsafe {
            let id = create(|status| {
                make(properties.as_ptr(), 1, &device.id(), null(), null_mut(), status)
            })?;
            Owned::new(id, release)
        };
        Ok(Self { object, device })
    }

    pub fn info(&self) -> LiveInfo<'_, ContextInfo> {
        // SAFETY: the borrow keeps the context alive.
        unsafe { raw::context(self.id()) }
    }
}

/// A queue that runs its commands in order.
pub struct Queue {
    object: Owned,
    pub device: Device,
}
owns!(Queue, "cl_command_queue");

impl Queue {
    /// By the function of OpenCL 1.0.
    pub fn new(context: &Context, flags: CommandQueueProperties) -> Result<Self, Failure> {
        let make = exported(sys::clCreateCommandQueue)?;
        Self::made_by(context, |status| {
            // SAFETY: the device is the context's.
            unsafe { make(context.id(), context.device.id(), flags.as_raw(), status) }
        })
    }

    /// By the function of OpenCL 2.0, which the device must have.
    pub fn with_properties(
        context: &Context,
        flags: CommandQueueProperties,
    ) -> Result<Self, Failure> {
        let make = exported(sys::clCreateCommandQueueWithProperties)?;
        let properties = [QueueProperties::PROPERTIES.as_raw(), flags.as_raw(), 0];
        Self::made_by(context, |status| {
            // SAFETY: the device is the context's, and the properties end in a zero.
            unsafe { make(context.id(), context.device.id(), properties.as_ptr(), status) }
        })
    }

    fn made_by(context: &Context, make: impl FnOnce(*mut i32) -> Id) -> Result<Self, Failure> {
        let release = exported(sys::clReleaseCommandQueue).ok();
        // SAFETY: both callers make a new queue.
        let object = unsafe { Owned::new(create(make)?, release) };
        Ok(Self { object, device: context.device })
    }

    pub fn finish(&self) -> Result<(), Failure> {
        let finish = exported(sys::clFinish)?;
        // SAFETY: the borrow keeps the queue alive.
        check(unsafe { finish(self.id()) })
    }

    pub fn info(&self) -> LiveInfo<'_, CommandQueueInfo> {
        // SAFETY: the borrow keeps the queue alive.
        unsafe { raw::command_queue(self.id()) }
    }
}

pub struct Event {
    pub(super) object: Owned,
}
owns!(Event, "cl_event");

impl Event {
    pub fn info(&self) -> LiveInfo<'_, EventInfo> {
        // SAFETY: the borrow keeps the event alive.
        unsafe { raw::event(self.id()) }
    }

    pub fn profiling_info(&self) -> LiveInfo<'_, EventProfilingInfo> {
        // SAFETY: the borrow keeps the event alive.
        unsafe { raw::event_profiling(self.id()) }
    }
}

pub struct Sampler {
    object: Owned,
}
owns!(Sampler, "cl_sampler");

impl Sampler {
    pub fn new(context: &Context) -> Result<Self, Failure> {
        let (make, release) =
            (exported(sys::clCreateSampler)?, exported(sys::clReleaseSampler).ok());
        let (addressing, filter) = (AddressingMode::CLAMP.as_raw(), FilterMode::NEAREST.as_raw());
        // SAFETY: the context is alive, and the new sampler is ours to release.
        let object = unsafe {
            Owned::new(create(|status| make(context.id(), 0, addressing, filter, status))?, release)
        };
        Ok(Self { object })
    }

    pub fn info(&self) -> LiveInfo<'_, SamplerInfo> {
        // SAFETY: the borrow keeps the sampler alive.
        unsafe { raw::sampler(self.id()) }
    }
}
