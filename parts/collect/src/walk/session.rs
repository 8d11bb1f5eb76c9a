//! The work on one device: what the device can do, and the calls that both phases make.

use crate::event::{Action, Owner, Place};
use crate::ffi;
use crate::ffi::{Context, Device, Kernel, Program, Queue};
use crate::reporter::Reporter;
use cl_info::types::CommandQueueProperties;
use cl_info::{Decode, DeviceInfo, Key, device, platform, sys};
use cl_machine::{Call, FailedCall, Failure, opencl_version};
use std::ffi::CStr;
use std::ops::Deref;

/// How many characters of a failed build's log are kept.
const MAX_LOG: usize = 4000;

pub struct Session<'a> {
    pub reporter: &'a Reporter<'a>,
    pub place: Place,
    pub device: Device,
    /// The older of the platform's and the device's OpenCL version. A driver has null pointers in
    /// place of newer functions.
    pub version: (u32, u32),
}

impl<'a> Session<'a> {
    pub fn new(reporter: &'a Reporter, place: Place, device: Device) -> Self {
        let of_platform =
            reporter.peek(Owner::Platform(place.platform), platform::VERSION.info(), || {
                device.platform.info().version()
            });
        let of_device =
            reporter.peek(Owner::Device(place), device::VERSION.info(), || device.info().version());
        Self {
            reporter,
            place,
            device,
            version: version_in(of_platform).min(version_in(of_device)),
        }
    }

    /// Asks a key of the device again, unless it is known to crash or stall.
    pub fn device_says<T: Decode>(&self, key: Key<DeviceInfo, T>) -> Option<T> {
        self.reporter.peek(Owner::Device(self.place), key.info(), || self.device.info().get(key))
    }

    pub fn has_compiler(&self) -> bool {
        self.device_says(device::COMPILER_AVAILABLE) != Some(false)
    }

    /// Calls one function of the driver.
    pub fn call<T>(
        &self,
        owner: Owner,
        function: &str,
        run: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, FailedCall> {
        self.announce(owner, function)?;
        run().map_err(|failure| FailedCall::new(function, failure))
    }

    fn announce(&self, owner: Owner, function: &str) -> Result<(), FailedCall> {
        let action = Action::Call(Call::Function(function.into()));
        self.reporter.announce(owner, action).map_err(|fault| FailedCall::new(function, fault))
    }

    /// Calls a function that makes an object.
    pub fn create<T>(
        &self,
        owner: Owner,
        function: &str,
        run: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<Tracked<'a, T>, FailedCall> {
        let object = self.call(owner, function, run)?;
        Ok(Tracked { object: Some(object), owner, reporter: self.reporter })
    }

    pub fn context(&self, owner: Owner) -> Result<Tracked<'a, Context>, FailedCall> {
        self.create(owner, "clCreateContext", || Context::new(self.device))
    }

    pub fn queue(
        &self,
        owner: Owner,
        context: &Context,
        flags: CommandQueueProperties,
    ) -> Result<Tracked<'a, Queue>, FailedCall> {
        if self.version >= (2, 0)
            && ffi::has_function(sys::clCreateCommandQueueWithProperties.name())
        {
            let function = "clCreateCommandQueueWithProperties";
            self.create(owner, function, || Queue::with_properties(context, flags))
        } else {
            self.create(owner, "clCreateCommandQueue", || Queue::new(context, flags))
        }
    }

    pub fn program(
        &self,
        owner: Owner,
        context: &Context,
        source: &str,
    ) -> Result<Tracked<'a, Program>, FailedCall> {
        self.create(owner, "clCreateProgramWithSource", || Program::new(context, source))
    }

    /// An error comes with the start of the build log.
    pub fn build(&self, owner: Owner, program: &Program, options: &CStr) -> Result<(), FailedCall> {
        let Err(mut failed) = self.call(owner, "clBuildProgram", || program.build(options)) else {
            return Ok(());
        };
        // A build that crashed in an earlier worker has left no log in this one.
        if !failed.failure.is_fault() {
            let read_log = || Ok(program.build_info().log().unwrap_or_default());
            let log = self.call(owner, "clGetProgramBuildInfo", read_log).unwrap_or_default();
            failed.log = log.trim_end().chars().take(MAX_LOG).collect();
        }
        Err(failed)
    }

    pub fn kernel(
        &self,
        owner: Owner,
        program: &Program,
        name: &CStr,
    ) -> Result<Tracked<'a, Kernel>, FailedCall> {
        self.create(owner, "clCreateKernel", || Kernel::new(program, name))
    }
}

/// A version that cannot be read counts as the oldest.
fn version_in(text: Option<String>) -> (u32, u32) {
    let version = text.and_then(|text| opencl_version(&text));
    version.map_or((1, 0), |version| (version.major(), version.minor()))
}

/// An object whose release is announced like any other call, since drivers crash there too.
pub struct Tracked<'a, T> {
    object: Option<T>,
    owner: Owner,
    reporter: &'a Reporter<'a>,
}

impl<T> Deref for Tracked<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.object.as_ref().expect("only `drop` takes the object")
    }
}

impl<T> Drop for Tracked<'_, T> {
    fn drop(&mut self) {
        let released = self.reporter.call(self.owner, Call::Release, || self.object = None);
        if released.is_err() {
            // This release ended an earlier walk.
            std::mem::forget(self.object.take());
        }
    }
}
