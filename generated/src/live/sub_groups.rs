//! The inputs of the queries about sub-groups.

use crate::Input;

/// The size of a work-group in one to three dimensions, for `max_sub_group_size_for_ndrange` and
/// `sub_group_count_for_ndrange`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalSize<const N: usize>(pub [usize; N]);

/// The number of sub-groups in a work-group, for `local_size_for_sub_group_count`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SubGroupCount(pub usize);

/// What [`sub_group_info`](crate::InfoExt::sub_group_info) takes: a [`LocalSize`], a
/// [`SubGroupCount`], or `()` for the keys that read no input. A key that reads another input
/// gives [`ErrorKind::NeedsInput`](crate::ErrorKind::NeedsInput). Bare numbers serve any key that
/// they fit, as in C.
///
/// ```no_run
/// # use cl_info::opencl3::{device::Device, kernel::Kernel};
/// use cl_info::{InfoExt, LocalSize, SubGroupCount};
///
/// # fn ask(kernel: Kernel, device: Device) -> cl_info::Result<()> {
/// let count = kernel.sub_group_info(&device, &LocalSize([16, 16])).sub_group_count_for_ndrange()?;
/// let size = kernel.sub_group_info(&device, &SubGroupCount(4)).local_size_for_sub_group_count()?;
/// let most = kernel.sub_group_info(&device, &()).max_num_sub_groups()?;
/// # Ok(()) }
/// ```
pub trait SubGroupInput: Sealed {
    /// The numbers that the driver gets.
    fn numbers(&self) -> &[usize];

    /// What they mean, or `None` if each key may read them in its own way.
    fn meaning(&self) -> Option<Input> {
        None
    }
}

impl<const N: usize> SubGroupInput for LocalSize<N> {
    fn numbers(&self) -> &[usize] {
        &self.0
    }

    fn meaning(&self) -> Option<Input> {
        Some(Input::LocalSize)
    }
}

impl SubGroupInput for SubGroupCount {
    fn numbers(&self) -> &[usize] {
        std::slice::from_ref(&self.0)
    }

    fn meaning(&self) -> Option<Input> {
        Some(Input::SubGroupCount)
    }
}

impl SubGroupInput for () {
    fn numbers(&self) -> &[usize] {
        &[]
    }
}

impl SubGroupInput for [usize] {
    fn numbers(&self) -> &[usize] {
        self
    }
}

impl<const N: usize> SubGroupInput for [usize; N] {
    fn numbers(&self) -> &[usize] {
        self
    }
}

impl SubGroupInput for Vec<usize> {
    fn numbers(&self) -> &[usize] {
        self
    }
}

/// Keeps other crates from giving numbers that change between the check and the call.
pub trait Sealed {}

impl<const N: usize> Sealed for LocalSize<N> {}
impl Sealed for SubGroupCount {}
impl Sealed for () {}
impl Sealed for [usize] {}
impl<const N: usize> Sealed for [usize; N] {}
impl Sealed for Vec<usize> {}
