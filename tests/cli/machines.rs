//! Dumps to test with: made-up machines, and what real drivers answered.

use crate::rig::{Rig, repository};
use cl_inventory::cl_info::{device, platform};
use serde_json::{Value as Json, json};

pub fn dump(platforms: impl IntoIterator<Item = Json>) -> Json {
    let mut platforms: Vec<_> = platforms.into_iter().collect();
    for (index, platform) in platforms.iter_mut().enumerate() {
        platform["index"] = index.into();
        for (index, device) in platform["devices"].as_array_mut().unwrap().iter_mut().enumerate() {
            device["index"] = index.into();
        }
    }
    let registry = cl_inventory::cl_info::REGISTRY;
    json!({"format": 1, "registry": registry, "source": "live", "drivers": [], "platforms": platforms})
}

pub fn platform(name: &str, devices: impl IntoIterator<Item = Json>) -> Json {
    let info = json!({
        "CL_PLATFORM_NAME": name,
        "CL_PLATFORM_VERSION": "OpenCL 3.0 Acme 7.1",
        "CL_PLATFORM_VENDOR": "Acme Corp",
        "CL_PLATFORM_PROFILE": "FULL_PROFILE",
        "CL_PLATFORM_EXTENSIONS": "cl_khr_icd",
        "CL_PLATFORM_ICD_SUFFIX_KHR": "ACME",
    });
    json!({"info": info, "devices": Vec::from_iter(devices)})
}

/// `kind` is such as `GPU`.
pub fn device(name: &str, kind: &str) -> Json {
    json!({"info": {
        "CL_DEVICE_NAME": name,
        "CL_DEVICE_TYPE": [format!("CL_DEVICE_TYPE_{kind}")],
        "CL_DEVICE_VENDOR": "Acme Devices",
        "CL_DEVICE_VERSION": "OpenCL 3.0 Zephyr",
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2 ",
        "CL_DRIVER_VERSION": "7.1.4",
        "CL_DEVICE_PROFILE": "FULL_PROFILE",
        "CL_DEVICE_AVAILABLE": true,
        "CL_DEVICE_EXTENSIONS": "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_fp16_not",
        "CL_DEVICE_MAX_COMPUTE_UNITS": 40,
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1500,
        "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS": 3,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 1024, 64],
        "CL_DEVICE_MAX_WORK_GROUP_SIZE": 1024,
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 1_u64 << 31,
        "CL_DEVICE_GLOBAL_MEM_SIZE": 1_u64 << 33,
        "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE": 128,
        "CL_DEVICE_LOCAL_MEM_SIZE": 49152,
    }})
}

/// `holder` with more keys, or other values.
pub fn with(mut holder: Json, info: Json) -> Json {
    holder["info"].as_object_mut().unwrap().extend(info.as_object().unwrap().clone());
    holder
}

/// `holder` with these keys failing.
pub fn failing(mut holder: Json, keys: &[&str], failure: &str) -> Json {
    for &key in keys {
        holder["info"].as_object_mut().unwrap().remove(key);
        holder["errors"][key] = failure.into();
    }
    holder
}

pub fn one_gpu() -> Json {
    dump([platform("Acme CL", [device("Zephyr 9", "GPU")])])
}

/// A CPU and a GPU; no device; a GPU, a CPU and an accelerator.
pub fn several() -> Json {
    dump([
        platform("Acme CL", [device("Breeze 2", "CPU"), device("Zephyr 9", "GPU")]),
        platform("Idle CL", []),
        platform(
            "Other CL",
            [device("Gale 1", "GPU"), device("Calm 3", "CPU"), device("Loom", "ACCELERATOR")],
        ),
    ])
}

pub fn with_failed_keys() -> Json {
    let gpu = failing(
        device("Zephyr 9", "GPU"),
        &["CL_DEVICE_NAME", "CL_DEVICE_EXTENSIONS"],
        "CL_OUT_OF_HOST_MEMORY",
    );
    let gpu = failing(gpu, &["CL_DRIVER_VERSION", "CL_DEVICE_GLOBAL_MEM_SIZE"], "CL_INVALID_VALUE");
    dump([failing(platform("Acme CL", [gpu]), &["CL_PLATFORM_VERSION"], "CL_INVALID_VALUE")])
}

pub fn with_awkward_names() -> Json {
    let gpu = device("  \"Zéphyr\\9\"\n\u{1b}[2J\u{9b} <b>|`*x*` ", "GPU");
    dump([with(platform("Acme\tCL\u{202e}", [gpu]), json!({"CL_PLATFORM_VENDOR": ""}))])
}

pub const CAPTURES: [&str; 5] =
    ["nvidia-h200", "pocl-3.1", "oclgrind", "mesa-rusticl", "mesa-clover"];

/// A dump with nothing but the bytes that these real drivers answered.
pub fn captured(names: &[&str]) -> Json {
    dump(names.iter().map(|name| {
        let path = repository().join(format!("tests/fixtures/captures/{name}.txt"));
        let mut found = json!({"devices": []});
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let mut words = line.split(' ');
            let (tag, devices) = (words.next().unwrap(), found["devices"].as_array_mut().unwrap());
            let (holder, command) = match tag {
                "P" => (&mut found, &platform::COMMAND),
                "D" => (devices.last_mut().unwrap(), &device::COMMAND),
                _ => {
                    devices.extend((tag == "device").then(|| json!({})));
                    continue;
                }
            };
            let key = command.key(u32::from_str_radix(words.next().unwrap(), 16).unwrap());
            // NVIDIA answers two numbers that nothing names.
            let Some(key) = key else { continue };
            match key.name() {
                "CL_DEVICE_PLATFORM" => holder["info"]["CL_DEVICE_PLATFORM"] = "platform 0".into(),
                name => holder["raw"][name] = words.next().unwrap_or_default().into(),
            }
        }
        found
    }))
}

/// What a live run on these drivers saves.
pub fn recorded(names: &[&str]) -> Json {
    Rig::replaying(&captured(names), "").run(&["--json"]).json(0)
}
