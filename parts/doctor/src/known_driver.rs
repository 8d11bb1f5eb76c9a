//! What the well-known OpenCL drivers need of a Linux machine.

use cl_machine::{Gpu, Vendor};

#[derive(Debug)]
pub struct KnownDriver {
    pub family: Family,
    /// How its library's file name starts, in lower case.
    prefix: &'static str,
    /// Where packages put it, below a folder of libraries.
    #[cfg_attr(
        not(target_os = "linux"),
        allow(dead_code, reason = "only Linux searches the disk")
    )]
    pub files: &'static [&'static str],
    pub package: &'static str,
    /// Whose GPUs it serves.
    pub vendors: &'static [Vendor],
    /// The kernel drivers that it works with.
    pub modules: &'static [&'static str],
    /// The device nodes that it opens, apart from the GPU's render node.
    pub nodes: &'static [&'static str],
    pub opens_render_node: bool,
    /// The variables that tell it which GPUs to show.
    pub masks: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// The GPU maker's own driver.
    Vendor,
    /// Mesa's current driver. It serves GPUs and the CPU, but only those that a variable names.
    Rusticl,
    /// Mesa's older driver.
    Clover,
    Pocl,
}

const VENDORS_OWN: KnownDriver = KnownDriver {
    family: Family::Vendor,
    prefix: "",
    files: &[],
    package: "",
    vendors: &[],
    modules: &[],
    nodes: &[],
    opens_render_node: false,
    masks: &[],
};

/// The first that fits a GPU is the one to recommend. Oclgrind is left out on purpose: once that
/// simulator is registered, ocl-icd lists it ahead of the real GPU.
pub const KNOWN_DRIVERS: &[KnownDriver] = &[
    KnownDriver {
        prefix: "libnvidia-opencl",
        files: &["libnvidia-opencl.so.1"],
        package: "nvidia-opencl-icd (Ubuntu: libnvidia-compute-*)",
        vendors: &[Vendor::Nvidia],
        modules: &["nvidia"],
        nodes: &["/dev/nvidiactl", "/dev/nvidia-uvm"],
        masks: &["CUDA_VISIBLE_DEVICES"],
        ..VENDORS_OWN
    },
    KnownDriver {
        prefix: "libamdocl",
        files: &["libamdocl64.so"],
        package: "rocm-opencl-icd",
        vendors: &[Vendor::Amd],
        modules: &["amdgpu"],
        nodes: &["/dev/kfd"],
        opens_render_node: true,
        masks: &["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"],
        ..VENDORS_OWN
    },
    KnownDriver {
        prefix: "libigdrcl",
        files: &["intel-opencl/libigdrcl.so", "intel-opencl/libigdrcl_legacy1.so"],
        package: "intel-opencl-icd",
        vendors: &[Vendor::Intel],
        modules: &["i915", "xe"],
        opens_render_node: true,
        masks: &["ZE_AFFINITY_MASK"],
        ..VENDORS_OWN
    },
    KnownDriver {
        prefix: "libmali",
        files: &["libMaliOpenCL.so.1", "libmali.so.1", "libmali.so"],
        package: "the libmali package of the board's maker",
        vendors: &[Vendor::Arm],
        modules: &["mali", "mali_kbase"],
        nodes: &["/dev/mali0"],
        ..VENDORS_OWN
    },
    KnownDriver {
        prefix: "libopencl_adreno",
        files: &["libOpenCL_adreno.so.1", "libOpenCL_adreno.so"],
        package: "the Adreno libraries of the board's maker",
        vendors: &[Vendor::Qualcomm],
        modules: &["kgsl-3d", "kgsl"],
        nodes: &["/dev/kgsl-3d0"],
        ..VENDORS_OWN
    },
    KnownDriver {
        prefix: "libpvrocl",
        files: &["libPVROCL.so.1"],
        package: "the PowerVR libraries of the board's maker",
        vendors: &[Vendor::Imagination],
        modules: &["pvrsrvkm"],
        opens_render_node: true,
        ..VENDORS_OWN
    },
    KnownDriver {
        family: Family::Rusticl,
        prefix: "librusticlopencl",
        files: &["libRusticlOpenCL.so.1"],
        package: "mesa-opencl-icd",
        vendors: &[
            Vendor::Amd,
            Vendor::Apple,
            Vendor::Arm,
            Vendor::Broadcom,
            Vendor::Intel,
            Vendor::Nvidia,
            Vendor::Qualcomm,
        ],
        modules: &[
            "amdgpu", "asahi", "panfrost", "panthor", "v3d", "i915", "xe", "nouveau", "adreno",
        ],
        opens_render_node: true,
        ..VENDORS_OWN
    },
    KnownDriver {
        family: Family::Clover,
        prefix: "libmesaopencl",
        files: &["libMesaOpenCL.so.1"],
        package: "mesa-opencl-icd",
        vendors: &[Vendor::Amd],
        modules: &["amdgpu", "radeon"],
        opens_render_node: true,
        ..VENDORS_OWN
    },
    KnownDriver {
        family: Family::Pocl,
        prefix: "libpocl",
        files: &["libpocl.so.2"],
        package: "pocl-opencl-icd",
        ..VENDORS_OWN
    },
];

impl KnownDriver {
    /// The driver that a library's name or path belongs to.
    pub fn find(library: &str) -> Option<&'static Self> {
        KNOWN_DRIVERS.iter().find(|known| known.is(library))
    }

    pub fn is(&self, library: &str) -> bool {
        stem(library).to_ascii_lowercase().starts_with(self.prefix)
    }

    /// Whether it can serve this GPU, under the kernel driver that is bound to the GPU now.
    pub fn fits(&self, gpu: &Gpu) -> bool {
        let has_module = gpu.module.as_deref().is_some_and(|module| self.modules.contains(&module));
        has_module && self.vendors.contains(&gpu.vendor)
    }
}

/// A library's file name without `.so` and its version, which identifies it under any path.
pub fn stem(library: &str) -> &str {
    let file = library.rsplit(['/', '\\']).next().unwrap_or(library);
    file.split_once(".so").map_or(file, |(stem, _)| stem)
}
