//! The programs are in `examples/`. This library only compiles and runs the code in the manual.

macro_rules! pages {
    ($($name:ident = $path:literal),*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        struct $name;
    )*};
}

pages!(
    Readme = "README.md",
    Embedding = "docs/embedding.md",
    Endgames = "docs/endgames.md",
    Data = "docs/data.md",
    Lab = "docs/lab.md",
    Networks = "docs/networks.md",
    Parts = "docs/parts.md",
    Plugins = "docs/plugins.md",
    Policies = "docs/policies.md"
);
