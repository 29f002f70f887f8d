//! The programs are in `examples/`. This library only compiles and runs the code in the manual and the crates' READMEs.

macro_rules! pages {
    ($($name:ident = $path:literal),*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        struct $name;
    )*};
}

pages!(
    Readme = "README.md",
    Data = "docs/data.md",
    Embedding = "docs/embedding.md",
    Endgames = "docs/endgames.md",
    Lab = "docs/lab.md",
    Networks = "docs/networks.md",
    Parts = "docs/parts.md",
    Plugins = "docs/plugins.md",
    Policies = "docs/policies.md",
    Tutorial = "docs/tutorial.md",
    BoardReadme = "crates/board/README.md",
    EngineReadme = "crates/engine/README.md",
    EvalReadme = "crates/eval/README.md",
    EvalMachineReadme = "crates/eval-machine/README.md",
    FormatsReadme = "crates/formats/README.md",
    LabReadme = "crates/lab/README.md",
    NnueReadme = "crates/nnue/README.md",
    ReviewReadme = "crates/review/README.md",
    SearchReadme = "crates/search/README.md",
    SyzygyReadme = "crates/syzygy/README.md",
    TabiaReadme = "crates/tabia/README.md",
    TtReadme = "crates/tt/README.md",
    UciReadme = "crates/uci/README.md"
);
