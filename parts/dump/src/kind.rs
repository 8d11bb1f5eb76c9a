//! The kinds of thing that answer queries.

use cl_info::Command;
use std::fmt;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal $($module:ident)?,)*) => {
        /// Something that answers a `clGet*Info` command. All after `Device` are objects that are
        /// made for each device, in this order.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum Kind {
            $($(#[$doc])* #[serde(rename = $name)] $kind,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            /// The name in dumps and for `--only`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Kind::$kind => $name,)*
                }
            }

            /// The command that it answers.
            pub fn command(self) -> Option<&'static Command> {
                match self {
                    $(Kind::$kind => None$(.or(Some(&cl_info::$module::COMMAND)))?,)*
                }
            }
        }
    };
}

kinds! {
    /// The OpenCL library that applications load.
    Loader "loader" icd_loader_oclicd,
    /// A layer between the loader and the drivers.
    Layer "layer" layer,
    /// A platform.
    Platform "platform" platform,
    /// A device.
    Device "device" device,
    /// A context for the one device.
    Context "context" context,
    /// A queue with profiling.
    Queue "queue" command_queue,
    /// A buffer.
    Buffer "buffer" mem_object,
    /// A 2D image.
    Image "image" image,
    /// The supported image formats.
    ImageFormats "image_formats",
    /// What that 2D image needs, by `cl_ext_image_requirements_info`.
    ImageRequirements "image_requirements" image_requirements_ext,
    /// The pitches of that 2D image, by `cl_qcom_ext_host_ptr`.
    ImagePitch "image_pitch" device_image_qcom,
    /// A pipe.
    Pipe "pipe" pipe,
    /// A sampler.
    Sampler "sampler" sampler,
    /// The event of a finished write to the buffer.
    Event "event" event,
    /// That event's times.
    Profiling "profiling" event_profiling,
    /// An allocation of Intel's unified shared memory.
    Usm "usm" mem_alloc_intel,
    /// A pointer as `cl_khr_unified_svm` sees it.
    SvmPointer "svm_pointer" svm_pointer_khr,
    /// A binary semaphore.
    Semaphore "semaphore" semaphore_khr,
    /// A motion estimator, by `cl_intel_accelerator`.
    Accelerator "accelerator" accelerator_intel,
    /// A command buffer.
    CommandBuffer "command_buffer" command_buffer_khr,
    /// A program with one small kernel.
    Program "program" program,
    /// That program's build.
    Build "build" program_build,
    /// That kernel.
    Kernel "kernel" kernel,
    /// Its argument.
    KernelArg "kernel_arg" kernel_arg,
    /// Its work-groups on the device.
    WorkGroup "work_group" kernel_work_group,
    /// Its sub-groups on the device.
    SubGroup "sub_group" kernel_sub_group,
    /// That kernel, recorded in the command buffer.
    MutableCommand "mutable_command" mutable_command_khr,
    /// The devices of an OpenGL context.
    GlContext "gl_context" gl_context_khr,
    /// An image made from an OpenGL texture.
    GlTexture "gl_texture" gl_texture,
}

impl Kind {
    /// The kinds that need no context.
    pub const BASIC: &[Kind] = &[Kind::Loader, Kind::Layer, Kind::Platform, Kind::Device];

    /// The kind with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
