use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::Span;
use syn::Ident;

/// What the user's crate calls `kitn-cards`. Cargo tells the compiler, as
/// `--extern name=.../libkitn_cards-hash.rlib`, which is surer and lighter than parsing manifests.
static NAME: LazyLock<String> = LazyLock::new(|| {
    let is_ours = |file: &str| {
        Path::new(file)
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("libkitn_cards-"))
    };
    let arguments: Vec<_> =
        std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let externs = arguments
        .windows(2)
        .filter(|pair| pair[0] == "--extern")
        .filter_map(|pair| pair[1].split_once('='));
    let mut names =
        externs.filter(|(_, file)| is_ours(file)).filter_map(|(name, _)| name.rsplit(':').next());
    names.next().unwrap_or("kitn_cards").to_owned()
});

pub(super) fn path() -> syn::Path {
    let name = Ident::new(&NAME, Span::call_site());
    syn::parse_quote!(::#name)
}
