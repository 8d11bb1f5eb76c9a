//! The choices that a row of the table can make.

use std::fmt;

/// What a number counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Bits.
    Bits,
    /// Bytes.
    Bytes,
    /// Degrees Celsius.
    Celsius,
    /// Nothing: it is an id or a mask, best read in hex.
    Hex,
    /// Units of 1024 bytes.
    Kibibytes,
    /// Megahertz.
    Megahertz,
    /// Nanoseconds.
    Nanoseconds,
    /// Pixels.
    Pixels,
}

/// How to get an answer from a driver.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fetch {
    /// One call if the size is fixed; else the size, then the bytes.
    Usual,
    /// The driver fills as many items as it is offered, so offer this many.
    Offer(usize),
    /// The driver cannot tell the size; this other key has the number of items.
    CountFrom(u32),
    /// The caller supplies buffers, whose sizes this other key has.
    SizesFrom(u32),
}

/// What a key needs of its object. Some drivers crash when they are asked without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Need {
    /// A memory object made from a Direct3D 10 resource.
    D3d10Resource,
    /// A memory object made from a Direct3D 11 resource.
    D3d11Resource,
    /// A memory object made from a DirectX 9 surface.
    Dx9Surface,
    /// An OpenGL context.
    GlContext,
    /// A memory object made from an OpenGL texture.
    GlTexture,
    /// A memory object made from a VA-API surface.
    VaApiSurface,
}

/// The words that follow "needs".
impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Need::D3d10Resource => "a resource shared with Direct3D 10",
            Need::D3d11Resource => "a resource shared with Direct3D 11",
            Need::Dx9Surface => "a surface shared with DirectX 9",
            Need::GlContext => "an OpenGL context",
            Need::GlTexture => "a texture shared with OpenGL",
            Need::VaApiSurface => "a surface shared with VA-API",
        })
    }
}

/// What a key reads from the input of `clGetKernelSubGroupInfo`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Input {
    /// The size of a work-group, in one to three dimensions.
    LocalSize,
    /// The number of sub-groups in a work-group.
    SubGroupCount,
}

/// The words that follow "needs".
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Input::LocalSize => {
                "a local size of one to three dimensions, with 1 to 2^31 - 1 work-items"
            }
            Input::SubGroupCount => "one count of sub-groups, from 1 to 2^31 - 1",
        })
    }
}
