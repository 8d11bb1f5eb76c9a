//! What a query costs, counted through the real call path.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static CALLS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it only counts, and leaves the rest to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the same promise holds.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the same promise holds.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// A `clGetLayerInfo` that answers every key with the number 100.
unsafe extern "system" fn hundred(_: u32, _: usize, value: *mut u32, size: *mut usize) -> i32 {
    CALLS.set(CALLS.get() + 1);
    // SAFETY: the bindings always pass a size, and either null or a buffer of that size.
    unsafe {
        *size = size_of::<u32>();
        value.as_mut().into_iter().for_each(|value| *value = 100);
    }
    0
}

#[test]
fn a_fixed_size_query_is_one_call_and_no_allocation() {
    // SAFETY: the function has the command's signature.
    let layer = unsafe { cl_info::raw::layer(hundred as *const _) };
    let before = ALLOCATIONS.get();
    assert_eq!(layer.api_version().unwrap(), 100);
    assert_eq!((CALLS.get(), ALLOCATIONS.get() - before), (1, 0));

    layer.name().unwrap();
    assert_eq!(CALLS.get(), 3, "a string takes its size, then its bytes");
    assert!(ALLOCATIONS.get() > before);
}
