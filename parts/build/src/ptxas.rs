//! The figures that NVIDIA's assembler writes to the build log under `-cl-nv-verbose`.

use serde::Serialize;
use std::collections::BTreeMap;

/// What one function uses. The sizes are in bytes for each work-item.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Usage {
    pub registers: Option<u64>,
    pub stack_frame: Option<u64>,
    pub spill_stores: Option<u64>,
    pub spill_loads: Option<u64>,
}

/// The usage of each function that the log names.
pub fn read(log: &str) -> BTreeMap<&str, Usage> {
    let mut usages = BTreeMap::<&str, Usage>::new();
    // A function that a kernel calls has a frame of its own, but shares the kernel's registers.
    let (mut kernel, mut function) = (None, None);
    for line in log.lines() {
        if let Some((_, rest)) = line.split_once("Compiling entry function '") {
            kernel = rest.split('\'').next();
            function = kernel;
        } else if let Some((_, name)) = line.split_once("Function properties for ") {
            function = Some(name.trim());
        } else if let (Some(name), Some(frame)) = (function, number(line, " bytes stack frame")) {
            let usage = usages.entry(name).or_default();
            usage.stack_frame = Some(frame);
            usage.spill_stores = number(line, " bytes spill stores");
            usage.spill_loads = number(line, " bytes spill loads");
        } else if line.contains(": Used ")
            && let Some(name) = kernel.take()
        {
            usages.entry(name).or_default().registers = number(line, " registers");
        }
    }
    usages
}

/// The number that stands before `unit`.
fn number(line: &str, unit: &str) -> Option<u64> {
    line.split_once(unit)?.0.rsplit(' ').next()?.parse().ok()
}

#[test]
fn a_called_functions_spills_are_not_the_kernels() {
    let log = "\
ptxas warning : For profile sm_90 adjusting per thread register count of 16 to lower bound of 24
ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'blur' for 'sm_90'
ptxas info    : Function properties for blur
ptxas         .     96 bytes stack frame, 80 bytes spill stores, 112 bytes spill loads
ptxas info    : Used 24 registers, used 1 barriers, 96 bytes cumulative stack size, 512 bytes smem
ptxas info    : Compile time = 4.2 ms
ptxas info    : Function properties for weigh
ptxas         .     16 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Compiling entry function 'blur_x' for 'sm_90'
ptxas info    : Function properties for blur_x
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 8 registers, 360 bytes cmem[0]";
    let usages = read(log);
    let figures = |name| {
        let Usage { registers, stack_frame, spill_stores, spill_loads } = usages[name];
        [registers, stack_frame, spill_stores, spill_loads]
    };
    assert_eq!(figures("blur"), [24, 96, 80, 112].map(Some));
    assert_eq!(figures("blur_x"), [8, 0, 0, 0].map(Some));
    assert_eq!(figures("weigh")[0], None);
}
