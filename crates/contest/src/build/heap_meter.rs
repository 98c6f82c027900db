// An allocator that reports when the heap first exceeds `__HEAP_LIMIT` bytes. This file is not a
// module of the tool: `bundle.rs` appends it to a bundle as text, after defining that constant.
mod __heap_meter {
    use ::std::alloc::{GlobalAlloc, Layout, System};
    use ::std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

    // The number of bytes allocated, and whether the limit has been reported.
    struct Meter(AtomicI64, AtomicBool);

    #[global_allocator]
    static METER: Meter = Meter(AtomicI64::new(0), AtomicBool::new(false));

    impl Meter {
        fn count(&self, bytes: i64) {
            let held = self.0.fetch_add(bytes, Relaxed).wrapping_add(bytes);
            if held > super::__HEAP_LIMIT as i64 && !self.1.swap(true, Relaxed) {
                ::std::eprintln!("[over the heap limit]");
            }
        }
    }

    unsafe impl GlobalAlloc for Meter {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            self.count(layout.size() as i64);
            unsafe { System.alloc(layout) }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            self.count(layout.size() as i64);
            unsafe { System.alloc_zeroed(layout) }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            self.count(size as i64 - layout.size() as i64);
            unsafe { System.realloc(block, layout, size) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            self.count(-(layout.size() as i64));
            unsafe { System.dealloc(block, layout) }
        }
    }
}
