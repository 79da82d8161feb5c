#![no_main]

// The library turns a decoder's panic into an error, but libFuzzer's own hook would abort before that.
// Without the hook, a panic that escapes is still a crash.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| {
    untrusted::sound(bytes);
});
