//! Safe calls keep from the driver what is known to crash it.
#![allow(unsafe_code)]

use crate::mock::{Driver, refusal};
use cl_info::opencl3::device::SubDevice;
use cl_info::opencl3::memory::{Buffer, Image};
use cl_info::opencl3::types::cl_image_format;
use cl_info::types::ErrorCode;
use cl_info::{
    ErrorKind, InfoExt, Input, LiveInfo, LocalSize, Need, Optional, Query, SubGroupCount,
    mem_object,
};
use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::sync::Arc;

const EXTENSIONS: &CStr =
    c"cl_khr_subgroups cl_khr_unified_svm cl_khr_gl_sharing cl_qcom_ext_host_ptr";

static OPENCL_1_1: Driver = Driver::new(c"OpenCL 1.1 Mesa", 0, c"");
static OPENCL_2_0: Driver = Driver::new(c"OpenCL 2.0 ", 8, c"cl_khr_subgroups");
static OPENCL_2_1: Driver = Driver::new(c"OpenCL 2.1", 8, c"");
static NO_SUB_GROUPS: Driver = Driver::new(c"OpenCL 3.0", 0, c"");
static NO_VERSION: Driver = Driver::new(c"", 8, c"");
static FULL: Driver = Driver::new(c"OpenCL 3.0", 8, EXTENSIONS);
static PART: Driver = Driver { parent: Some(&FULL), ..Driver::new(c"OpenCL 3.0", 8, EXTENSIONS) };

/// That this compiles shows that `Query` is the only bound that generic code needs.
fn first_refusal<Q: Query>(info: LiveInfo<Q>) -> Option<ErrorKind> {
    refusal(info.value(Q::ALL[0]))
}

#[test]
fn a_command_is_called_only_where_the_driver_has_it() {
    let calls = |of_kernel: &'static Driver, of_device: &'static Driver| {
        let (kernel, device) = (of_kernel.kernel(), of_device.device());
        let refusals = [
            first_refusal(kernel.arg_info(0)),
            first_refusal(kernel.sub_group_info(&device, &[1])),
            first_refusal(kernel.sub_group_info_khr(&device, &[1])),
        ];
        assert!(refusals.iter().flatten().all(|kind| *kind == ErrorKind::UnsupportedCommand));
        refusals.map(|refusal| refusal.is_none())
    };
    assert_eq!(calls(&OPENCL_1_1, &OPENCL_1_1), [false, false, false]);
    assert_eq!(calls(&NO_VERSION, &NO_VERSION), [false, false, false]);
    assert_eq!(calls(&OPENCL_2_0, &OPENCL_2_0), [true, false, true]);
    assert_eq!(calls(&OPENCL_2_1, &OPENCL_2_1), [true, true, false]);
    assert_eq!(calls(&NO_SUB_GROUPS, &NO_SUB_GROUPS), [true, false, false]);
    // A device of another driver says nothing of the kernel's.
    assert_eq!(calls(&NO_SUB_GROUPS, &OPENCL_2_1), [true, false, false]);
    assert_eq!(calls(&OPENCL_1_1, &OPENCL_2_0), [false, false, false]);
}

#[test]
fn a_key_with_a_need_is_refused_on_every_route_until_the_caller_vouches() {
    fn check<Q: Query>(info: LiveInfo<Q>) {
        assert!(Q::ALL.iter().any(|key| key.info().needs().is_some()));
        for &key in Q::ALL {
            let expected = key.info().needs().map(ErrorKind::Needs);
            assert_eq!(refusal(info.value(key)), expected, "{key}");
            assert_eq!(refusal(info.bytes(key.info().id())), expected, "{key}");
        }
    }
    let buffer = ManuallyDrop::new(Buffer::<u8>::new(FULL.handle()));
    let image = ManuallyDrop::new(Image::new(FULL.handle()));
    check(buffer.info());
    check(image.info());
    check(image.mem_info());
    check(image.gl_texture_info());

    let refused = Some(ErrorKind::Needs(Need::VaApiSurface));
    assert_eq!(refusal(buffer.info().get(mem_object::VA_API_MEDIA_SURFACE_INTEL)), refused);
    assert_eq!(refusal(buffer.info().va_api_media_surface_intel().optional()), refused);
    // SAFETY: this driver follows no pointer.
    let shared = unsafe { buffer.info().assume(Need::VaApiSurface) };
    assert_eq!(refusal(shared.va_api_media_surface_intel()), None);
    assert_eq!(refusal(shared.d3d10_resource_khr()), Some(ErrorKind::Needs(Need::D3d10Resource)));
}

#[test]
fn a_driver_gets_only_a_device_of_the_objects_own_context() {
    let refusals = |of_object: &'static Driver, of_device: &'static Driver| {
        let (kernel, device) = (of_object.kernel(), of_device.device());
        [
            first_refusal(kernel.work_group_info(&device)),
            first_refusal(kernel.sub_group_info(&device, &[1])),
            first_refusal(kernel.sub_group_info_khr(&device, &[1])),
            first_refusal(of_object.context().svm_pointer_info_khr(Some(&device), &0)),
        ]
    };
    let foreign = Some(ErrorKind::InvalidArgument(ErrorCode::INVALID_DEVICE));
    assert_eq!(refusals(&FULL, &OPENCL_2_1), [foreign; 4]);
    assert_eq!(refusals(&FULL, &FULL), [None; 4]);
    assert_eq!(refusals(&FULL, &PART), [None; 4]);
    assert_eq!(refusals(&PART, &FULL), [None; 4]);
}

#[test]
fn a_sub_group_key_is_asked_only_with_an_input_that_it_can_use() {
    let (kernel, device) = (FULL.kernel(), FULL.device());
    let refusals = |input: &[usize]| {
        let (core, khr) =
            (kernel.sub_group_info(&device, input), kernel.sub_group_info_khr(&device, input));
        let by_size = refusal(core.sub_group_count_for_ndrange());
        assert_eq!(refusal(core.max_sub_group_size_for_ndrange()), by_size);
        assert_eq!(refusal(khr.sub_group_count_for_ndrange()), by_size);
        assert_eq!(refusal(core.max_num_sub_groups()), None, "it reads no input");
        (by_size, refusal(core.local_size_for_sub_group_count()))
    };
    let no_size = Some(ErrorKind::NeedsInput(Input::LocalSize));
    let no_count = Some(ErrorKind::NeedsInput(Input::SubGroupCount));
    assert_eq!(refusals(&[4]), (None, None));
    assert_eq!(refusals(&[4, 2, 1]), (None, no_count));
    for input in [&[][..], &[0], &[4, 0], &[1; 4], &[1 << 16, 1 << 16], &[usize::MAX, 2]] {
        assert_eq!(refusals(input), (no_size, no_count), "{input:?}");
    }
}

#[test]
fn an_image_of_no_size_is_not_asked_about() {
    let format = cl_image_format { image_channel_order: 0x10B5, image_channel_data_type: 0x10DE };
    let ask = |width, height| first_refusal(FULL.device().image_info_qcom(width, height, &format));
    let no_size = Some(ErrorKind::InvalidArgument(ErrorCode::INVALID_IMAGE_SIZE));
    assert_eq!([ask(16, 8), ask(0, 8), ask(16, 0)], [None, no_size, no_size]);
}

#[test]
fn a_typed_input_serves_only_the_keys_that_read_it() {
    let (kernel, device) = (FULL.kernel(), FULL.device());
    let by_size = kernel.sub_group_info(&device, &LocalSize([4]));
    let by_count = kernel.sub_group_info(&device, &SubGroupCount(4));
    assert_eq!(refusal(by_size.sub_group_count_for_ndrange()), None);
    assert_eq!(refusal(by_count.local_size_for_sub_group_count()), None);
    let needs = |input| Some(ErrorKind::NeedsInput(input));
    assert_eq!(refusal(by_size.local_size_for_sub_group_count()), needs(Input::SubGroupCount));
    assert_eq!(refusal(by_count.sub_group_count_for_ndrange()), needs(Input::LocalSize));
    assert_eq!(refusal(kernel.sub_group_info(&device, &()).max_num_sub_groups()), None);
    assert_eq!(refusal(kernel.sub_group_info(&device, &[]).max_num_sub_groups()), None);
}

#[test]
fn a_sub_device_or_a_pointer_serves_as_a_device() {
    let (kernel, part) = (FULL.kernel(), ManuallyDrop::new(SubDevice::new(PART.handle())));
    assert_eq!(first_refusal(kernel.work_group_info(&*part)), None);
    assert_eq!(first_refusal(kernel.work_group_info(&&FULL.device())), None);
    assert_eq!(first_refusal(kernel.work_group_info(&Arc::new(FULL.device()))), None);
    assert_eq!(first_refusal(FULL.context().svm_pointer_info_khr(None, &0)), None);
}

#[test]
fn an_index_past_the_last_argument_is_an_error_that_optional_keeps() {
    let kernel = FULL.kernel();
    assert_eq!(refusal(kernel.arg_info(1).name()), None);
    let bad_index = Some(ErrorKind::InvalidArgument(ErrorCode::INVALID_ARG_INDEX));
    assert_eq!(refusal(kernel.arg_info(2).name().optional()), bad_index);
}
