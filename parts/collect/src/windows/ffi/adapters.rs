//! The drivers that the kernel's graphics adapters name. This is the loader's first source.

use super::dxgi;
use super::libraries::system_function;
use super::strings::from_wide;
use std::mem::offset_of;
use windows_sys::Wdk::Graphics::Direct3D::{
    D3DDDI_QUERYREGISTRY_ADAPTERKEY, D3DDDI_QUERYREGISTRY_INFO,
    D3DDDI_QUERYREGISTRY_STATUS_SUCCESS, D3DKMT_ADAPTERINFO, D3DKMT_CLOSEADAPTER,
    D3DKMT_ENUMADAPTERS2, D3DKMT_QUERYADAPTERINFO, KMTQAITYPE_QUERYREGISTRY,
};
use windows_sys::Win32::Foundation::{NTSTATUS, STATUS_SUCCESS};
use windows_sys::Win32::System::Registry::{REG_MULTI_SZ, REG_SZ};

/// Has the kernel turn a path in the driver store into one that this process can open.
const TRANSLATE_PATH: u32 = 1;
/// Room for a value, in UTF-16 units.
const ROOM: usize = 2048;

/// The functions of gdi32 that talk to the kernel. Wine lacks the first.
struct Kernel {
    enumerate: unsafe extern "system" fn(*mut D3DKMT_ENUMADAPTERS2) -> NTSTATUS,
    query: unsafe extern "system" fn(*mut D3DKMT_QUERYADAPTERINFO) -> NTSTATUS,
    close: unsafe extern "system" fn(*const D3DKMT_CLOSEADAPTER) -> NTSTATUS,
}

/// The answer starts in the header's last field, and runs on.
#[repr(C)]
struct RegistryQuery {
    header: D3DDDI_QUERYREGISTRY_INFO,
    rest: [u16; ROOM],
}

/// Each adapter's registry value `value_name`, with DXGI's preferred adapter first.
pub fn adapter_drivers(value_name: &str) -> Vec<String> {
    match Kernel::open() {
        Some(kernel) => kernel.drivers(value_name, dxgi::adapter_order),
        None => Vec::new(),
    }
}

impl Kernel {
    fn open() -> Option<Self> {
        // SAFETY: the fields have the signatures that d3dkmthk.h gives these functions.
        unsafe {
            Some(Self {
                enumerate: system_function("gdi32.dll", c"D3DKMTEnumAdapters2")?,
                query: system_function("gdi32.dll", c"D3DKMTQueryAdapterInfo")?,
                close: system_function("gdi32.dll", c"D3DKMTCloseAdapter")?,
            })
        }
    }

    fn drivers(&self, value_name: &str, order: fn() -> Vec<dxgi::AdapterId>) -> Vec<String> {
        let mut drivers = Vec::new();
        for adapter in self.adapters() {
            let text = |kind| self.text(adapter.hAdapter, value_name, kind);
            if let Some(library) = text(REG_SZ).or_else(|| text(REG_MULTI_SZ)) {
                drivers.push((dxgi::AdapterId::from(adapter.AdapterLuid), library));
            }
            // SAFETY: enumerating opened this handle, and it is not used again.
            unsafe { (self.close)(&D3DKMT_CLOSEADAPTER { hAdapter: adapter.hAdapter }) };
        }
        // Starting DXGI takes time, and one driver needs no order.
        if drivers.len() > 1 {
            let order = order();
            let rank = |id| order.iter().position(|known| *known == id).unwrap_or(order.len());
            drivers.sort_by_key(|(id, _)| rank(*id));
        }
        drivers.into_iter().map(|(_, library)| library).collect()
    }

    fn adapters(&self) -> Vec<D3DKMT_ADAPTERINFO> {
        let mut list = D3DKMT_ENUMADAPTERS2::default();
        // SAFETY: with no array, the call only stores the most adapters that there may be.
        if unsafe { (self.enumerate)(&mut list) } != STATUS_SUCCESS {
            return Vec::new();
        }
        let mut adapters = vec![D3DKMT_ADAPTERINFO::default(); list.NumAdapters as usize];
        list.pAdapters = adapters.as_mut_ptr();
        // SAFETY: the array is as long as the list says.
        if unsafe { (self.enumerate)(&mut list) } != STATUS_SUCCESS {
            return Vec::new();
        }
        adapters.truncate(list.NumAdapters as usize);
        adapters
    }

    /// The first string of a value of the adapter's key, if the value is of this type.
    fn text(&self, adapter: u32, name: &str, value_type: u32) -> Option<String> {
        let mut query = RegistryQuery { header: Default::default(), rest: [0; ROOM] };
        query.header.QueryType = D3DDDI_QUERYREGISTRY_ADAPTERKEY;
        query.header.QueryFlags.Anonymous.Value = TRANSLATE_PATH;
        query.header.ValueType = value_type;
        for (place, unit) in query.header.ValueName.iter_mut().zip(name.encode_utf16()) {
            *place = unit;
        }
        let mut request = D3DKMT_QUERYADAPTERINFO {
            hAdapter: adapter,
            Type: KMTQAITYPE_QUERYREGISTRY,
            pPrivateDriverData: (&raw mut query).cast(),
            PrivateDriverDataSize: size_of::<RegistryQuery>() as u32,
        };
        // SAFETY: the request points to `query`, and gives its size.
        let status = unsafe { (self.query)(&mut request) };
        if status != STATUS_SUCCESS || query.header.Status != D3DDDI_QUERYREGISTRY_STATUS_SUCCESS {
            return None;
        }
        let start = offset_of!(D3DDDI_QUERYREGISTRY_INFO, Anonymous);
        // SAFETY: more than `ROOM` units of `query` follow that offset, and all were zeroed.
        let text = unsafe {
            std::slice::from_raw_parts((&raw const query).byte_add(start).cast::<u16>(), ROOM)
        };
        Some(from_wide(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use windows_sys::Win32::Foundation::{LUID, STATUS_INVALID_PARAMETER};

    /// The type and the text of each adapter's value. An adapter's handle and id are its index.
    const VALUES: [(u32, &str); 3] =
        [(REG_SZ, "C:\\Störe\\integrated.dll\0"), (0, ""), (REG_MULTI_SZ, "card.dll\0more\0\0")];

    unsafe extern "system" fn enumerate(list: *mut D3DKMT_ENUMADAPTERS2) -> NTSTATUS {
        // SAFETY: the caller passes a list, with no array or with one of the length given here.
        unsafe {
            if (*list).pAdapters.is_null() {
                (*list).NumAdapters = 16;
                return STATUS_SUCCESS;
            }
            (*list).NumAdapters = 3;
            for index in 0..3 {
                let adapter = &mut *(*list).pAdapters.add(index as usize);
                (adapter.hAdapter, adapter.AdapterLuid.LowPart) = (index, index);
            }
        }
        STATUS_SUCCESS
    }

    unsafe extern "system" fn query(request: *mut D3DKMT_QUERYADAPTERINFO) -> NTSTATUS {
        // SAFETY: the caller passes a registry query with room for these short values.
        unsafe {
            let (value_type, text) = VALUES[(*request).hAdapter as usize];
            let header = (*request).pPrivateDriverData.cast::<D3DDDI_QUERYREGISTRY_INFO>();
            if (*header).ValueType != value_type || from_wide(&(*header).ValueName) != "Name" {
                return STATUS_INVALID_PARAMETER;
            }
            let units: Vec<_> = text.encode_utf16().collect();
            (&raw mut (*header).Anonymous).cast::<u16>().copy_from(units.as_ptr(), units.len());
        }
        STATUS_SUCCESS
    }

    extern "system" fn close(_: *const D3DKMT_CLOSEADAPTER) -> NTSTATUS {
        STATUS_SUCCESS
    }

    #[test]
    fn both_types_of_value_are_read_and_the_preferred_adapter_leads() {
        let card_first = || vec![LUID { LowPart: 2, HighPart: 0 }.into()];
        let drivers = Kernel { enumerate, query, close }.drivers("Name", card_first);
        assert_eq!(drivers, ["card.dll", r"C:\Störe\integrated.dll"]);
    }
}
