//! A wgpu device whose failures are errors and not panics, and that is never waited for once it has hung.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;

use wgpu::{Adapter, Buffer, BufferUsages, PollType, SubmissionIndex, Texture, TextureFormat, TextureUsages};

use super::parts::PixelRect;

#[cfg(panic = "abort")]
compile_error!("wgpu reports a lost device by a panic, which has to be caught");

/// The only format that vello draws in.
pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// A window gives up on a frame with shaders that takes longer. Windows itself resets a GPU after two seconds.
pub const MAX_SHADER_TIME: Duration = Duration::from_secs(3);
/// The same for any other frame. It is the time after which Linux's drivers reset.
pub const MAX_FRAME_TIME: Duration = Duration::from_secs(10);
/// How long quitting waits for the work that is under way.
const MAX_CLOSING_TIME: Duration = Duration::from_secs(1);

/// [`Device::fault`] says why.
pub struct DeviceFailed;

pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. Nothing that the device made since can be trusted.
    fault: Arc<OnceLock<String>>,
    is_hung: AtomicBool,
}

impl Device {
    pub fn open(adapter: &Adapter) -> Result<Self, String> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::PIPELINE_CACHE,
            required_limits: wgpu::Limits::default().using_resolution(adapter.limits()),
            ..Default::default()
        };
        let (raw, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| error.to_string())?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        raw.set_device_lost_callback(move |_, _| drop(on_loss.set("the device was lost".to_owned())));
        Ok(Self { raw, queue, fault, is_hung: AtomicBool::new(false) })
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    pub fn check(&self) -> Result<(), DeviceFailed> {
        self.fault().map_or(Ok(()), |_| Err(DeviceFailed))
    }

    pub fn fail(&self, cause: impl ToString) -> DeviceFailed {
        self.fault.get_or_init(|| cause.to_string());
        DeviceFailed
    }

    pub fn is_hung(&self) -> bool {
        self.is_hung.load(Ordering::Relaxed)
    }

    /// Gives up on the work that is under way.
    pub fn fail_as_hung(&self) -> DeviceFailed {
        self.is_hung.store(true, Ordering::Relaxed);
        self.fail("it does not answer")
    }

    /// Notes what work has finished, without waiting.
    pub fn poll(&self) -> Result<(), DeviceFailed> {
        self.maintain(PollType::Poll)
    }

    /// Waits for a submission, or for all so far. Past `limit` the device counts as hung.
    pub fn wait(&self, submission: Option<SubmissionIndex>, limit: Option<Duration>) -> Result<(), DeviceFailed> {
        self.maintain(PollType::Wait { submission_index: submission, timeout: limit })
    }

    /// Whether what belongs to the device can be dropped, which waits without a limit for all its work.
    pub fn is_safe_to_drop(&self) -> bool {
        _ = self.wait(None, Some(MAX_CLOSING_TIME));
        !self.is_hung()
    }

    fn maintain(&self, kind: PollType) -> Result<(), DeviceFailed> {
        self.check()?;
        match catch_panic(|| self.raw.poll(kind)) {
            Some(Ok(_)) => self.check(),
            Some(Err(wgpu::PollError::Timeout)) => Err(self.fail_as_hung()),
            Some(Err(error)) => Err(self.fail(error)),
            None => Err(self.fail("the device was lost")),
        }
    }

    pub fn texture(&self, width: u32, height: u32, format: TextureFormat) -> Texture {
        let drawn = TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        self.raw.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: PixelRect::whole(width, height).extent(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: drawn | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    /// The texture in `slot`, which is replaced unless it has this size.
    pub fn reuse_texture(&self, slot: &mut Option<Texture>, width: u32, height: u32) -> Texture {
        slot.take_if(|texture| (texture.width(), texture.height()) != (width, height));
        slot.get_or_insert_with(|| self.texture(width, height, FORMAT)).clone()
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn filled_buffer(&self, contents: &[u8], usage: BufferUsages) -> Buffer {
        let buffer = self.buffer(contents.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// Takes effect before the commands of the next submission, even those that are recorded already.
    pub fn write(&self, target: &Texture, rect: PixelRect, pixels: &[u8]) {
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(rect.width * 4), rows_per_image: None };
        self.queue.write_texture(rect.corner_in(target), pixels, layout, rect.extent());
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        if !self.is_safe_to_drop() {
            std::mem::forget((self.raw.clone(), self.queue.clone()));
        }
    }
}

/// Runs one of the calls in which wgpu panics on a lost device. `None` if it did, and then nothing is printed.
pub fn catch_panic<T>(call: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    // The hook cannot be changed while unwinding, which is when a device may be dropped.
    if !std::thread::panicking() {
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_EXPECTED.get() {
                    usual(info);
                }
            }));
        });
    }
    let was_expected = IS_EXPECTED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_EXPECTED.set(was_expected);
    outcome.ok()
}
