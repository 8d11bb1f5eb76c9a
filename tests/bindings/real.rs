//! The bindings on real drivers. A loader reads its settings once, so each test runs itself again
//! in a process of its own, with only its drivers registered.
#![allow(unsafe_code)]

use cl_info::opencl3::command_queue::CommandQueue;
use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use cl_info::opencl3::event::{Event, create_user_event, set_user_event_status};
use cl_info::opencl3::memory::{Buffer, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, Image};
use cl_info::opencl3::types::{cl_image_desc, cl_image_format};
use cl_info::opencl3::{context::Context, kernel::Kernel, program::Program};
use cl_info::types::ErrorCode;
use cl_info::{ErrorKind, Info, InfoExt, Optional, Query, Source};
use std::process::Command;
use std::ptr::null_mut;

const IN_CHILD: &str = "CL_INFO_TEST_CHILD";
const POCL: &str = "libpocl.so.2.10.0";
const RUSTICL: &str = "libRusticlOpenCL.so.1";
const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

fn installed(path: &str) -> String {
    let prefixes = std::env::var("OPENCL_PREFIXES").expect("OPENCL_PREFIXES, as .ci/run sets it");
    format!("{prefixes}/{path}")
}

fn intel_gpu_libraries() -> String {
    installed("intel-gpu/usr/lib/x86_64-linux-gnu")
}

fn intel_gpu() -> String {
    format!("{}/intel-opencl/libigdrcl.so", intel_gpu_libraries())
}

fn drivers() -> [String; 6] {
    let pocl_7 = installed("pocl/lib/libpocl.so.2");
    let intel_cpu = installed("intel/lib/intel-ocl-cpu/libintelocl.so");
    [POCL.into(), RUSTICL.into(), OCLGRIND.into(), pocl_7, intel_cpu, intel_gpu()]
}

/// Runs `command` with these drivers, and returns what it printed. Intel's simulates a GPU.
fn run_with(drivers: &[&str], command: &mut Command) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (index, driver) in drivers.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.icd")), format!("{driver}\n")).unwrap();
    }
    command.current_dir(&folder).env("OCL_ICD_VENDORS", folder.path());
    command.env("RUSTICL_ENABLE", "llvmpipe");
    if drivers.contains(&&*intel_gpu()) {
        command.env("LD_LIBRARY_PATH", intel_gpu_libraries()).env("NEOReadDebugKeys", "1");
        command.env("SetCommandStreamReceiver", "1").env("ProductFamilyOverride", "tgllp");
    }
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{drivers:?}: {}\n{text}", output.status);
    text
}

/// Runs `body` in a child that has these drivers, each with one device, and returns what it
/// printed. In the child itself that is `None`.
fn in_child(test: &str, drivers: &[&str], body: fn(&[Device])) -> Option<String> {
    if std::env::var_os(IN_CHILD).is_some() {
        let ids = get_all_devices(CL_DEVICE_TYPE_ALL).unwrap();
        assert_eq!(ids.len(), drivers.len());
        body(&Vec::from_iter(ids.into_iter().map(Device::new)));
        return None;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--nocapture", "--exact", &format!("real::{test}")]);
    let text = run_with(drivers, command.env(IN_CHILD, "1"));
    assert!(text.contains("1 passed"), "{text}");
    Some(text)
}

fn on_each_driver(test: &str, body: fn(&[Device])) -> Vec<String> {
    drivers().iter().map_while(|driver| in_child(test, &[driver], body)).collect()
}

fn build(device: &Device) -> (Context, Program, Kernel) {
    let context = Context::from_device(device).unwrap();
    let source = "__kernel void fill(__global int *out) { out[get_global_id(0)] = 1; }";
    let program = Program::create_and_build_from_source(&context, source, "").unwrap();
    let kernel = Kernel::create(&program, "fill").unwrap();
    (context, program, kernel)
}

/// The loop in the documentation of `Query`.
fn all_lines<Q: Query>(info: &Info<Q, impl Source>) -> Vec<String> {
    let mut lines = Vec::new();
    for &key in Q::ALL {
        if let Ok(value) = info.value(key) {
            lines.push(format!("{key} {value}"));
        }
    }
    lines
}

#[test]
#[ignore = "needs the drivers that .ci/install brings, Intel's GPU driver among them"]
fn a_loop_over_all_keys_survives_plain_memory_objects() {
    on_each_driver("a_loop_over_all_keys_survives_plain_memory_objects", |devices| {
        let context = Context::from_device(&devices[0]).unwrap();
        let format =
            cl_image_format { image_channel_order: 0x10B5, image_channel_data_type: 0x10DE };
        // SAFETY: zeros are a valid description, and neither object has a host pointer.
        let (buffer, image) = unsafe {
            let mut shape: cl_image_desc = std::mem::zeroed();
            (shape.image_type, shape.image_width, shape.image_height) =
                (CL_MEM_OBJECT_IMAGE2D, 16, 8);
            (
                Buffer::<u8>::create(&context, CL_MEM_READ_WRITE, 1024, null_mut()).unwrap(),
                Image::create(&context, CL_MEM_READ_WRITE, &format, &shape, null_mut()).unwrap(),
            )
        };
        assert!(all_lines(&buffer.info()).contains(&"CL_MEM_SIZE 1024".into()));
        assert!(all_lines(&image.info()).contains(&"CL_IMAGE_WIDTH 16".into()));
        assert!(all_lines(&image.mem_info()).contains(&"CL_MEM_TYPE CL_MEM_OBJECT_IMAGE2D".into()));
        assert_eq!(all_lines(&image.gl_texture_info()), [""; 0]);
    });
}

#[test]
#[ignore = "needs the drivers that .ci/install brings"]
fn no_input_for_sub_groups_crashes_a_driver() {
    on_each_driver("no_input_for_sub_groups_crashes_a_driver", |devices| {
        let (device, (_context, _program, kernel)) = (&devices[0], build(&devices[0]));
        let most = i32::MAX as usize;
        for input in [&[][..], &[0], &[8, 0], &[1; 4], &[most], &[1 << 30], &[usize::MAX]] {
            all_lines(&kernel.sub_group_info(device, input));
            all_lines(&kernel.sub_group_info_khr(device, input));
        }
        let has_sub_groups = device.info().max_num_sub_groups().is_ok_and(|count| count > 0);
        let count = kernel.sub_group_info(device, &[1]).sub_group_count_for_ndrange();
        assert_eq!(count.ok(), has_sub_groups.then_some(1));
    });
}

#[test]
#[ignore = "needs PoCL and Oclgrind"]
fn a_device_of_another_platform_is_refused() {
    in_child("a_device_of_another_platform_is_refused", &[POCL, OCLGRIND], |devices| {
        let foreign = ErrorKind::InvalidArgument(ErrorCode::INVALID_DEVICE);
        for (own, other) in [(&devices[0], &devices[1]), (&devices[1], &devices[0])] {
            let (_context, program, kernel) = build(own);
            assert!(kernel.work_group_info(own).work_group_size().unwrap() > 0);
            assert_eq!(
                kernel.work_group_info(other).work_group_size().unwrap_err().kind(),
                foreign
            );
            assert_eq!(program.build_info(other).status().unwrap_err().kind(), foreign);
        }
    });
}

#[test]
#[ignore = "needs the drivers that .ci/install brings, Intel's GPU driver among them"]
fn the_example_prints_a_whole_kernel_and_buffer() {
    let test = "the_example_prints_a_whole_kernel_and_buffer";
    for text in on_each_driver(test, |_| crate::example::main().unwrap()) {
        let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
        let lines = Vec::from_iter(lines);
        for line in [
            "CL_KERNEL_FUNCTION_NAME scale",
            "CL_KERNEL_ARG_NAME by",
            "CL_MEM_SIZE 1024",
            "CL_MEM_VA_API_MEDIA_SURFACE_INTEL not asked: needs a surface shared with VA-API",
        ] {
            assert!(lines.contains(&line.into()), "{line} is not in:\n{text}");
        }
    }
}

#[test]
#[ignore = "needs the drivers that .ci/install brings"]
fn every_object_of_opencl3_prints_whole_in_any_state() {
    on_each_driver("every_object_of_opencl3_prints_whole_in_any_state", |devices| {
        let (device, (context, program, kernel)) = (&devices[0], build(&devices[0]));
        let unbuilt = Program::create_from_source(&context, "not a program").unwrap();
        let mut broken = Program::create_from_source(&context, "not a program").unwrap();
        broken.build(&[device.id()], "").unwrap_err();
        #[allow(deprecated, reason = "Oclgrind has only the old call")]
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        let event = Event::new(create_user_event(context.get()).unwrap());
        set_user_event_status(event.get(), -5).unwrap();

        println!("{}\n{}\n{}", device.info(), context.info(), queue.info());
        println!("{}\n{}", event.info(), event.profiling_info());
        for each in [&program, &unbuilt, &broken] {
            println!("{}\n{}", each.info(), each.build_info(device));
        }
        let status = event.info().command_execution_status().unwrap();
        assert_eq!(status.error(), Some(ErrorCode::OUT_OF_RESOURCES));
        let json = serde_json::to_value(program.info()).unwrap();
        let size = program.info().binary_sizes().unwrap()[0];
        assert_eq!(json["info"]["CL_PROGRAM_BINARIES"][0].as_str().unwrap().len(), 2 * size);
        // The program was built without -cl-kernel-arg-info.
        assert!(matches!(
            kernel.arg_info(0).name().optional().unwrap().as_deref(),
            None | Some("out")
        ));
        kernel.arg_info(1).name().optional().unwrap_err();
    });
}
