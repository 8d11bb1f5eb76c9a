//! Calls to the real driver, through the table that the loader gave the layer.

use crate::protocol::{Id, Result, outcome};
use crate::recording::is_list_of_pointers;
use cl_info::sys::{self, Function};
use cl_info::types::{DeviceType, ErrorCode, MemFlags, MemObjectType};
use cl_info::{Abi, DeviceInfo, KernelWorkGroupInfo, KeyInfo, MemObjectInfo};
use cl_keys::{KeyPolicy, StandIn};
use cl_machine::{Answer, Answers, Failure, Kind};
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

/// The length of `cl_icd_dispatch` in OpenCL 3.0, which is older than layers.
pub const SLOTS_NEEDED: u32 = 149;
/// No list of handles or image formats that a sound driver gives is longer.
const MAX_ITEMS: u32 = 1 << 16;
/// No answer to a platform's or a device's key is larger.
const MAX_ANSWER: usize = 1 << 20;

/// A program that closes its loader and opens it again gives the layer a new table.
static TABLE: AtomicPtr<*const ()> = AtomicPtr::new(null_mut());

/// # Safety
/// `table` must have [`SLOTS_NEEDED`] functions, for as long as the layer is called.
pub unsafe fn set_table(table: *const *const ()) {
    TABLE.store(table.cast_mut(), Ordering::Release);
}

/// The function underneath the layer.
pub fn next<F: Copy>(function: Function<F>) -> F {
    let slot = function.dispatch_slot().filter(|&slot| slot < SLOTS_NEEDED as usize);
    let slot = slot.expect("the layer calls only functions of OpenCL 3.0");
    // SAFETY: a loader gives the table before it calls any replacement, and each slot holds a
    // function with the registry's signature.
    unsafe { TABLE.load(Ordering::Acquire).add(slot).cast::<F>().read() }
}

/// The object that `create` makes, given a place for its error.
pub fn made(create: impl FnOnce(*mut i32) -> Id) -> Result<Id> {
    let mut status = 0;
    let object = create(&raw mut status);
    outcome(status).map(|()| object)
}

/// A platform or a device of the real driver.
#[derive(Clone, Copy)]
pub struct Object {
    id: Id,
    kind: Kind,
}

// SAFETY: OpenCL's handles may be used from any thread.
unsafe impl Send for Object {}
// SAFETY: as above.
unsafe impl Sync for Object {}

impl Object {
    /// # Safety
    /// `id` must be a device for as long as the result is used.
    pub unsafe fn device(id: Id) -> Self {
        Self { id, kind: Kind::Device }
    }

    /// The first platform that has a device, and its first device.
    pub fn first() -> Option<(Self, Self)> {
        // SAFETY: `list` passes as much room as it says.
        let platforms = list(null_mut(), |room, out, count| unsafe {
            next(sys::clGetPlatformIDs)(room, out, count)
        });
        platforms.ok()?.into_iter().find_map(|platform| {
            // SAFETY: the loader has just listed the platform, and `list` passes the room.
            let devices = list(null_mut(), |room, out, count| unsafe {
                next(sys::clGetDeviceIDs)(platform, DeviceType::ALL.as_raw(), room, out, count)
            });
            let device = Self { id: *devices.ok()?.first()?, kind: Kind::Device };
            Some((Self { id: platform, kind: Kind::Platform }, device))
        })
    }

    pub fn id(self) -> Id {
        self.id
    }

    /// The device that this one was partitioned from.
    pub fn parent(self) -> Option<Self> {
        let bytes = self.bytes(DeviceInfo::ParentDevice.id()).ok()?;
        let address = usize::from_ne_bytes(bytes.try_into().ok()?);
        (address != 0).then(|| Self { id: std::ptr::with_exposed_provenance_mut(address), ..self })
    }

    pub fn bytes(self, key: u32) -> Result<Vec<u8>> {
        let ask = match self.kind {
            Kind::Platform => next(sys::clGetPlatformInfo),
            _ => next(sys::clGetDeviceInfo),
        };
        // SAFETY: the handle is of this kind, and `fetch` passes as much room as it says.
        fetch(MAX_ANSWER, |room, out, size| unsafe { ask(self.id, key, room, out, size) })
    }

    /// Its answers to the keys that may change what a program sees of `recorded`.
    pub fn answers_beside(self, recorded: &Answers) -> Answers {
        let mut answers = Answers::new(Some(self.kind), Abi::NATIVE);
        let keys = answers.command().map_or(&[][..], |command| command.keys());
        for key in keys.iter().filter(|key| key.stand_in() != StandIn::Recorded) {
            let lists_names = key.versioned_twin().or(key.unversioned_twin()).is_some();
            if recorded.value(key).is_some() || lists_names || key.has_own_rows() {
                answers.insert(key.id(), self.answer(key));
            }
        }
        answers
    }

    pub fn answer(self, key: &KeyInfo) -> Answer {
        let mut bytes = match self.bytes(key.id()) {
            Ok(bytes) => bytes,
            Err(code) => return Failure::from(code).into(),
        };
        if is_list_of_pointers(key) {
            let mut strings = Vec::new();
            for word in bytes.chunks_exact(size_of::<usize>()) {
                // SAFETY: the chunk is as long as a pointer.
                let string = unsafe { word.as_ptr().cast::<*const c_char>().read_unaligned() };
                if !string.is_null() {
                    // SAFETY: the specification makes each a C string that lasts.
                    strings.extend(unsafe { CStr::from_ptr(string) }.to_bytes_with_nul());
                }
            }
            bytes = strings;
        }
        Answer::from_bytes(key, bytes, Abi::NATIVE, |_| None)
    }
}

/// The answer to a query of at most `limit` bytes. `ask` takes the query's last three arguments.
pub fn fetch(limit: usize, ask: impl Fn(usize, Id, *mut usize) -> i32) -> Result<Vec<u8>> {
    let mut size = 0;
    outcome(ask(0, null_mut(), &raw mut size))?;
    if size > limit {
        return Err(ErrorCode::OUT_OF_HOST_MEMORY);
    }
    // Drivers write whole words, so the buffer has their alignment.
    let mut words = vec![0_u64; size.div_ceil(size_of::<u64>())];
    // NVIDIA fails the fetch of an empty list.
    if size > 0 {
        outcome(ask(size, words.as_mut_ptr().cast(), null_mut()))?;
    }
    Ok(words.into_iter().flat_map(u64::to_ne_bytes).take(size).collect())
}

/// `ask` takes the room, the items and the count, as the functions that give lists do.
fn list<T: Copy>(blank: T, ask: impl Fn(u32, *mut T, *mut u32) -> i32) -> Result<Vec<T>> {
    let mut count = 0;
    outcome(ask(0, null_mut(), &raw mut count))?;
    let count = count.min(MAX_ITEMS);
    let mut items = vec![blank; count as usize];
    if count > 0 {
        outcome(ask(count, items.as_mut_ptr(), null_mut()))?;
    }
    Ok(items)
}

/// Each format is its channel order and its channel type.
///
/// # Safety
/// `context` must be one that the program passed as a context.
pub unsafe fn image_formats(
    context: Id,
    flags: MemFlags,
    image_type: MemObjectType,
) -> Result<Vec<[u32; 2]>> {
    let ask = next(sys::clGetSupportedImageFormats);
    // SAFETY: the caller vouches for the context, and `list` passes as much room as it says.
    list([0; 2], |room, out, count| unsafe {
        ask(context, flags.as_raw(), image_type.as_raw(), room, out.cast(), count)
    })
}

/// # Safety
/// The handles must be ones that the program passed as such, and `T` the key's integers.
pub unsafe fn work_group_value<T: Default>(
    kernel: Id,
    device: Id,
    key: KernelWorkGroupInfo,
) -> Result<T> {
    let (ask, mut value) = (next(sys::clGetKernelWorkGroupInfo), T::default());
    // SAFETY: the caller vouches for the handles and the type, and the room is the value's size.
    let status = unsafe {
        ask(kernel, device, key.id(), size_of::<T>(), (&raw mut value).cast(), null_mut())
    };
    outcome(status).map(|()| value)
}

/// # Safety
/// `memory` must be a memory object, and `T` the key's integer.
pub unsafe fn memory_value<T: Default>(memory: Id, key: MemObjectInfo) -> Result<T> {
    let (ask, mut value) = (next(sys::clGetMemObjectInfo), T::default());
    // SAFETY: the caller vouches for the handle and the type, and the room is the value's size.
    let status =
        unsafe { ask(memory, key.id(), size_of::<T>(), (&raw mut value).cast(), null_mut()) };
    outcome(status).map(|()| value)
}
